"""Running scorers: plug-ins, batches, workers, the cache and the table of scores."""
