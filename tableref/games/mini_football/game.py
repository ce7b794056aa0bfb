"""Miniature football, as the pages see it."""

from collections.abc import Mapping
from typing import Any

from rules.mini_football import ENGINE, MiniFootball
from rules.mini_football.marking import TEAMS
from rules.mini_football.state import Phase
from tableref.games.descriptor import Clock, Game, Scoreboard, event_name, final_headline
from tableref.games.gridiron import field_marks, position_fields, sides
from tableref.games.keypad import number, one_of, team_numbers
from tableref.games.mini_football.keys import actions
from tableref.games.options import Option

COLOURS = {"home": "#4c6ef5", "away": "#f08c00"}

RULEBOOK = (
    (
        "The game",
        "Set eleven figures a side, name the carrier and switch the field on. The offence has four downs to gain "
        "ten yards. Periods are timed, or last a set number of plays.",
    ),
    (
        "A carry",
        "It ends when an opponent's base touches the carrier's, or he touches a sideline, falls or turns back. The "
        "ball goes to the last whole yard that the front of his base reached.",
    ),
    (
        "A pass",
        "What the ball hits first decides: a free, eligible receiver catches it, a free defender intercepts it, and "
        "anything else is incomplete. A passer who is touched behind the line, or drops back over 20 yards, is sacked.",
    ),
    (
        "Scoring",
        "Any part of the base on the goal line is a touchdown, 6 points, with a try from the 2 for 1 (a kick) or 2 (a "
        "play). A field goal is 3, and is 17 yards longer than the way to the goal line. Being stopped in your own "
        "end zone gives away 2.",
    ),
    (
        "Kicks",
        "A touchback comes out to the 20. A missed field goal is taken over where it was kicked, or at the 20. A "
        "blocked kick is lost 15 yards behind the line. A kickoff out of bounds is taken there, or kicked again from "
        "5 yards back.",
    ),
    (
        "Penalties",
        "Offside, the neutral zone, too many men, an illegal formation and delay each cost 5 yards, or half the "
        "distance near a goal line. When the defence commits one of the first three, the offence may play on and then "
        "choose between the play and the penalty.",
    ),
    (
        "Time",
        "A timeout stops the clock until the next snap or kick, or adds a play to a counted period. A period does "
        "not end with a try, a free play or a decision still to come.",
    ),
)


def scoreboard(game: MiniFootball) -> Scoreboard:
    facts = [] if game.on_the_clock else [("Period", period_name(game))]
    if game.counting_plays:
        facts.append(("Plays left", str(game.plays_left)))
    if game.flag is not None:
        facts.append(("Flag", game.flag.replace("-", " ").capitalize()))
    return Scoreboard(
        sides=sides(COLOURS, game.score, game.timeouts, game.possession),
        headline=_headline(game),
        facts=tuple(facts),
        clocks=(Clock(period_name(game), float(game.clock.left), game.clock.running),) if game.on_the_clock else (),
        field=field_marks(game.spot, game.to_go, rightward=game.team == TEAMS[0]),
        over=game.over,
        winner=game.winner,
    )


def period_name(game: MiniFootball) -> str:
    return "Overtime" if game.in_overtime else f"{'Q' if game.options.periods == 4 else 'H'}{game.period}"


def _headline(game: MiniFootball) -> str:
    if game.winner is not None:
        return final_headline(game.winner)
    if game.chooser is not None:
        return f"{game.chooser.title()} to choose"
    return "Toss a coin" if game.phase is Phase.TOSS else game.situation


def adjustable(game: MiniFootball) -> list[Option]:
    periods = range(1, game.options.periods + 1)
    if game.options.timed:
        time_left = number("clock", "Seconds left", game.view()["clock"])
    else:
        time_left = number("plays_left", "Plays left", game.view()["plays_left"])
    return [
        *team_numbers("score", "score", game.score),
        one_of("possession", "Possession", TEAMS, game.possession),
        *position_fields(game.spot, game.down, game.to_go),
        one_of("period", "Period", periods, None if game.in_overtime else game.period),
        time_left,
        *team_numbers("timeouts", "timeouts left", game.timeouts),
        one_of("second_half_choice", "Chooses at half time", TEAMS, game.second_half_choice),
    ]


def describe(event: Mapping[str, Any]) -> str:
    match event:
        case {"type": "play", "kind": str(kind)}:
            return f"{kind.title()}, {_ending(event)}"
        case {"type": "kickoff" | "punt"}:
            return f"{event_name(event)}, {_ending(event)}"
        case {"type": "onside", "recovered_by": str(team)}:
            return f"Onside kick, recovered by {team.title()}"
        case {"type": "field-goal" | "pat" as kick, "result": result}:
            return f"{'Extra point' if kick == 'pat' else 'Field goal'}, {result}"
        case {"type": "penalty", "foul": str(foul), "team": str(team)}:
            return f"{foul.replace('-', ' ').capitalize()}, {team.title()}{', free play' * bool(event.get('play_on'))}"
        case {"type": "choose", "choice": choice}:
            return f"Choice: {choice}"
        case {"type": "toss", "winner": str(team)} | {"type": "timeout", "team": str(team)}:
            return f"{event_name(event)}, {team.title()}"
    return event_name(event)


def _ending(carry: Mapping[str, Any]) -> str:
    """`interception at spot 62, returned`."""
    words, spot = str(carry.get("end", "unread")).replace("-", " "), carry.get("spot")
    if isinstance(spot, int | float) and words not in ("touchdown", "incomplete"):
        words += f" at spot {round(spot, 1)}"
    return f"{words}, returned" if carry.get("return") else words


GAME = Game(
    name="mini-football",
    title="Miniature football",
    engine=ENGINE,
    scoreboard=scoreboard,
    actions=actions,
    adjustable=adjustable,
    describe=describe,
    rulebook=RULEBOOK,
)
