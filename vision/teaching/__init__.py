"""Measuring a board's print and pieces from photos, with no board file to go by."""
