"""Readers of ConceptNet and Wikipedia. Nothing here is imported to answer a query."""
