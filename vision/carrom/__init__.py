"""What carrom adds to PuckPool's vision: its base lines, its rack, and pieces that are put back by hand."""
