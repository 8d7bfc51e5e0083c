"""From a name to its sense, and to the kinds above it."""
