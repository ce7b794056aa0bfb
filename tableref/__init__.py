"""A computer-vision referee for tabletop games."""
