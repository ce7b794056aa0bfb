"""What the players agree on before a game."""

from rules.levels import LEVELS
from tableref.games.options import Kind, Option

OPTIONS = (
    Option(
        "mode",
        "Competitive adds a play clock, and rules close calls against the slider",
        Kind.CHOICE,
        "casual",
        ("casual", "competitive"),
    ),
    Option("game_seconds", "Length of the game, in seconds", Kind.NUMBER, 900),
    Option("overtime", "What settles a level score", Kind.CHOICE, "sudden-death", ("sudden-death", "none")),
    *(
        Option(
            f"{team}_level",
            f"{team.title()} faces no defender at rec, and one more at each level above",
            Kind.CHOICE,
            LEVELS[0],
            LEVELS,
        )
        for team in ("red", "blue")
    ),
    Option(
        "defenders", "In place of levels, the defenders that each team may place, such as red=2,blue=0", Kind.OBJECT
    ),
    Option(
        "delay_of_game",
        "Whether the play clock charges a delay of game by itself, or only proposes it",
        Kind.CHOICE,
        "automatic",
        ("automatic", "proposed"),
    ),
    Option("start", "Resume a game: any of possession, spot, down, to_go, score, clock, timeouts", Kind.OBJECT),
)
