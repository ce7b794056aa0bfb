"""What the players can tell the camera."""

from tableref.games.options import Option

SETTINGS: tuple[Option, ...] = ()
