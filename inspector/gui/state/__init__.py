"""What is open in the window, and the background work on it."""
