"""The statistics that both football games share: snaps, the drives that they make, and the drive chart."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby
from typing import Any

from rules.downs import END_ZONE_YARDS, GOAL_LINE, MIDFIELD, YARDS_TO_GAIN, Series
from tableref.games.figures import GRASS, INK, PAPER, Area, Dot, Drawing, Part, Stroke, Words, box
from tableref.games.records import Record, Stat

ROW_YARDS = 3.6
CAPTION_YARDS = 38
TEXT_YARDS = 1.8

STATS = (
    Stat("first_downs", "First downs"),
    Stat("yards", "Total yards"),
    Stat("yards_a_play", "Yards a play", ("yards", "plays")),
    Stat("runs", "Runs"),
    Stat("run_yards", "Running yards"),
    Stat("passes", "Pass plays"),
    Stat("pass_yards", "Passing yards"),
    Stat("touchdowns", "Touchdown drives"),
    Stat("field_goals", "Field goals"),
    Stat("field_goal_tries", "Field goals tried"),
    Stat("punts", "Punts"),
    Stat("turnovers", "Turnovers"),
    Stat("penalties", "Penalties"),
)


class DriveEnding(StrEnum):
    TOUCHDOWN = "Touchdown"
    FIELD_GOAL = "Field goal"
    MISSED_FIELD_GOAL = "Missed field goal"
    PUNT = "Punt"
    FUMBLE = "Fumble"
    INTERCEPTION = "Interception"
    DOWNS = "Downs"
    SAFETY = "Safety"


@dataclass(frozen=True)
class Snap:
    """One scrimmage down."""

    team: str
    series: Series
    kind: str
    """`run`, `pass`, `penalty` or `kick`."""
    reached: int
    text: str
    turnover_or_kick: DriveEnding | None = None
    uses_down: bool = True
    half: int = 1

    @property
    def yards(self) -> int:
        return self.reached - self.series.spot

    @property
    def ending(self) -> DriveEnding | None:
        """How it ended the drive, if it did."""
        if self.turnover_or_kick:
            return self.turnover_or_kick
        if self.reached in (0, GOAL_LINE):
            return DriveEnding.TOUCHDOWN if self.reached else DriveEnding.SAFETY
        return DriveEnding.DOWNS if self.series.moved_to(self.reached, uses_down=self.uses_down).out_of_downs else None


def count_snaps(snaps: Iterable[Snap], team: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for snap in (snap for snap in snaps if snap.team == team):
        if snap.kind in ("run", "pass"):
            counts.update({"plays": 1, "runs" if snap.kind == "run" else "passes": 1})
            counts.update({"yards": snap.yards, f"{snap.kind}_yards": snap.yards})
        counts["first_downs"] += snap.ending is None and snap.reached >= snap.series.line_to_gain
        counts["touchdowns"] += snap.ending is DriveEnding.TOUCHDOWN
        counts["field_goals"] += snap.ending is DriveEnding.FIELD_GOAL
        counts["field_goal_tries"] += snap.ending in (DriveEnding.FIELD_GOAL, DriveEnding.MISSED_FIELD_GOAL)
        counts["punts"] += snap.ending is DriveEnding.PUNT
        counts["turnovers"] += snap.ending in (DriveEnding.FUMBLE, DriveEnding.INTERCEPTION)
    return counts


def drives(snaps: Iterable[Snap]) -> Iterator[list[Snap]]:
    for _, possession in groupby(snaps, key=lambda snap: (snap.team, snap.half)):
        drive: list[Snap] = []
        for snap in possession:
            drive.append(snap)
            if snap.ending:
                yield drive
                drive = []
        if drive:
            yield drive


def drive_chart(record: Record[Any], snaps: Iterable[Snap]) -> list[Drawing]:
    rows = list(drives(snaps))
    if not rows:
        return []
    bottom = (len(rows) + 1) * ROW_YARDS
    parts = [*field(0, bottom), *yard_numbers(-TEXT_YARDS, TEXT_YARDS)]
    for number, drive in enumerate(rows, 1):
        parts += _drive(record, drive, number * ROW_YARDS)
    corners = (-END_ZONE_YARDS, -2 * TEXT_YARDS), (GOAL_LINE + END_ZONE_YARDS + CAPTION_YARDS, bottom)
    key = tuple(
        (f"{side.label} {arrow}", side.colour) for side, arrow in zip(record.sides, "\u2192\u2190", strict=True)
    )
    note = "One row a drive, from the ring. Each dot is where a play left the ball."
    return [Drawing("Drive chart", corners, tuple(parts), note, key, wide=True)]


def field(top: float, bottom: float) -> Iterator[Part]:
    yield Area(box(-END_ZONE_YARDS, top, GOAL_LINE + END_ZONE_YARDS, bottom), "#cfe5cd")
    yield Area(box(0, top, GOAL_LINE, bottom), GRASS)
    for yard in range(0, GOAL_LINE + 1, YARDS_TO_GAIN):
        yield Stroke(((yard, top), (yard, bottom)), PAPER, 1.5)


def yard_numbers(y: float, size: float) -> Iterator[Words]:
    for yard in range(0, GOAL_LINE + 1, YARDS_TO_GAIN):
        yield Words((yard, y), str(MIDFIELD - abs(MIDFIELD - yard) or "G"), size)


def _drive(record: Record[Any], drive: Sequence[Snap], y: float) -> Iterator[Part]:
    side = record.side(drive[0].team)

    def at(spot: int) -> tuple[float, float]:
        return spot if side == record.sides[0] else GOAL_LINE - spot, y

    start, end = drive[0].series.spot, drive[-1].reached
    yield Stroke((at(start), *(at(snap.reached) for snap in drive)), side.colour, 4)
    for snap in drive:
        yield Dot(at(snap.reached), 0.65, side.colour, tip=snap.text)
    yield Dot(at(start), 0.8, PAPER, side.colour)
    plays, left = sum(snap.kind != "penalty" for snap in drive), GOAL_LINE + END_ZONE_YARDS + TEXT_YARDS
    scored = drive[-1].ending in (DriveEnding.TOUCHDOWN, DriveEnding.FIELD_GOAL)
    yield Words((left, y), drive[-1].ending or "Unfinished", TEXT_YARDS, side.colour if scored else INK, "start")
    summary = f"{plays} play{'s' * (plays != 1)}, {end - start} yd"
    yield Words((GOAL_LINE + END_ZONE_YARDS + CAPTION_YARDS, y), summary, TEXT_YARDS, anchor="end")
