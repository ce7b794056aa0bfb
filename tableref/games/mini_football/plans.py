"""Reading what the coach says of each play, from the settings and from a plays file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from common.errors import InputError
from common.shapes import Point
from common.text import decode
from vision.mini_football.coach import PlayPlan
from vision.mini_football.observations import AWAY, GOAL_LINE, HOME, PlayKind, PlayResult

SNAP_KINDS = {"carrier": None, "passer": PlayKind.PASS, "punter": PlayKind.PUNT, "kicker": PlayKind.PLACE_KICK}
"""The settings and taps that name who has the ball at the snap, and the kind of play that each means."""
KINDS = {kind.value: kind for kind in PlayKind} | {"field-goal": PlayKind.PLACE_KICK, "pat": PlayKind.PLACE_KICK}
RESULTS = {
    PlayKind.RUN: (PlayResult.FUMBLE,),
    PlayKind.PASS: (PlayResult.INCOMPLETE, PlayResult.FUMBLE, PlayResult.TOUCHBACK),
    PlayKind.KICKOFF: (PlayResult.TOUCHBACK, PlayResult.FUMBLE),
    PlayKind.ONSIDE: (),
    PlayKind.PUNT: (PlayResult.TOUCHBACK, PlayResult.BLOCKED, PlayResult.FUMBLE),
    PlayKind.PLACE_KICK: (PlayResult.GOOD, PlayResult.MISSED, PlayResult.BLOCKED),
}
LARGEST_FILE_BYTES = 1 << 20
_PIXEL = r"\(?\d{1,5}(?:\.\d+)? ?, ?\d{1,5}(?:\.\d+)?\)?"
_WORD = re.compile(
    rf"(?:to (?P<catcher>{_PIXEL})|(?P<carrier>{_PIXEL})|(?P<time>(?:\d{{1,3}}:){{1,2}}\d\d?(?:\.\d+)?)"
    r"|line (?P<line>\d{1,3})|stoppage (?P<stoppage>[1-9])|(?P<word>[a-z-]+|\?))(?:[ ,;]+|$)"
)


def opening_plan(settings: Mapping[str, Any]) -> PlayPlan | None:
    """The first play, if the settings say anything of it."""
    named = [key for key in (*SNAP_KINDS, "ball") if settings.get(key) is not None]
    if len(named) > 1:
        raise InputError(f"--{named[0]} and --{named[1]} mean different plays: give one of them")
    key = named[0] if named else ""
    plan = PlayPlan(
        kind=PlayKind.ONSIDE if key == "ball" else SNAP_KINDS.get(key),
        carrier_px=pixel(settings, key) if key in SNAP_KINDS else None,
        catcher_px=pixel(settings, "catcher"),
        ball_px=pixel(settings, "ball"),
        result=PlayResult(settings["result"]) if settings.get("result") else None,
        offence=settings.get("offence"),
        line=settings.get("line"),
    )
    return None if plan == PlayPlan() else _checked(plan, "--")


def pixel(settings: Mapping[str, Any], key: str) -> Point | None:
    if settings.get(key) is None:
        return None
    x, y = settings[key]
    return float(x), float(y)


def read_plays(path: Path) -> list[PlayPlan]:
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(raw) > LARGEST_FILE_BYTES:
        raise InputError(f"{path}: this is too large to be a plays file")
    text = decode(raw).text
    lines = (" ".join(line.partition("#")[0].lower().split()) for line in text.splitlines())
    return [_read_line(line, f"{path}, line {number}: ") for number, line in enumerate(lines, 1) if line]


def _read_line(line: str, where: str) -> PlayPlan:
    line, said = line.replace("field goal", "field-goal").replace("kick-off", "kickoff"), dict[str, Any]()
    while line:
        match = _WORD.match(line)
        key, value = _meaning(match.lastgroup, match[match.lastgroup]) if match and match.lastgroup else (None, None)
        if match is None or key is None or key in said:
            raise InputError(
                f"{where}{line.split()[0][:30]!r} is not expected here; write as in: pass 566,481 to 700,400"
            )
        said[key], line = value, line[match.end() :]
    if said.get("kind") == PlayKind.ONSIDE:
        said["ball_px"] = said.pop("carrier_px", None)
    return _checked(PlayPlan(**said), where)


def _meaning(group: str, text: str) -> tuple[str | None, Any]:
    if group in ("carrier", "catcher"):
        return f"{group}_px", tuple(map(float, text.strip("()").split(",")))
    if group == "time":
        return "at_s", sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))
    if group != "word":
        return group, int(text)
    if text in KINDS or text == "?":
        return "kind", KINDS.get(text)
    if text in (HOME, AWAY):
        return "offence", text
    return ("result", PlayResult(text)) if text in tuple(PlayResult) else (None, None)


def _checked(plan: PlayPlan, where: str) -> PlayPlan:
    if plan.line is not None and not 1 <= plan.line <= GOAL_LINE - 1:
        raise InputError(f"{where}line is a yard line from 1 to {GOAL_LINE - 1}, not {plan.line:g}")
    possible = RESULTS[plan.kind] if plan.kind else RESULTS[PlayKind.KICKOFF]
    if plan.result and plan.result not in possible:
        raise InputError(f"{where}result {plan.result} does not go with this kind of play ({plan.kind or 'run'})")
    return plan
