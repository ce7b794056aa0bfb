"""Drawing shapes on stills and films."""
