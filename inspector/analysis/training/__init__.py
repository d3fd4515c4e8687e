"""A training run, step by step: its curves, and where a flag begins to rise."""
