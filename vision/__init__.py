"""Frames in, observations out: what happened on the table, with no idea of score or turn."""
