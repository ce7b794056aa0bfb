"""Undoing what cameras and lamps do to a run of frames, before any game looks at them."""
