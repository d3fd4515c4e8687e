"""One module for each agent, which turns its calls into shell lines."""
