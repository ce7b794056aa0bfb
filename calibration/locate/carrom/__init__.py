"""Finding a carrom-style board with no picture of it."""

from calibration.locate.carrom.calibrate import calibrate_carrom

__all__ = ["calibrate_carrom"]
