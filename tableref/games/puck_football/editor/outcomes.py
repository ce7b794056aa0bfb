"""What a target may be worth: the keypad's own list, and values as they are printed or typed."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

from calibration.boards.check import LANES_OF
from calibration.boards.models import Zone
from rules.engine import Json
from rules.puck_football.readings import FIELD_GOAL_YARDS, PUNT_YARDS
from tableref.games.keypad import flag, number, one_of
from tableref.games.puck_football.keys import MISSES, TURNOVERS, USUAL_GAINS, USUAL_PENALTIES

UNSET = "?"
NOTHING: Json = {"result": UNSET, "yards": None, "loss_of_down": False, "punt": None, "field_goal": None}
OTHER_INPUTS = (
    one_of("result", "Result", ("gain", "penalty")),
    number("yards", "Yards, below 0 for a loss", None),
    flag("loss_of_down", "A penalty also costs the down"),
)
SHORT_NAMES = {"fumble": "FUM", "interception": "INT", "miss": "0"}
WORDS = {
    "fumble": ("FUMBLE", "FUM"),
    "interception": ("INTERCEPTION", "INTERCEPT", "INT", "PICK"),
    "miss": ("INCOMPLETE", "INC", "NOGAIN"),
    "foul": ("PERSONALFOUL", "FOUL", "PF"),
    "penalty": ("PENALTY", "PEN", "FLAG", "HOLDING", "HOLD", "FALSESTART", "FALSE", "OFFSIDE", "INTERFERENCE", "PASSINTERFERENCE", "FACEMASK", "CLIPPING", "DELAYOFGAME"),
    "gain": ("", "GAIN", "YDS", "YARDS", "YD", "LOSS", "SACK", "SACKED"),
}
LETTERS = {"F": "fumble", "I": "interception", "P": "penalty", "X": "foul"}
"""The one key that stands for each word."""
PENALTY_YARDS = {"penalty": -10, "foul": -15}
NEARLY_SPELT = 0.72
VALUE = re.compile(r"([A-Z]*)([+-]?)([1-9]\d?|0)?([A-Z]*)")


@dataclass(frozen=True)
class Worth:
    label: str
    keys: Json
    """All of a zone's keys but its place."""

    @classmethod
    def of(cls, label: str, result: str, **more: object) -> "Worth":
        return cls(label, NOTHING | {"result": result, **more})

    def is_that_of(self, zone: Zone) -> bool:
        return zone.model_dump(include=set(NOTHING)) == self.keys


def worths(lane: str) -> Iterator[Worth]:
    if lane == "kick":
        for punt, field_goal in zip(PUNT_YARDS, FIELD_GOAL_YARDS, strict=True):
            yield Worth.of(f"Ring {punt}/{field_goal}", "ring", punt=punt, field_goal=field_goal)
        return
    for yards in USUAL_GAINS[lane]:
        yield Worth.of(f"+{yards}", "gain", yards=yards)
    for yards, foul in USUAL_PENALTIES[lane]:
        yield Worth.of(f"{'Personal foul' if foul else 'Penalty'} {yards}", "penalty", yards=yards, loss_of_down=foul)
    yield Worth.of(TURNOVERS[lane].title(), TURNOVERS[lane])
    yield Worth.of(MISSES[lane], "miss")


def worth_in(text: str, typed: bool = False) -> tuple[Worth, bool] | None:
    """What `+6`, `HOLD -10` or `INT` says, and whether it is spelt exactly. If `typed`, a letter may stand for a word."""
    match = VALUE.fullmatch(re.sub(r"[\s.,:!'\"_]", "", re.sub("[\u2010-\u2015\u2212\u4e00]", "-", text[:40].upper())))
    if not match or not match[0]:
        return None
    word, sign, digits = match[1] + match[4], match[2], match[3]
    kinds = {each: kind for kind, words in WORDS.items() for each in words} | (LETTERS if typed else {})
    near = [word] if word in kinds else difflib.get_close_matches(word, kinds, 1, NEARLY_SPELT)
    if not near:
        return None
    kind, exact = kinds[near[0]], word in kinds
    if kind in PENALTY_YARDS:
        yards = (int(digits) if sign == "+" else -int(digits)) if digits else PENALTY_YARDS[kind]
        label = f"{'Personal foul' if kind == 'foul' else 'Penalty'} {yards:+}"
        return Worth.of(label, "penalty", yards=yards, loss_of_down=kind == "foul"), exact and (typed or sign == "-" and bool(digits))
    if kind != "gain":
        return None if digits else (Worth.of(kind.title(), kind), exact)
    if not digits:
        return None
    yards = -int(digits) if sign == "-" or near[0] in ("LOSS", "SACK", "SACKED") else int(digits)
    return Worth.of(f"{yards:+}", "gain", yards=yards) if yards else Worth.of("No gain", "miss"), exact


def as_typed(zone: Zone) -> str:
    """What `worth_in` reads back as this zone's worth."""
    if zone.result == "penalty" and zone.yards is not None:
        return f"{'foul' if zone.loss_of_down else 'penalty'} {zone.yards:+}"
    if zone.result == "ring":
        return str(zone.punt)
    return {UNSET: "", "miss": "0"}.get(zone.result, zone.result) if zone.yards is None else f"{zone.yards:+}"


def meaning(zone: Zone) -> str:
    if zone.result == "ring":
        return f"Punt {zone.punt}, field goal {zone.field_goal}"
    words = {"gain": "Loss" if (zone.yards or 0) < 0 else "Gain", "miss": "No gain", UNSET: "No value yet"}
    return "Penalty, and loss of down" if zone.loss_of_down else words.get(zone.result, zone.result.title())


def tag(zone: Zone) -> str:
    """Short enough to be written on the target."""
    if zone.yards is not None:
        return f"{'P' if zone.result == 'penalty' else ''}{zone.yards:+}{'!' if zone.loss_of_down else ''}"
    return str(zone.punt or SHORT_NAMES.get(zone.result, zone.result))


def in_lane(zone: Zone, lane: str) -> Json:
    """A zone's keys once it lies in that lane, where its outcome may have to be chosen again."""
    return zone.model_dump() | {"lane": lane} | ({} if lane in LANES_OF.get(zone.result, ()) else NOTHING)
