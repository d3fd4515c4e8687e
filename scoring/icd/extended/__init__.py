"""The `extended` profile: `thorough` with rules of our own, Bandit, and the blunt rules narrowed."""
