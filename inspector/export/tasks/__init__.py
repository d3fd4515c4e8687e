"""Exporting the tasks that pass a filter, in the layout that they came in."""
