"""A change that nothing seen explains: the likeliest shot is entered, marked, and the players are asked."""

import math

from rules.engine import Json
from rules.puckpool import PuckPool
from rules.puckpool.state import COLOURED, STRIKER
from rules.puckpool.turns import pieces_in_words
from tableref.games.puckpool.counts import adjust, counts, disagreement
from tableref.games.puckpool.shots import exits_of
from tableref.games.referee import Choice, Question, Verdict
from vision.pieces.differences import Change
from vision.puckpool.observations import UnseenPlay


def judge_unseen(game: PuckPool, seen: UnseenPlay, fouls: tuple[Choice, ...]) -> Verdict:
    """`fouls` are the readings in which somebody moved the pucks by hand."""
    side = seen.ready if seen.ready in game.options.sides else game.shooter
    turn = () if side == game.shooter else (adjust({"turn": side, "shots": 1}),)
    known = () if disagreement(game, seen.before) is None or not seen.exits else (adjust(counts(game, seen.before)),)
    shot: Json = {"type": "shot", "side": side, **_first_contact(game, seen, side), **exits_of(seen.exits), "fouls": []}
    played = [shot]
    if not any(each.after and each.after.kind == STRIKER for each in seen.differences):
        played.append(shot | {"sunk": [*shot["sunk"], STRIKER]})
    shots = [
        Choice(f"{side.title()} shot, and sank {pieces_in_words(one['sunk'])}", (*known, *turn, one)) for one in played
    ]
    no_shot = Choice("No shot, and no foul", (adjust(counts(game, seen.after)),) if seen.exits else ())
    text = f"{changes_in_words(seen)}, with no shot seen. What happened?"
    question = Question(text, (*shots, no_shot, *(fouls if shot["first_contact"] else ())))
    return Verdict((*known, *turn, shot | {"close": True}), question)


def changes_in_words(seen: UnseenPlay) -> str:
    """`2 pucks moved and 1 black went`."""
    moved = sum(each.change is Change.MOVED for each in seen.differences if each.before and each.before.kind != STRIKER)
    parts = [f"{moved} pucks moved" if moved > 1 else "a puck moved"] * bool(moved)
    parts += [f"{pieces_in_words([gone.kind for gone in seen.exits])} went"] * bool(seen.exits)
    return (" and ".join(parts) or "the striker moved").capitalize()


def _first_contact(game: PuckPool, seen: UnseenPlay, side: str) -> Json:
    """The puck nearest to where the striker lay, of those that left. The player has the benefit of the doubt."""
    left = [each.before for each in seen.differences if each.before]
    start = next(((disc.x, disc.y) for disc in left if disc.kind == STRIKER), (0.0, 0.0))
    pucks = [disc for disc in left if disc.kind != STRIKER and game.remaining[disc.kind]]
    first = min(pucks, key=lambda puck: math.dist((puck.x, puck.y), start), default=None)
    direct = first is not None and (first.kind != COLOURED or game.cleared(side))
    return {"first_contact": first and first.kind, "on_the_full": direct}
