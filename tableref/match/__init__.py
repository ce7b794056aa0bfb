"""One game and its log. The log is the truth; everything else is derived from it."""
