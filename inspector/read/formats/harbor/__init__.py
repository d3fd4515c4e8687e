"""Harbor's task sets, jobs and traces."""
