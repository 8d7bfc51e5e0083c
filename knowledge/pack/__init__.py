"""The parts of a pack, as they are stored and read."""
