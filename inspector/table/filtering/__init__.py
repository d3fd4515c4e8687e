"""The filter language, what it selects, and the counts and hints beside it."""
