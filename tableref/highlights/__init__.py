"""The plays that mattered, and films of them."""
