"""What a network holds: its counts, what it was told, and its pack."""
