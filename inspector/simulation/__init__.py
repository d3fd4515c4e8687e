"""REINFORCE, and the worlds that it learns in."""
