"""Verdicts, and the samples and lists to review."""
