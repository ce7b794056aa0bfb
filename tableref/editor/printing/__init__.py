"""Printing a board to scale."""
