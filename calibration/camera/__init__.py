"""The camera model, and fitting it to points."""
