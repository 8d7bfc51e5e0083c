"""From seeds to what a network lists: the paper's structure learning."""
