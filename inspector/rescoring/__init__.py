"""Batches, the worker pool and the score cache."""
