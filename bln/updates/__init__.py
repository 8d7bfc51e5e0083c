"""Changing a network: its seeds, names, observations and rules."""
