"""What an agent read, listed and wrote, going by its commands. They are parsed, never run."""
