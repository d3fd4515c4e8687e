"""One module a format, each with a `FORMAT`. The registry finds them at any depth."""
