"""The errors that bad input raises while measuring. Each message is one line that names the file and the cause."""


class InputError(ValueError):
    """Something that the user gave cannot be used."""


class BoardError(InputError):
    """A board folder or table file is broken."""


class CalibrationError(InputError):
    """The board could not be found in the picture."""
