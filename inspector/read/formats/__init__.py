"""One module for each way that files arrange tasks and generations."""
