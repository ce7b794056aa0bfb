"""When a measurement is too close to call. It needs no library, since reading a log uses it too."""

CLOSE_SIGMAS = 3
"""A margin within this many standard deviations could have gone the other way."""
