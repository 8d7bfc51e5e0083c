"""From seeds to a network's tables, and changing them afterwards."""
