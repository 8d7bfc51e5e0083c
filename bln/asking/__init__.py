"""From a question's words to its answer."""
