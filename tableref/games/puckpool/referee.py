"""What the camera's observations mean for a game of PuckPool."""

from dataclasses import replace
from types import MappingProxyType

from rules.engine import Json
from rules.puckpool import ENGINE, PuckPool
from rules.puckpool.setup import PUCK_COUNTS
from rules.puckpool.state import COLOURS, Phase
from tableref.games.puckpool.counts import adjust, check_position, counted_already, counts, disagreement
from tableref.games.puckpool.shots import judge_shot, shot_event, touched_nothing
from tableref.games.puckpool.unseen import judge_unseen
from tableref.games.referee import Choice, Question, Referee, Verdict
from vision.observation import Observation
from vision.puckpool.discs.disc import Disc
from vision.puckpool.observations import Cause, Disturbance, PuckLayout, Rack, Shot, UnseenPlay, count

MOST_JILTED = 4
"""A hand that moves more pucks than this is more likely clearing the board than fouling."""
CARROM_RULES = (
    "This carrom board is refereed by PuckPool's rules. For the Laws of Carrom, choose the game Carrom (--game carrom)."
)
NOT_RACKED = "The pucks are not racked. Rack them, or play on: the game then starts from the position seen."


class PuckPoolReferee(Referee[PuckPool]):
    observations = (Shot, Disturbance, PuckLayout, UnseenPlay)
    calls = MappingProxyType({"shot": "Shots", "foul": "Fouls between shots"})

    def opens_game(self, observation: Observation) -> bool:
        return isinstance(observation, PuckLayout) and observation.racked_again

    def judge(self, state: PuckPool, observation: Observation) -> Verdict:
        if state.over:
            return Verdict()
        if isinstance(observation, PuckLayout):
            return (
                _judge_opening(state, observation) if state.phase is Phase.BREAK else check_position(state, observation)
            )
        if isinstance(observation, Shot) and observation.before:
            joined = _join(state, observation.before, observation.placement.side) if observation.rack is None else ()
            return _after(joined, _judge_in_step(_adjusted(state, joined), observation))
        if isinstance(observation, UnseenPlay) and observation.before:
            joined = _join(state, observation.before, observation.ready) if observation.rack is None else ()
            game = _adjusted(state, joined)
            return _after(joined, judge_unseen(game, observation, tuple(_hand_fouls(game).values())))
        if isinstance(observation, Disturbance) and not (state.phase is Phase.BREAK and observation.arranging):
            joined = _join(state, observation.pucks, None) if observation.rack is None else ()
            verdict = _after(joined, _judge_disturbance(state, observation))
            # With the pucks miscounted, what the hand moved may be no puck at all.
            return _marked(verdict) if disagreement(state, observation.pucks) else verdict
        return Verdict()


def rack_warnings(rack: Rack | None) -> tuple[str, ...]:
    return tuple(f"The rack is not as the rules have it: {fault}." for fault in (rack.faults if rack else ()))


def _judge_opening(game: PuckPool, position: PuckLayout) -> Verdict:
    warnings = (CARROM_RULES,) if position.any_board and position.first else ()
    if position.rack is None:
        joined = _join(game, position.pucks, position.ready) if position.ready else ()
        return Verdict(joined, None, warnings + (NOT_RACKED,) * (position.first and not joined))
    black, white = (count(position.pucks, colour) for colour in COLOURS)
    recount = black == white != game.options.pucks and black in PUCK_COUNTS
    return Verdict((adjust({"pucks": black}),) if recount else (), None, warnings + rack_warnings(position.rack))


def _join(game: PuckPool, pucks: tuple[Disc, ...], side: str | None) -> tuple[Json, ...]:
    """A game that is under way when the camera first sees it starts from that position."""
    if game.phase is not Phase.BREAK or not pucks:
        return ()
    return (adjust(counts(game, pucks) | ({"turn": side} if side in game.options.sides else {})),)


def _judge_in_step(game: PuckPool, shot: Shot) -> Verdict:
    """A shot that does not fit the game more likely shows that the game has lost its place than that it was a foul."""
    side, changes, doubts, others = shot.placement.side, dict[str, object](), [], []
    if side in game.options.sides and side != game.shooter and not touched_nothing(shot):
        changes |= {"turn": side, "shots": 1}
        if game.phase is not Phase.BREAK:
            doubts.append(f"{side.title()} shot, but the game had {game.shooter.title()} to play.")
            others.append(Choice(f"{side.title()} shot out of turn: a foul", (shot_event(shot),)))
    miscount = disagreement(game, shot.before)
    if miscount and (without := counted_already(game, shot)):
        turn = (adjust(dict(changes)),) if changes else ()
        others.append(Choice("The puck was down before this shot", (*turn, shot_event(without))))
        changes |= counts(game, shot.before)
        doubts.append(miscount.replace("counts", "counted").replace("on the board", "before this shot"))
    first = (adjust(changes),) if changes else ()
    verdict = _after(first, judge_shot(_adjusted(game, first), shot))
    if not doubts:
        return replace(_marked(verdict), warnings=(*verdict.warnings, miscount)) if miscount else verdict
    asked = verdict.question or Question("Which was it?", (Choice("As called", verdict.events),))
    return replace(_marked(verdict), question=Question(" ".join([*doubts, asked.text]), (*asked.choices, *others)))


def _marked(verdict: Verdict) -> Verdict:
    return replace(verdict, events=tuple(event | {"close": True} for event in verdict.events))


def _judge_disturbance(game: PuckPool, seen: Disturbance) -> Verdict:
    moved = "A puck" if len(seen.moves) == 1 else "Every puck" if seen.every_puck else f"{len(seen.moves)} pucks"
    if seen.cause is Cause.BOARD:
        return Verdict((), Question(f"The board was shaken. {moved} moved. Who did it?", _earthquakes(game, seen)))
    if seen.on_striker:
        return Verdict()
    fouls = _hand_fouls(game)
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


def _hand_fouls(game: PuckPool) -> dict[str, Choice]:
    kinds = {side: "jilt" if side == game.turn else "moved-out-of-turn" for side in game.options.sides}
    return {side: Choice(f"{side.title()} moved it", (_foul(side, kind),)) for side, kind in kinds.items()}


def _foul(side: str, kind: str) -> Json:
    return {"type": "foul", "side": side, "kind": kind}


def _adjusted(game: PuckPool, joined: tuple[Json, ...]) -> PuckPool:
    return ENGINE.adjust(game, joined[0]["set"]).state if joined else game


def _after(joined: tuple[Json, ...], verdict: Verdict) -> Verdict:
    """The verdict with the position set first, whichever answer is given."""
    question = verdict.question and replace(
        verdict.question, choices=tuple(replace(one, events=joined + one.events) for one in verdict.question.choices)
    )
    return Verdict(joined + verdict.events, question, verdict.warnings)
