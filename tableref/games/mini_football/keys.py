"""Miniature football's keypad."""

from collections.abc import Iterator

from rules.downs import GOAL_LINE, MIDFIELD
from rules.mini_football import ENGINE, MiniFootball
from rules.mini_football.actions import KICK_RESULTS, USUAL_ONSIDE_YARDS
from rules.mini_football.marking import CARRY_ENDS, SACKS, TEAMS
from rules.mini_football.penalties import FOULS, FREE_PLAY_FOULS
from tableref.games.descriptor import Action
from tableref.games.gridiron import timeout_keys
from tableref.games.keypad import flag, legal, number, one_of
from tableref.games.options import Option

CHOICE_LABELS = {"goal": "Choose a goal", "rekick": "Kick again"}
STOPS = tuple(end for end in CARRY_ENDS if end not in ("touchdown", "fumble"))

# Only where an input starts from: near what usually happens, so that little needs typing.
USUAL_SACK_YARDS = 7
USUAL_PASS_YARDS = 10
USUAL_PUNT_YARDS = 40
USUAL_RETURN_SPOT = 25


def actions(game: MiniFootball) -> list[Action]:
    chooser = f"{str(game.chooser).title()} chooses"
    keys = [
        *(Action(f"{team.title()} wins", "Toss", {"type": "toss", "winner": team}) for team in TEAMS),
        *(
            Action(CHOICE_LABELS.get(choice, choice.title()), chooser, {"type": "choose", "choice": choice})
            for choice in game.choices
        ),
        *_kickoffs(game),
        *_kicks("Extra point", "pat"),
        *_carries(game, "run"),
        *_passes(game),
        *_kicks("Field goal", "field-goal"),
        *_punts(game),
        *_penalties(game),
        *timeout_keys(TEAMS),
    ]
    return legal(ENGINE, game, keys)


def _spot(game: MiniFootball, label: str, ahead: int = 0) -> Option:
    spot = min(GOAL_LINE, max(1, game.series.spot + ahead))
    return number("spot", f"{label}, in yards from {game.team.title()}'s goal line", spot)


def _run_back(game: MiniFootball, spot: Option) -> tuple[Option, ...]:
    returners = game.defence.title()
    return (
        spot,
        one_of("return.end", "The return ends in", CARRY_ENDS),
        number(
            "return.spot",
            f"Returned to, in yards from {returners}'s goal line",
            max(USUAL_RETURN_SPOT, GOAL_LINE - spot.default),
        ),
        one_of("return.recovered_by", "If fumbled, recovered by", TEAMS, game.team),
    )


def _kickoffs(game: MiniFootball) -> Iterator[Action]:
    def kickoff(label: str, end: str, *inputs: Option) -> Action:
        return Action(label, "Kickoff", {"type": "kickoff", "end": end}, inputs)

    landed = _spot(game, "Landed", GOAL_LINE)
    yield kickoff("Returned", "landed", *_run_back(game, landed))
    yield kickoff("Touchback", "touchback")
    yield kickoff("Not returned", "landed", landed)
    yield kickoff("Out of bounds", "out-of-bounds", _spot(game, "Went out", MIDFIELD))
    recovery = (one_of("recovered_by", "Recovered by", TEAMS, game.defence), _spot(game, "At", USUAL_ONSIDE_YARDS))
    yield Action("Onside kick", "Kickoff", {"type": "onside"}, recovery)


def _play(label: str, kind: str, end: str, *inputs: Option) -> Action:
    return Action(label, kind.title(), {"type": "play", "kind": kind, "end": end}, inputs)


def _carries(game: MiniFootball, kind: str) -> Iterator[Action]:
    stopped = (_spot(game, "Stopped"), one_of("end", "By", STOPS))
    yield _play("Stopped" if kind == "run" else "Complete", kind, "tackle", *stopped)
    yield _play("Touchdown", kind, "touchdown")
    fumbled = _spot(game, "Recovered")
    yield _play("Fumble", kind, "fumble", fumbled, one_of("recovered_by", "By", TEAMS, game.defence))
    pitch_out = flag("pitch_out", "It was a dropped pitch-out", default=not game.options.fumble_returns)
    yield _play("Fumble returned", kind, "fumble", *_run_back(game, fumbled), pitch_out)


def _passes(game: MiniFootball) -> Iterator[Action]:
    yield _play("Incomplete", "pass", "incomplete")
    yield from _carries(game, "pass")
    yield _play("Sack", "pass", "sack", _spot(game, "Sacked", -USUAL_SACK_YARDS), one_of("end", "Kind", SACKS))
    caught = _spot(game, "Intercepted", USUAL_PASS_YARDS)
    yield _play("Interception", "pass", "interception", caught)
    yield _play("Interception returned", "pass", "interception", *_run_back(game, caught))


def _kicks(group: str, kind: str) -> list[Action]:
    return [Action(result.title(), group, {"type": kind, "result": result}) for result in KICK_RESULTS]


def _punts(game: MiniFootball) -> Iterator[Action]:
    def punt(label: str, end: str, *inputs: Option) -> Action:
        return Action(label, "Punt", {"type": "punt", "end": end}, inputs)

    landed = _spot(game, "Landed", USUAL_PUNT_YARDS)
    yield punt("Returned", "landed", *_run_back(game, landed))
    yield punt("Not returned", "landed", landed)
    yield punt("Out of bounds", "out-of-bounds", _spot(game, "Went out", USUAL_PUNT_YARDS))
    yield punt("Touchback", "touchback")
    yield punt("Blocked", "blocked")


def _penalties(game: MiniFootball) -> Iterator[Action]:
    for team in TEAMS:
        yield Action(
            f"On {team.title()}", "Penalty", {"type": "penalty", "team": team}, (one_of("foul", "Foul", FOULS),)
        )
    free_play = {"type": "penalty", "team": game.defence, "play_on": True}
    yield Action("Free play", "Penalty", free_play, (one_of("foul", "The defence's foul", FREE_PLAY_FOULS),))
