"""What was open and where the user was in it, kept for a restart, for Back, or in a file."""

SUFFIX = ".view"
