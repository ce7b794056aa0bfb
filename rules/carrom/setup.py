"""The opening state, and setting a match by hand."""

from dataclasses import replace

from rules.carrom.state import COLOURS, PIECES_EACH, SIDES, Carrom, Options, Phase, Pieces, Queen
from rules.engine import Step
from rules.fields import Fields
from rules.teams import PerTeam, each

SCORE_KEYS = ("games", "score", "board")
POSITION_KEYS = ("turn", *COLOURS, "queen", "dues")
LARGEST = 1_000_000


def opening(fields: Fields) -> Carrom:
    fields.only(*Options.__annotations__, "start")
    sides = fields.choices("sides", SIDES, ("south", "north"))
    if len(sides) not in (2, 4) or len(set(sides)) < len(sides):
        raise fields.refusal("sides", "two or four different sides", sides)
    options = Options(
        sides=sides,
        points=fields.whole("points", 25, 1, LARGEST),
        boards=fields.whole("boards", 8, 0, LARGEST),
        best_of=fields.choice("best_of", (1, 3, 5), 3),
        queen_points=fields.whole("queen_points", 3, 1, LARGEST),
        queen_cutoff=fields.whole("queen_cutoff", 22, 1, LARGEST),
        change_sides=fields.flag("change_sides", default=True),
        back_shots=fields.flag("back_shots", default=True),
        striker_ends_turn=fields.flag("striker_ends_turn"),
    )
    nothing = each((sides[0], sides[1]), 0)
    start = fields.nested("start") if fields.has("start") else Fields({}, "start")
    game = _set_score(Carrom(options, nothing, nothing), start.only(*SCORE_KEYS, *POSITION_KEYS))
    game = game.racked(game.breaker_in_turn())
    if not start.has(*POSITION_KEYS):
        return game
    start.choice("queen", (queen for queen in Queen if queen is not Queen.PENDING), Queen.ON_BOARD)
    return _set_position(replace(game, phase=Phase.PLAY), start)


def set_by_hand(game: Carrom, changes: Fields) -> Step[Carrom]:
    """A finished match resumes. Counting the pieces moves past the break, unless `phase` says not."""
    changes.only(*SCORE_KEYS, *POSITION_KEYS, "breaker", "phase", "seat")
    scored = replace(_set_score(game, changes), winner=None, ended_by=None, last_strike=None)
    if game.phase is Phase.TOSS and not changes.has(*POSITION_KEYS, "breaker", "phase"):
        return Step(_set_seats(scored, changes))
    game = _set_seats(scored if game.under_way else scored.racked(game.breaker), changes)
    if (breaker := changes.choice("breaker", game.options.sides, game.breaker)) != game.breaker:
        game = _broken_by(game, breaker)
    counted = changes.has(*COLOURS, "queen")
    phase = changes.choice("phase", (Phase.BREAK, Phase.PLAY), Phase.PLAY if counted else game.phase)
    game = _set_position(replace(game, phase=phase), changes)
    racked = game.pieces.remaining == Pieces().remaining
    return Step(game if racked else replace(game, phase=Phase.PLAY))


def _set_seats(game: Carrom, changes: Fields) -> Carrom:
    """`seat` is where the first player sits now. The turn and the break move with their players."""
    sides = game.options.sides
    moves = sides.index(changes.choice("seat", sides, sides[game.moves]))
    shooter, breaker = (game.seat_after(seat, moves - game.moves) for seat in (game.shooter, game.breaker))
    return replace(game, moves=moves, shooter=shooter, breaker=breaker)


def _broken_by(game: Carrom, seat: str) -> Carrom:
    """The break goes on round the table from this player."""
    sides = game.options.sides
    first = (game.first_breaker + sides.index(seat) - sides.index(game.breaker_in_turn())) % len(sides)
    return replace(game, breaker=seat, first_breaker=first, shooter=seat if game.phase is Phase.BREAK else game.shooter)


def _set_score(game: Carrom, fields: Fields) -> Carrom:
    options = game.options
    return replace(
        game,
        games=_counts(fields, "games", game.games, options.best_of // 2),
        score=_counts(fields, "score", game.score, options.points - 1),
        board=fields.whole("board", game.board, 1, max(options.boards or LARGEST, game.board)),
    )


def _set_position(game: Carrom, fields: Fields) -> Carrom:
    was = game.pieces
    black, white = (fields.whole(colour, was.left[colour], 1, PIECES_EACH) for colour in COLOURS)
    left, dues = PerTeam(COLOURS, (black, white)), _counts(fields, "dues", was.dues, LARGEST)
    opened = was.opened
    for colour in COLOURS:
        if left[colour] < PIECES_EACH:
            opened = opened.having(colour, True)
            if dues[colour]:
                raise fields.refusal(f"dues.{colour}", f"0 while a {colour} is down to pay with", dues[colour])
    shooter = fields.choice("turn", game.options.sides, game.shooter)
    pieces = Pieces(left, dues, opened, fields.choice("queen", Queen, was.queen))
    return replace(game, pieces=pieces, shooter=shooter, strokes=game.strokes if shooter == game.shooter else 0)


def _counts(fields: Fields, key: str, present: PerTeam[int], most: int) -> PerTeam[int]:
    """Of an object that is given, what it leaves out is 0."""
    given = fields if fields.has(key) else Fields({key: present.as_dict()}, key)
    return given.per_team(key, present, lambda values, name: values.whole(name, 0, 0, most))
