"""What the players can tell the camera."""

from tableref.games.options import Kind, Option

SLID, CARRIED = "slid", "carried"

SETTINGS: tuple[Option, ...] = (
    Option(
        "returns",
        "How the puck goes back to the slider. If it is always carried, every slide is a play.",
        Kind.CHOICE,
        SLID,
        (SLID, CARRIED),
    ),
)
