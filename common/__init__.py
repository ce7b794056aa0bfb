"""What every other package may use: errors, array types, shapes, safe writing and text."""
