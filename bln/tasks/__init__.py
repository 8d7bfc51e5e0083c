"""What a robot needs besides a probability: a substitute, a search, a scene."""
