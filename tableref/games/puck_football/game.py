"""Puck football, as the pages see it."""

from collections.abc import Mapping
from typing import Any

from rules.downs import gain_in_words, yard_line, yards_in_words
from rules.puck_football import ENGINE, PuckFootball
from rules.puck_football.state import TEAMS, Phase
from tableref.games.descriptor import Clock, Game, Scoreboard, event_name, final_headline
from tableref.games.gridiron import field_marks, position_fields, sides
from tableref.games.keypad import number, one_of, team_numbers
from tableref.games.options import Option
from tableref.games.puck_football.keys import PLAY_LABELS, actions

COLOURS = {"red": "#e5484d", "blue": "#3e7bfa"}

RULEBOOK = (
    (
        "The game",
        "Slide the puck at the targets at the far end. The one under the middle of its cross hair is the play. "
        "You have four downs to gain ten yards, and whoever leads when the clock runs out wins.",
    ),
    (
        "Runs and passes",
        "Stopping short of the targets loses 2 yards on a run and 6 on a pass. The trough, the kicking rings and "
        "bare board gain nothing. A fumble or interception gives the ball away at the line of scrimmage.",
    ),
    (
        "Scoring",
        "Reach the goal line, or hang the cross hair over the far edge in the run or pass lane, for 6 points. Then "
        "try for 1 (any ring) or 2 (the 6-yard run or the 8-yard pass). Being driven back to your own goal line "
        "gives away 2, and you punt from your 20.",
    ),
    (
        "Kicks",
        "Say so before you kick. A punt goes as far as its ring says, or 30 yards outside the rings. A field goal, "
        "worth 3, may be tried from the far 45 on: it is 10 yards longer than the way to the goal line, and needs "
        "a ring that carries that far.",
    ),
    (
        "Penalties",
        "A penalty moves the ball and the down is played again; a personal foul costs the down too. Near a goal "
        "line the ball goes half the distance. The defence may decline, and the down then counts for no gain.",
    ),
    (
        "Casual and competitive",
        "A casual game has a running clock and gives line calls to the slider. A competitive game gives them to the "
        "defence, stops the clock when the ball changes hands, and costs 5 yards for taking over 15 seconds between "
        "slides. Each team has three timeouts.",
    ),
    ("Overtime", "With the score level, Red slides first and the teams alternate until one hangs a run or a pass."),
)


def scoreboard(game: PuckFootball) -> Scoreboard:
    shown = game.view()
    clocks = [Clock("Game", shown["clock"], shown["clock_running"])]
    if game.play_clock is not None:
        clocks.append(Clock("Play", shown["play_clock"], not game.paused and not game.delays_due))
    facts = [("Declared", PLAY_LABELS[game.declared])] if game.declared else []
    if game.delays_due:
        facts.append(("Play clock", "Run out"))
    return Scoreboard(
        sides=sides(COLOURS, game.score, game.timeouts, game.possession),
        headline=_headline(game),
        facts=tuple(facts),
        clocks=() if game.phase is Phase.OVERTIME else tuple(clocks),
        field=field_marks(game.spot, game.to_go, rightward=game.slider == TEAMS[0]),
        over=game.over,
        winner=game.winner,
    )


def _headline(game: PuckFootball) -> str:
    if game.winner is not None:
        return final_headline(game.winner)
    if game.paused:
        return "Paused"
    match game.phase:
        case Phase.TRY:
            return f"{game.slider.title()} tries for one point or two"
        case Phase.FREE_KICK:
            return f"Free kick from {yard_line(game.series.spot, game.slider, game.defence)}"
        case Phase.OVERTIME:
            return f"Overtime: {game.slider.title()} slides for a hanger"
    return game.situation


def adjustable(game: PuckFootball) -> list[Option]:
    return [
        *team_numbers("score", "score", game.score),
        one_of("possession", "Possession", TEAMS, game.slider),
        *position_fields(game.spot, game.down, game.to_go),
        number("clock", "Seconds left", game.view()["clock"]),
        *team_numbers("timeouts", "timeouts left", game.timeouts),
    ]


def describe(event: Mapping[str, Any]) -> str:
    match event:
        case {"type": "slide", "alternative": dict(alternative)}:
            return f"{describe_reading(event)} (or {describe_reading(alternative).lower()})"
        case {"type": "slide"}:
            return describe_reading(event)
        case {"type": "declare", "play": str(play)}:
            return f"{PLAY_LABELS.get(play, play)} declared"
        case {"type": "timeout", "team": str(team)}:
            return f"Timeout, {team.title()}"
        case {"type": "decline"}:
            return "Penalty declined"
    return event_name(event)


def describe_reading(reading: Mapping[str, Any]) -> str:
    lane = str(reading.get("lane", "slide")).title()
    match reading:
        case {"result": "gain", "yards": int(yards)}:
            return f"{lane}, {yards_in_words(yards) if yards > 0 else gain_in_words(yards)}"
        case {"result": "penalty", "yards": int(yards)}:
            return f"{'Personal foul' if reading.get('loss_of_down') else 'Penalty'}, {yards_in_words(yards)}"
        case {"result": "ring", "punt": punt, "field_goal": field_goal}:
            return f"Ring: punt {punt}, field goal {field_goal}"
        case {"result": "miss"}:
            return f"{lane}, no target"
    return f"{lane}, {reading.get('result', 'unread')}"


GAME = Game(
    name="puck-football",
    title="Puck football",
    engine=ENGINE,
    scoreboard=scoreboard,
    actions=actions,
    adjustable=adjustable,
    describe=describe,
    rulebook=RULEBOOK,
    pause=({"type": "pause"}, {"type": "resume"}),
)
