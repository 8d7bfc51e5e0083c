"""The network file, and the files that users write."""
