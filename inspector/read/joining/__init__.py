"""Joining generations to their tasks, and reporting what did not join."""
