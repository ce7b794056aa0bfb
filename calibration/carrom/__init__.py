"""Finding a carrom-style board with no picture of it."""
