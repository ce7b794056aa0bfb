"""What the players agree on before a match."""

from tableref.games.options import Kind, Option, Preset

OPTIONS = (
    Option("sides", "Two seats, or south,east,north,west for doubles, in playing order", Kind.LIST, ("south", "north")),
    Option("points", "The score that wins a game", Kind.NUMBER, 25),
    Option("boards", "The most boards in a game; 0 for no limit", Kind.NUMBER, 8),
    Option("best_of", "Games in a match", Kind.CHOICE, 3, (1, 3, 5)),
    Option("queen_points", "What the queen is worth", Kind.NUMBER, 3),
    Option("queen_cutoff", "The score from which the queen is worth nothing", Kind.NUMBER, 22),
    Option("change_sides", "The players move between games, and halfway through a deciding one", Kind.FLAG, True),
    Option("back_shots", "The striker may be struck backwards", Kind.FLAG, True),
    Option("striker_ends_turn", "Pocketing the striker always ends the turn", Kind.FLAG, False),
    Option("start", "Resume a match: any of games, score, board, turn, black, white, queen, dues", Kind.OBJECT),
)

FAMILY = {"points": 29, "queen_points": 5, "queen_cutoff": 24, "best_of": 1}
PRESETS = (
    Preset("laws", "Singles: best of three games to 25"),
    Preset("doubles", "The Laws, for four", {"sides": ["south", "east", "north", "west"]}),
    Preset("family", "One game to 29; the queen is 5", FAMILY | {"change_sides": False, "striker_ends_turn": True}),
)
