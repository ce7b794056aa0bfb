"""Board files: their model, reading, writing and checks."""
