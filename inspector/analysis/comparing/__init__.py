"""Two sides, paired by task."""
