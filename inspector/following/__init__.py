"""Keeping up with files that are still being written."""
