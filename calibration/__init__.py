"""Boards and cameras: from pixels to millimetres, with their uncertainty."""
