"""Refereeing recordings: one video, the games in it, and whole archives."""
