"""Records, fields, errors and what a scorer is. No Arrow, so that worker processes start quickly."""
