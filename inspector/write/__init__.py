"""Writing a file whole, and never over an input."""
