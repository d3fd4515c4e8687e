"""JSON and JSON Lines, read as a stream of records."""
