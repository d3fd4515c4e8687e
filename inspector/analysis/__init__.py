"""Figures over many rows: summaries, pairs and the audit."""
