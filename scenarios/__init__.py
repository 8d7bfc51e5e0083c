"""Evaluation against labelled data, and plan repair."""
