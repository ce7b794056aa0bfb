"""What the players can tell the camera."""

from tableref.games.options import Kind, Option

SETTINGS: tuple[Option, ...] = (
    Option(
        "check_colour",
        "Ask when the die thrown is not the colour due: red defence, yellow midfield, blue wing, green forward.",
        Kind.FLAG,
        False,
        label="Check the die's colour",
    ),
    Option(
        "dice_colours",
        "Your own colours for the check, such as pass=white,contest=black. Naming any turns the check on.",
        Kind.OBJECT,
        label="Colours of your dice",
    ),
    Option("word_dice", "The folder of dice that you have taught, with a picture of each face.", Kind.FILE),
)
