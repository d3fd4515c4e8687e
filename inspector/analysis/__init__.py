"""What the scores mean: summaries, causes and comparisons."""
