"""Pocket AFL: its descriptor, referee and evidence."""
