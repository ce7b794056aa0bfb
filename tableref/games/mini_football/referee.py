"""What a play that the camera saw means for the game."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType

from rules.engine import Json, RuleError
from rules.mini_football import ENGINE
from rules.mini_football.penalties import FREE_PLAY_FOULS
from rules.mini_football.state import MiniFootball, Phase
from tableref.games.mini_football.doubts import doubts, roughly_known
from tableref.games.mini_football.events import PlayReading
from tableref.games.mini_football.game import GAME
from tableref.games.referee import Choice, Question, Referee, Verdict
from vision.mini_football.observations import GOAL_LINE, HOME, Play, opponents
from vision.observation import Observation

SAME_LINE_YARDS = 3


@dataclass(frozen=True)
class _Preamble:
    """What must have happened, unseen, for the teams to line up as they did."""

    events: tuple[Json, ...] = ()
    text: str = ""
    others: tuple[tuple[str, tuple[Json, ...]], ...] = ()


class MiniFootballReferee(Referee[MiniFootball]):
    observations = (Play,)
    calls = MappingProxyType({"play": "Plays", "kickoff": "Kickoffs", "punt": "Punts", "onside": "Onside kicks"})

    def opening_options(self, options: Json) -> Json:
        line = self.settings.get("line")
        if line is None or self.settings.get("ball") or not 1 <= line < GOAL_LINE:
            return options
        start = {"possession": self.settings.get("offence") or HOME, "spot": round(line)}
        return options | {"start": start | (options.get("start") or {})}

    def judge(self, state: MiniFootball, observation: Observation) -> Verdict:
        if state.over or not isinstance(observation, Play):
            return Verdict()
        if observation.afterward:
            text = "The board ran again after the ball was dead. If the play went on, correct its call."
            return Verdict(question=Question(text, (Choice("No play: the last call stands"),)))
        play, before = observation, _preamble(state, observation)
        reading = PlayReading(
            play, state.phase is Phase.TRY and not before.events, self.settings.get("knock_down") == "fumble"
        )
        to_gain = state.series.spot + state.to_go if state.to_go and not before.events else None
        result = partial(_result, _after(state, before.events))
        found = list(doubts(reading, to_gain, result))
        event = reading.event()
        if event and (found or roughly_known(reading)):
            event |= {"close": True}
        if event and to_gain and play.ending and play.ending.carrier.team == play.offence and "spot" in event:
            event |= {"made_line_to_gain": play.ending.spot >= to_gain}
        own = (event,) if event else ()
        calls = _distinct([event, *(other for doubt in found for other in doubt.others)], result)
        choices = [Choice(_label(call), (*before.events, call)) for call in calls]
        choices += [Choice(label, (*events, *own)) for label, events in before.others]
        choices += _flag_choices(play, before.events, own)
        flags = (f"Flag on {flag.team}, {flag.foul.replace('-', ' ')}: {flag.text}." for flag in play.flags)
        text = " ".join(filter(None, (before.text, *(doubt.text for doubt in found), *flags)))
        question = Question(text, (*choices, Choice("No play"))) if text else None
        return Verdict((*before.events, *own) if own else (), question, tuple(_warnings(play)))


def _after(state: MiniFootball, events: tuple[Json, ...]) -> MiniFootball:
    with suppress(RuleError):
        for event in events:
            step = ENGINE.adjust(state, event["set"]) if event["type"] == "adjust" else ENGINE.apply(state, event)
            state = step.state
    return state


def _result(state: MiniFootball, event: Json | None) -> str:
    """The same for any two events that leave the game the same."""
    if event is None:
        return ""
    try:
        return str(ENGINE.apply(state, event).state.view())
    except RuleError:
        return _label(event)


def _distinct(events: list[Json | None], result: Callable[[Json], str]) -> list[Json]:
    """The first of those that give each result."""
    firsts: dict[str, Json] = {}
    for event in filter(None, events):
        firsts.setdefault(result(event), event)
    return list(firsts.values())


def _label(event: Json) -> str:
    spot = (event.get("return") or event).get("spot")
    return GAME.describe(event) + ("" if spot is None else f" ({spot:.2f})")


def _flag_choices(play: Play, before: tuple[Json, ...], own: tuple[Json, ...]) -> Iterator[Choice]:
    for foul, team in dict.fromkeys((flag.foul, flag.team) for flag in play.flags):
        penalty, name = {"t": play.began, "type": "penalty", "team": team, "foul": str(foul)}, foul.replace("-", " ")
        yield Choice(f"Penalise {team} for {name}, and replay the down", (*before, penalty))
        if own and team != play.offence and foul in FREE_PLAY_FOULS and not play.play.free_kick:
            yield Choice(f"Free play for {name}", (*before, penalty | {"play_on": True}, *own))


def _assumed(play: Play, **event: object) -> Json:
    return {"t": play.began, **event, "assumed": True}


def _preamble(state: MiniFootball, play: Play) -> _Preamble:
    if play.play.free_kick:
        return _before_free_kick(state, play)
    ready = state.phase in (Phase.SCRIMMAGE, Phase.TRY) and state.possession == play.offence
    if ready and abs(round(play.line) - state.series.spot) <= (0 if play.stated else SAME_LINE_YARDS):
        return _Preamble()
    spot = round(play.line)
    position = {"possession": play.offence, "spot": spot, "down": 1, "to_go": min(10, GOAL_LINE - spot)}
    if ready and state.to_go and (to_go := state.series.spot + state.to_go - spot) > 0:
        position |= {"down": state.down, "to_go": to_go}
    text = f"{play.offence.title()} snapped from spot {spot}, but the score sheet has: {state.situation}."
    surprising = state.possession is not None and not play.stated
    missed = _assumed(play, type="play", kind="run", end="down", spot=spot)
    others = ((f"A play was missed, and ended at spot {spot}", (missed,)), ("The score sheet is right", ()))
    adjusted = (_assumed(play, type="adjust", set=position),)
    return _Preamble(adjusted, text, others if ready else ()) if surprising else _Preamble(adjusted)


def _before_free_kick(state: MiniFootball, play: Play) -> _Preamble:
    if state.phase is Phase.TRY:
        missed, good = (_assumed(play, type="pat", result=result) for result in ("missed", "good"))
        return _Preamble((missed,), "The try was not seen.", (("The extra point was good", (good,)),))
    if state.phase is Phase.SCRIMMAGE:
        good = _assumed(play, type="field-goal", result="good")
        return _Preamble((), "The teams lined up for a kickoff.", (("A field goal came first", (good,)),))
    toss = (_assumed(play, type="toss", winner=opponents(play.offence)),) if state.phase is Phase.TOSS else ()
    if toss or state.phase is Phase.CHOICE:
        return _Preamble(
            (*toss, _assumed(play, type="choose", choice="kick" if state.chooser == play.offence else "receive"))
        )
    return _Preamble()


def _warnings(play: Play) -> Iterator[str]:
    if play.warning:
        yield play.warning
    for team, text in dict.fromkeys((pivot.after.team, pivot.text) for pivot in play.pivots):
        yield f"at the stoppage, a man of {team.title()}'s was {text}"
