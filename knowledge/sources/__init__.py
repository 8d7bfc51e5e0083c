"""Readers of ConceptNet and Wikipedia."""
