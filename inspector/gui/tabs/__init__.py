"""One package a tab."""
