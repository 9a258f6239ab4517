"""The training loop, and what every network needs around it."""
