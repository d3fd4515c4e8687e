"""Pure scorers: text in, frozen records out."""
