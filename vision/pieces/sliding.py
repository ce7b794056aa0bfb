"""What holds for any disc that slides on a board, and for the smears that it leaves in a picture."""

FASTEST_MM_S = 5000.0
CRAWL_MM_S = 120.0
"""A slower disc stops within a centimetre, and cannot be told from one that has."""
LONGEST_UNSEEN_S = 0.15
"""A fast disc that does not show for longer has gone, or is hidden."""
