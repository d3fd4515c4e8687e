"""Telling from names and content what a file does not state."""
