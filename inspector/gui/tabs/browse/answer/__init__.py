"""The pane of one answer: its text, its scores and why."""
