"""Scripts that make the small networks which the product ships. Not installed with it."""
