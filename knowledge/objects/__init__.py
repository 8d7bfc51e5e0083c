"""What a thing is by its nature, and what can take its place."""
