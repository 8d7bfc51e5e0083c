"""Readers of what users and their programs write."""
