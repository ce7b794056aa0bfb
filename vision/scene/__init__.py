"""The table as a whole: the top-down view, its background, light, hands and rests."""
