"""Puck football: its descriptor, referee and evidence."""
