"""Renders dice and trains the two networks that find and read them: `python -m training.dice`."""
