"""Checking the game against what the camera counts on the board, which no correction changes."""

from dataclasses import replace

from rules.engine import Json
from rules.puckpool import PuckPool
from rules.puckpool.setup import PUCK_COUNTS
from rules.puckpool.state import COLOURED, COLOURS
from tableref.games.referee import Choice, Question, Verdict
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import PuckLayout, Shot, count

PUT_BACK = "A puck that left the board goes back in the middle of the star. "


def adjust(changes: Json) -> Json:
    return {"type": "adjust", "set": changes}


def counts(game: PuckPool, pucks: tuple[Disc, ...]) -> Json:
    """What to set, for the game to have these pucks."""
    seen = {colour: min(count(pucks, colour), max(PUCK_COUNTS)) for colour in COLOURS}
    most = max(seen.values())
    return seen | ({"pucks": most} if most > game.options.pucks else {})


def disagreement(game: PuckPool, pucks: tuple[Disc, ...]) -> str | None:
    board, ours = _in_words(counts(game, pucks)), _in_words(game.remaining)
    return None if board == ours else f"The camera counts {board} on the board, but the game has {ours}."


def check_position(game: PuckPool, position: PuckLayout) -> Verdict:
    warnings = tuple(f"The {puck.kind} puck belongs in the middle of the star." for puck in position.off_star)
    if count(position.pucks, COLOURED) == 0 and position.ready:
        warnings += ("The coloured puck is not on the board. It goes back in the middle of the star.",)
    if any(gone.kind == COLOURED for gone in position.dropped):
        late = "The coloured puck went down after the last shot was called. If that shot sank it, correct the shot."
        return Verdict((), Question(late, (Choice("It goes back on the star"),)), warnings)
    if (text := disagreement(game, position.pucks)) is None:
        return Verdict((), None, warnings)
    if not position.recounted:
        return Verdict((), None, (*warnings, text))
    seen = counts(game, position.pucks)
    board, ours = (
        Choice(f"The board: {_in_words(seen)}", (adjust(seen),)),
        Choice(f"The game: {_in_words(game.remaining)}"),
    )
    if position.dropped:
        text = f"A {position.dropped[0].kind} puck went down after the last shot was called. {text}"
    elif any(seen[colour] < game.remaining[colour] for colour in COLOURS):
        return Verdict((), Question(f"{text} {PUT_BACK}Which is right?", (ours, board)), warnings)
    return Verdict((adjust(seen) | {"close": True},), Question(f"{text} Which is right?", (board, ours)), warnings)


def counted_already(game: PuckPool, shot: Shot) -> Shot | None:
    """The shot without the pots that the game has had already, as after a correction. None if it has had none."""
    exits = list(shot.exits)
    for colour in COLOURS:
        for gone in [each for each in exits if each.kind == colour][
            : max(count(shot.before, colour) - game.remaining[colour], 0)
        ]:
            exits.remove(gone)
    return replace(shot, exits=tuple(exits)) if len(exits) < len(shot.exits) else None


def _in_words(pucks: Json) -> str:
    return f"{pucks['black']} black and {pucks['white']} white"
