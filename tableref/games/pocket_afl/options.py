"""What the players agree on before a game."""

from tableref.games.options import Kind, Option

OPTIONS = (
    Option("quarter_seconds", "Length of a quarter, in seconds", Kind.NUMBER, 300),
    Option("skillz", "Play the advanced rules: runs earn points to spend on rerolls and shots", Kind.FLAG, False),
    Option(
        "start",
        "Resume a game: any of quarter, clock, possession, position, goals, behinds, skillz, injured",
        Kind.OBJECT,
    ),
)
