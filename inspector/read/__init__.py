"""From files to a dataset: containers, formats and the join."""
