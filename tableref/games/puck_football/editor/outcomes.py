"""What a target may be worth: the keypad's own list, and values as they are printed or typed."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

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
GAIN_WORDS, LOSS_WORDS = ("", "GAIN", "YD", "YDS", "YARDS"), ("LOSS", "SACK", "SACKED")
RESULT_WORDS = {
    **dict.fromkeys(("FUMBLE", "FUM", "F"), "fumble"),
    **dict.fromkeys(("INTERCEPTION", "INTERCEPT", "INT", "PICK", "I"), "interception"),
    **dict.fromkeys(("INCOMPLETE", "INC", "NOGAIN"), "miss"),
}
FOUL_WORDS = ("PERSONALFOUL", "FOUL", "PF", "X")
"""These also cost the down."""
PENALTY_WORDS = {
    **dict.fromkeys(("FALSESTART", "FALSE", "OFFSIDE", "DELAYOFGAME"), -5),
    **dict.fromkeys(("HOLDING", "HOLD", "INTERFERENCE", "PASSINTERFERENCE", "PENALTY", "PEN", "FLAG", "P"), -10),
    **dict.fromkeys(("FACEMASK", "CLIPPING", *FOUL_WORDS), -15),
}
"""With the yards that each usually costs. Single letters are for typing."""
NEARLY_SPELT = 0.6
VALUE = re.compile(r"([A-Z]*)([+-]?)(\d{0,2})([A-Z]*)")


@dataclass(frozen=True)
class Worth:
    label: str = field(compare=False)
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


def typed_worth(text: str) -> Worth | None:
    """What `+6`, `HOLD -10` or `i` says."""
    if not (match := VALUE.fullmatch(_plain(text))):
        return None
    word, sign, digits = match[1] + match[4], match[2], match[3]
    if word in PENALTY_WORDS:
        yards, foul = int((sign or "-") + digits) if digits else PENALTY_WORDS[word], word in FOUL_WORDS
        return Worth.of("", "penalty", yards=yards, loss_of_down=foul)
    if word in RESULT_WORDS and not digits:
        return Worth.of("", RESULT_WORDS[word])
    if digits and word in GAIN_WORDS + LOSS_WORDS:
        yards = int(("-" if word in LOSS_WORDS else sign) + digits)
        return Worth.of("", "gain", yards=yards) if yards else Worth.of("", "miss")
    return None


def printed_worth(text: str) -> tuple[Worth | None, bool]:
    """The likeliest meaning of what was read on a target, and whether it says just that."""
    word = re.sub("[^A-Z]", "", text.upper())
    worth = typed_worth(text) if len(word) != 1 else None
    if worth and (word not in PENALTY_WORDS or re.search("[+-](5|10|15|20)$", _plain(text))):
        return worth, True
    known = [each for each in (*RESULT_WORDS, *PENALTY_WORDS) if len(each) > 2]
    near = difflib.get_close_matches(word, known, 1, NEARLY_SPELT)
    return typed_worth(near[0]) if near else None, False


def _plain(text: str) -> str:
    """A reader gives a minus as any kind of dash, or as the Chinese numeral one."""
    return re.sub(r"[\s.,:!'\"_]", "", re.sub("[\u2010-\u2015\u2212\u4e00]", "-", text[:40].upper()))


def as_typed(zone: Zone) -> str:
    """What `typed_worth` reads back as this zone's worth."""
    if zone.result == "penalty" and zone.yards is not None:
        return f"{'foul' if zone.loss_of_down else 'pen'} {zone.yards:+}"
    if zone.result == "ring":
        return str(zone.punt)
    return (
        {UNSET: "", "miss": "0", "interception": "int"}.get(zone.result, zone.result)
        if zone.yards is None
        else f"{zone.yards:+}"
    )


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
