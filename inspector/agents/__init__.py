"""An agent's steps, and the answer that its commands leave."""
