"""Rows, tables and reports as files."""
