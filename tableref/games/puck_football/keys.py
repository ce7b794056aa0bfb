"""Puck football's keypad."""

from collections.abc import Iterator

from rules.puck_football import ENGINE, PuckFootball
from rules.puck_football.readings import FIELD_GOAL_YARDS, PUNT_YARDS, Lane
from rules.puck_football.state import TEAMS, Declaration
from tableref.games.descriptor import Action
from tableref.games.gridiron import timeout_keys
from tableref.games.keypad import flag, legal, number, one_of
from tableref.games.options import Option

PLAY_LABELS: dict[str, str] = {
    Declaration.RUN: "Run",
    Declaration.PASS: "Pass",
    Declaration.PUNT: "Punt",
    Declaration.FIELD_GOAL: "Field goal",
    Declaration.PAT: "Extra point",
    Declaration.TWO_POINT: "Two-point try",
}
KICKS = (Declaration.PUNT, Declaration.FIELD_GOAL, Declaration.PAT)

# The targets of the built-in board. Any other board's are entered under "Other".
USUAL_GAINS = {"run": (1, 2, 3, 4, 6, 12), "pass": (4, 5, 8, 10, 12, 15, 20)}
USUAL_PENALTIES = {"run": ((-5, False), (-10, False)), "pass": ((-10, False), (-15, True))}
TURNOVERS = {"run": "fumble", "pass": "interception"}
MISSES = {"run": "No gain", "pass": "Incomplete"}
SHORTS = {"run": "Stopped short", "pass": "Sacked"}


def actions(game: PuckFootball) -> list[Action]:
    targets = [*_targets("run"), *_targets("pass")]
    keys = [
        *(Action(label, "Declare", {"type": "declare", "play": str(play)}) for play, label in PLAY_LABELS.items()),
        Action("Decline the penalty", "Declare", {"type": "decline"}),
        *([*_rings(game.declared), *targets] if game.declared in KICKS else [*targets, *_rings(game.declared)]),
        _on_the_line(),
        *timeout_keys(TEAMS),
        Action("Delay of game", "Clock", {"type": "delay-of-game"}),
        Action("Pause", "Clock", {"type": "pause"}),
        Action("Resume", "Clock", {"type": "resume"}),
    ]
    return legal(ENGINE, game, keys)


def _slide(label: str, lane: str, result: str, *inputs: Option, **more: int) -> Action:
    return Action(label, lane.title(), {"type": "slide", "lane": lane, "result": result, **more}, inputs)


def _targets(lane: str) -> Iterator[Action]:
    for yards in USUAL_GAINS[lane]:
        yield _slide(f"+{yards}", lane, "gain", yards=yards)
    yield _slide("Hanger", lane, "hanger")
    yield _slide(MISSES[lane], lane, "miss")
    yield _slide(SHORTS[lane], lane, "short")
    yield _slide(TURNOVERS[lane].title(), lane, TURNOVERS[lane])
    for yards, foul in USUAL_PENALTIES[lane]:
        label = f"{'Personal foul' if foul else 'Penalty'} {yards}"
        yield _slide(label, lane, "penalty", yards=yards, loss_of_down=foul)
    yield Action("Other target", lane.title(), {"type": "slide", "lane": lane}, _target_inputs("", ""))


def _rings(declared: Declaration | None) -> Iterator[Action]:
    for punt, field_goal in zip(PUNT_YARDS, FIELD_GOAL_YARDS, strict=True):
        labels = {
            Declaration.PUNT: f"Punt {punt}",
            Declaration.FIELD_GOAL: f"Ring {field_goal}",
            None: f"Ring {punt}/{field_goal}",
        }
        yield _slide(labels.get(declared, labels[None]), "kick", "ring", punt=punt, field_goal=field_goal)
    yield _slide("Outside the rings", "kick", "miss")


def _target_inputs(prefix: str, label: str) -> tuple[Option, ...]:
    results = ("gain", "penalty", "fumble", "interception", "short", "miss", "hanger")
    return (
        one_of(f"{prefix}result", f"{label}Result", results),
        number(f"{prefix}yards", f"{label}Yards, below 0 for a loss", 0),
        flag(f"{prefix}loss_of_down", f"{label}A penalty also costs the down"),
    )


def _on_the_line() -> Action:
    lanes = (Lane.RUN.value, Lane.PASS.value)
    inputs = (
        one_of("lane", "Lane", lanes),
        *_target_inputs("", ""),
        one_of("alternative.lane", "Or: Lane", lanes),
        *_target_inputs("alternative.", "Or: "),
    )
    return Action("Between two targets", "Close call", {"type": "slide"}, inputs)
