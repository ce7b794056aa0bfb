"""What the players can tell the camera."""

from tableref.games.options import Kind, Option

SETTINGS = (
    Option(
        "south",
        "The side of the camera's picture at which south sits, if not the bottom",
        Kind.CHOICE,
        None,
        ("bottom", "left", "top", "right"),
    ),
)
