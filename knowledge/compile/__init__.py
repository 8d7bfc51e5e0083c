"""Turning sources into a pack. Nothing here is imported to answer a query."""
