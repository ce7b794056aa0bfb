"""What the camera's observations mean for a game of PuckPool."""

from dataclasses import replace
from types import MappingProxyType

from rules.engine import Json
from rules.puckpool import ENGINE, PuckPool
from rules.puckpool.setup import PUCK_COUNTS
from rules.puckpool.state import COLOURED, COLOURS, Phase
from tableref.games.puckpool.shots import judge_shot
from tableref.games.referee import Choice, Question, Referee, Verdict
from vision.observation import Observation
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import Cause, Disturbance, Position, Rack, Shot, count

MOST_JILTED = 4
"""A hand that moves more pucks than this is more likely clearing the board than fouling."""
CARROM_RULES = (
    "This carrom board is refereed by PuckPool's rules. For the Laws of Carrom, choose the game Carrom (--game carrom)."
)
NOT_RACKED = "The pucks are not racked. Rack them, or play on: the game then starts from the position seen."
PUT_BACK = "A puck that left the board goes back in the middle of the star. "


class PuckPoolReferee(Referee[PuckPool]):
    observations = (Shot, Disturbance, Position)
    calls = MappingProxyType({"shot": "Shots", "foul": "Fouls between shots"})

    def opens_game(self, observation: Observation) -> bool:
        return isinstance(observation, Position) and observation.racked_again

    def judge(self, state: PuckPool, observation: Observation) -> Verdict:
        if state.over:
            return Verdict()
        if isinstance(observation, Position):
            return (
                _judge_opening(state, observation) if state.phase is Phase.BREAK else _check_count(state, observation)
            )
        if isinstance(observation, Shot) and observation.before:
            joined = _join(state, observation.before, observation.placement.side) if observation.rack is None else ()
            return _after(joined, judge_shot(_adjusted(state, joined), observation))
        if isinstance(observation, Disturbance) and not (state.phase is Phase.BREAK and observation.arranging):
            joined = _join(state, observation.pucks, None) if observation.rack is None else ()
            return _after(joined, _judge_disturbance(state, observation))
        return Verdict()


def rack_warnings(rack: Rack | None) -> tuple[str, ...]:
    return tuple(f"The rack is not as the rules have it: {fault}." for fault in (rack.faults if rack else ()))


def _judge_opening(game: PuckPool, position: Position) -> Verdict:
    warnings = (CARROM_RULES,) if position.any_board and position.first else ()
    if position.rack is None:
        joined = _join(game, position.pucks, position.ready) if position.ready else ()
        return Verdict(joined, None, warnings + (NOT_RACKED,) * (position.first and not joined))
    black, white = (count(position.pucks, colour) for colour in COLOURS)
    recount = black == white != game.options.pucks and black in PUCK_COUNTS
    return Verdict((_adjust({"pucks": black}),) if recount else (), None, warnings + rack_warnings(position.rack))


def _join(game: PuckPool, pucks: tuple[Disc, ...], side: str | None) -> tuple[Json, ...]:
    """A game that is under way when the camera first sees it starts from that position."""
    if game.phase is not Phase.BREAK or not pucks:
        return ()
    return (_adjust(_counts(game, pucks) | ({"turn": side} if side in game.options.sides else {})),)


def _check_count(game: PuckPool, position: Position) -> Verdict:
    seen = {kind: count(position.pucks, kind) for kind in game.remaining}
    warnings = tuple(f"The {puck.kind} puck belongs in the middle of the star." for puck in position.off_star)
    if seen[COLOURED] == 0 and position.ready:
        warnings += ("The coloured puck is not on the board. It goes back in the middle of the star.",)
    if all(seen[colour] == game.remaining[colour] for colour in COLOURS):
        return Verdict((), None, warnings)
    board, ours = (f"{counts['black']} black and {counts['white']} white" for counts in (seen, game.remaining))
    short = any(seen[colour] < game.remaining[colour] for colour in COLOURS)
    disagreement = f"The camera counts {board} on the board, but the game has {ours}."
    if not position.recounted:
        return Verdict((), None, (*warnings, disagreement))
    text = f"{disagreement} {PUT_BACK * short}Which is right?"
    choices = (Choice(f"The game: {ours}"), Choice(f"The board: {board}", (_adjust(_counts(game, position.pucks)),)))
    return Verdict((), Question(text, choices), warnings)


def _judge_disturbance(game: PuckPool, seen: Disturbance) -> Verdict:
    moved = "A puck" if len(seen.moves) == 1 else "Every puck" if seen.every_puck else f"{len(seen.moves)} pucks"
    if seen.cause is Cause.BOARD:
        return Verdict((), Question(f"The board was shaken. {moved} moved. Who did it?", _earthquakes(game, seen)))
    if seen.on_striker:
        return Verdict()
    fouls = {side: Choice(f"{side.title()} moved it", (_moved_by(game, side),)) for side in game.options.sides}
    if seen.side not in fouls or len(seen.moves) > MOST_JILTED:
        unseen = _earthquakes(game, seen) if seen.cause is Cause.UNSEEN else (Choice("No foul"),)
        return Verdict((), Question(f"{moved} moved, with no shot seen. What happened?", (*fouls.values(), *unseen)))
    return Verdict(fouls[seen.side].events)


def _earthquakes(game: PuckPool, seen: Disturbance) -> tuple[Choice, ...]:
    """The camera cannot see who shook the board, and never ends a game by itself."""
    sides = game.options.sides
    major = [Choice(f"{side.title()}: loses the game", ({"type": "major-earthquake", "side": side},)) for side in sides]
    minor = [Choice(f"{side.title()}: earthquake foul", (_foul(side, "earthquake"),)) for side in sides]
    return (*(major if seen.every_puck else ()), *minor, Choice("No foul"))


def _moved_by(game: PuckPool, side: str) -> Json:
    return _foul(side, "jilt" if side == game.turn else "moved-out-of-turn")


def _foul(side: str, kind: str) -> Json:
    return {"type": "foul", "side": side, "kind": kind}


def _counts(game: PuckPool, pucks: tuple[Disc, ...]) -> Json:
    counts = {colour: min(count(pucks, colour), max(PUCK_COUNTS)) for colour in COLOURS}
    most = max(counts.values())
    return counts | ({"pucks": most} if most > game.options.pucks else {})


def _adjust(changes: Json) -> Json:
    return {"type": "adjust", "set": changes}


def _adjusted(game: PuckPool, joined: tuple[Json, ...]) -> PuckPool:
    return ENGINE.adjust(game, joined[0]["set"]).state if joined else game


def _after(joined: tuple[Json, ...], verdict: Verdict) -> Verdict:
    """The verdict with the position set first, whichever answer is given."""
    question = verdict.question and replace(
        verdict.question, choices=tuple(replace(one, events=joined + one.events) for one in verdict.question.choices)
    )
    return Verdict(joined + verdict.events, question, verdict.warnings)
