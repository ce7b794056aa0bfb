"""What a slide means for the game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import MappingProxyType

from rules.engine import Json, RuleError
from rules.puck_football import ENGINE, PuckFootball
from rules.puck_football.state import Declaration
from tableref.games.puck_football.calls import call_json, concerns_hanger, in_words, placement_warnings, reading_json
from tableref.games.puck_football.declarations import assumed_play, in_range
from tableref.games.puck_football.keys import KICKS
from tableref.games.puck_football.possession import OVERRULE_ODDS, Purpose, handover, odds_of_a_play, purpose
from tableref.games.puck_football.settings import CARRIED
from tableref.games.referee import Choice, Question, Referee, Verdict
from vision.observation import Observation
from vision.puck_football.observations import Ending, Reading, Slide

ON_THE_LINE_MM = 1.0
"""Within this the puck is on the line for any eye, and the rules pick the reading. Any other doubt is the camera's
own, and goes to the players."""
MEASUREMENTS = ("toward", "zone", "margin", "sigma", "close")

UNMEASURED = {
    Ending.LOST: "The puck was picked up or hidden before it could be measured. Where did it stop?",
    Ending.UNCOVERED: "The puck may have been moved before it was measured as: {}. Where did it stop?",
    Ending.STOPPED: "The puck could not be made out closely, and seemed to lie on: {}. Where did it stop?",
    Ending.UNSEEN: "The puck came to lie here with no slide seen: {}. Was it a play?",
}

Events = tuple[Json, ...]


class PuckFootballReferee(Referee[PuckFootball]):
    observations = (Slide,)
    calls = MappingProxyType({"slide": "Slides"})

    def opening_options(self, options: Json) -> Json:
        """A recording shows no timeouts, so it cannot prove a delay of game."""
        if self.live or options.get("mode") != "competitive":
            return options
        return {"delay_of_game": "proposed"} | options

    def judge(self, state: PuckFootball, observation: Observation) -> Verdict:
        if state.over or not isinstance(observation, Slide):
            return Verdict()
        if observation.ending is Ending.CARRIED:
            return _perhaps_hidden(state, observation)
        if state.paused:
            return Verdict(warnings=("A slide was made while the game was paused. It does not count.",))
        match purpose(state, observation, self.settings.get("returns") != CARRIED):
            case Purpose.PLAY:
                return _with_delays(state, observation)
            case Purpose.RETURN:
                return Verdict()
            case Purpose.PERHAPS_A_RETURN:
                return _perhaps_a_return(state, observation)
            case Purpose.AFTER_A_MISSED_PLAY:
                return _after_a_missed_play(state, observation)
            case doubt:
                return _out_of_turn(state, observation, stands=doubt is Purpose.THEIR_PLAY)


def _play(state: PuckFootball, slide: Slide) -> Verdict:
    call = slide.call
    events = _events(state, slide, call.reading)
    warnings = tuple(_warnings(state, slide))
    if (doubt := UNMEASURED.get(slide.ending)) and (call.close or slide.ending is not Ending.STOPPED):
        question = Question(doubt.format(in_words(call.reading)), _unmeasured_choices(state, slide))
        return Verdict(_marked(events), question, warnings)
    if not (call.close and call.runner_up):
        return Verdict(events, _perhaps_a_field_goal(state, slide, events), warnings)
    if call.margin <= ON_THE_LINE_MM and not concerns_hanger(call):
        return Verdict((*events[:-1], events[-1] | {"alternative": reading_json(call.runner_up)}), None, warnings)
    choices = tuple(
        Choice(in_words(reading), _events(state, slide, reading)) for reading in (call.reading, call.runner_up)
    )
    if _after(state, choices[0].events) == _after(state, choices[1].events):
        return Verdict(events, None, warnings)
    doubt = "Is there wood in the window?" if concerns_hanger(call) else "Which target is under the crosshair?"
    text = f"Too close for the camera: {call.margin:.1f} mm, give or take {call.sigma:.1f}. {doubt}"
    return Verdict(events, Question(text, choices), warnings)


def _events(state: PuckFootball, slide: Slide, reading: Reading, play: Declaration | None = None) -> Events:
    """The slide with that reading, after the declaration that it implies."""
    x, y = (slide.puck.x, slide.puck.y) if slide.puck else slide.path[-1]
    measured = {key: value for key, value in call_json(slide.call).items() if key in MEASUREMENTS}
    if reading != slide.call.reading:
        measured["zone"] = None
    event = {"type": "slide", **reading_json(reading), "x": x, "y": y, **measured}
    if play := play or assumed_play(state, reading, slide.across):
        return {"type": "declare", "t": slide.began, "play": play.value, "assumed": True}, event
    return (event,)


def _unmeasured_choices(state: PuckFootball, slide: Slide) -> tuple[Choice, ...]:
    likeliest = slide.call.reading
    readings = (likeliest, slide.call.runner_up, Reading(likeliest.lane, "miss"), Reading(likeliest.lane, "short"))
    distinct = dict.fromkeys(reading for reading in readings if reading)
    choices = (Choice(in_words(reading), _events(state, slide, reading)) for reading in distinct)
    return (*choices, Choice("No play, or I will enter it myself"))


def _perhaps_a_field_goal(state: PuckFootball, slide: Slide, events: Events) -> Question | None:
    """On an early down a ring is taken for a stray slide, but in range it may have been worth three points."""
    if slide.call.reading.result != "ring" or state.declared or len(events) > 1 or not in_range(state):
        return None
    kick = _events(state, slide, slide.call.reading, Declaration.FIELD_GOAL)
    choices = (Choice("A stray run or pass", events), Choice("A field goal attempt", kick))
    return Question("The puck stopped in the rings before fourth down. Was a field goal declared?", choices)


def _with_delays(state: PuckFootball, slide: Slide) -> Verdict:
    verdict = _play(state, slide)
    if not state.delays_due:
        return verdict
    text = f"The play clock ran out before this slide by {state.slider.title()}, unless a timeout was taken."
    if verdict.question:
        return replace(verdict, warnings=(*verdict.warnings, text))
    delays: Events = ({"type": "delay-of-game", "t": slide.began},) * state.delays_due
    penalised = (*delays, *_play(_after(state, delays), slide).events)
    choices = (Choice("No penalty", verdict.events), Choice("Delay of game", penalised))
    return replace(verdict, question=Question(f"{text} Was it a delay of game?", choices))


def _perhaps_a_return(state: PuckFootball, slide: Slide) -> Verdict:
    """It counts for now, unless the last few slides leave no doubt that the other team has the ball."""
    play = _play(state, slide)
    ours = Choice(f"{state.slider.title()}'s play: {in_words(slide.call.reading)}", play.events)
    theirs = (handover(state) | {"t": slide.began},)
    back = Choice(f"The puck being returned: {state.defence.title()} has the ball", theirs)
    text = f"{state.slider.title()} has the ball, but this slide looked like a return. What was it?"
    if odds_of_a_play(slide) < 1 / OVERRULE_ODDS:
        return Verdict(theirs, Question(text, (back, ours)))
    return Verdict(_marked(play.events), Question(text, (ours, back)), play.warnings)


def _perhaps_hidden(state: PuckFootball, slide: Slide) -> Verdict:
    """Players carry the puck to whoever slides next, and have no cause to put it among the other end's targets."""
    if state.paused or slide.toward != state.defence:
        return Verdict()
    reading = in_words(slide.call.reading)
    play = Choice(f"{state.slider.title()}'s play: {reading}", _events(state, slide, slide.call.reading))
    return Verdict((), Question(UNMEASURED[Ending.UNSEEN].format(reading), (play, Choice("It was put there by hand"))))


