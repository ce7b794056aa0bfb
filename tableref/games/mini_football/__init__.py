"""Miniature football: its descriptor, referee and evidence."""
