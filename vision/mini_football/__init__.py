"""Miniature football: finding the pieces, judging them and following them through time."""
