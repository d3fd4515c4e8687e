"""Weak slices: the parts of the data where a metric is worse than elsewhere."""