def _after_a_missed_play(state: PuckFootball, slide: Slide) -> Verdict:
    team = state.slider.title()
    theirs = _out_of_turn(state, slide, stands=True).events
    choices = (
        Choice(f"The puck being returned; I will enter any play of {team}'s"),
        Choice(f"{state.defence.title()}'s play: {in_words(slide.call.reading)}", theirs),
    )
    text = f"The puck went toward {team} twice running, so a play of {team}'s may have been missed. What was this?"
    return Verdict((), Question(text, choices))


def _marked(events: Events) -> Events:
    return tuple(event | {"close": True} if event["type"] == "slide" else event for event in events)


def _out_of_turn(state: PuckFootball, slide: Slide, stands: bool) -> Verdict:
    adjustment = handover(state) | {"t": slide.began}
    theirs = _play(_after(state, (adjustment,)), slide)
    events, team = (adjustment, *theirs.events), state.defence.title()
    play = Choice(f"{team}'s play" + (f": {in_words(slide.call.reading)}" if theirs.events else ""), events)
    back = Choice("The puck being returned")
    text = f"{team} seemed to make a play, but {state.slider.title()} has the ball. What was it?"
    if not stands:
        return Verdict((), Question(text, (back, play)))
    doubts = (theirs.question.text,) if theirs.question else ()
    return Verdict(_marked(events), Question(text, (play, back)), (*theirs.warnings, *doubts))


def _warnings(state: PuckFootball, slide: Slide) -> Iterator[str]:
    """The rulebook sets no penalty for any of these."""
    count, allowed, defence = len(slide.defenders), state.options.defenders[state.defence], state.defence.title()
    if state.options.competitive and slide.late_mm:
        yield f"{state.slider.title()} seemed to let go about {slide.late_mm:.0f} mm past the release line."
    if count and (state.declared or assumed_play(state, slide.call.reading, slide.across)) in KICKS:
        yield f"{defence} may place no defenders against a kick, and has {count}."
    elif count > allowed:
        yield f"{defence} has {count} defender{'s' * (count > 1)} on the field, and is allowed {allowed or 'none'}."
    yield from placement_warnings(slide.misplaced)


def _after(state: PuckFootball, events: Sequence[Json]) -> PuckFootball:
    """The state that events would lead to with no time passing, as far as the rules take them."""
    try:
        for event in events:
            untimed = {key: value for key, value in event.items() if key != "t"}
            step = ENGINE.adjust(state, event["set"]) if event["type"] == "adjust" else ENGINE.apply(state, untimed)
            state = step.state
    except RuleError:
        pass
    return state
