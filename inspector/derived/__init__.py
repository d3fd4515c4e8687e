"""Fields that are worked out from the scores."""
