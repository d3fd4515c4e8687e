"""Tasks across runs."""
