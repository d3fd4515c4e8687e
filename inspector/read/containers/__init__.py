"""Reads the rows of a file, whatever they mean. One module for each container."""
