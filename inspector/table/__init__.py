"""Columns, the spool, the dataset and the filter."""
