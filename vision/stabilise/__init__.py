"""Keeping the picture on the board through hand-held video and knocks."""
