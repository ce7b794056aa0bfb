"""Correcting a table's targets: outlining one at a tap, giving it a value, and copying one end's to the other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.boards.models import End, PuckFootballBoard, Zone
from common.errors import InputError
from common.shapes import Circle, Ink, Label, Point
from rules.engine import Json
from tableref.games.editor import BoardPart, Card, Changes, Edit, EditKey, Hint, Sheet
from tableref.games.puck_football.editor import handles
from tableref.games.puck_football.editor.ends import lanes_in_order
from tableref.games.puck_football.editor.outcomes import (
    NOTHING,
    OTHER_INPUTS,
    UNSET,
    Worth,
    as_typed,
    in_lane,
    meaning,
    tag,
    typed_worth,
    worths,
)
from vision.puck_football.targets import lane_at, nearer_end, outward
from vision.teaching.lettering import can_read
from vision.teaching.lines import ruled_lines
from vision.teaching.outlines import outline_at, snapped
from vision.teaching.regions import Figure, area_of, carried, circle, polygon
from vision.teaching.surface import Surface

BY_HAND_MM = 25.0
"""The radius of a target that is put down where no paint shows."""
NESTED_SHARE = 0.85
"""A ring within a ring has at most this much of its area."""
ACROSS_SHARE = 0.8
COPY_SLACK_MM = 4.0
"""No two ends are painted quite alike. Further off than this, the paint is something else."""
LABEL_INSET_MM = 3.0
HELP = "Each target should be outlined. Tap a missing one to add it, or an outline to move or remove it."
CARD_HELP = (
    "Type a value and press Enter: 6, -2, f (fumble), i (interception), p10 (penalty), x15 (personal foul), "
    "n (no target)."
)
NO_TARGET = "n"
NO_READER = " To have the values read for you, install tableref's extra: pip install 'tableref[ocr]'."


@dataclass(frozen=True)
class TargetSheet:
    board: PuckFootballBoard
    surface: Surface
    hints: Mapping[str, Hint]

    def sheet(self) -> Sheet:
        parts = [self._part(zone, figure) for zone in self.board.zones if (figure := _figure(zone))]
        card_help = CARD_HELP + NO_READER * (not can_read())
        return Sheet("Targets", "Are these the targets?", HELP, parts, list(self._copies()), self._tapped, card_help)

    def _tapped(self, at: Point) -> Edit:
        end = nearer_end(self.board, at[0])
        under = [zone for zone in self.board.zones if _area(zone).contains(shapely.Point(at))][-1:]
        if under and under[0].lane != "kick":
            return Edit({}, select=under[0].id)
        if not under and ((at[0] - end.goal) * outward(end) < 0 or not end.lanes):
            raise InputError("Targets lie behind a goal line. Tap inside one, or go back and move the line.")
        lane = lane_at(end, at[1])
        figure = outline_at(self.surface, at)
        if under and not (figure and area_of(figure).area < NESTED_SHARE * _area(under[0]).area):
            return Edit({}, select=under[0].id)
        figure = self._band(end, lane, at, figure)
        note = "" if figure else "No painted outline shows here, so drag this one into shape, or remove it."
        name = next(self._free_ids(end.name, lane))
        keys = {"id": name, "end": end.name, "lane": lane, **NOTHING, **zone_place(figure or circle(at, BY_HAND_MM))}
        return Edit(_stacked([*map(Zone.model_dump, self.board.zones), keys]), note, name, {name: Hint()})

    def _band(self, end: End, lane: str, at: Point, found: Figure | None) -> Figure | None:
        """What was found or, on an end that is ruled right across like a shuffleboard's, the lane between two lines."""
        top, bottom = next(span for name, span in end.lanes.items() if name == lane)
        low, high = sorted((end.goal, end.edge))
        ruled = [line for line in ruled_lines(self.surface) if low + BY_HAND_MM < line.middle < high - BY_HAND_MM]
        if not ruled or (found and np.ptp(area_of(found).bounds[1::2]) < ACROSS_SHARE * self.board.size[1]):
            return found
        left = max([low, *(line.middle for line in ruled if line.middle < at[0])])
        right = min([high, *(line.middle for line in ruled if line.middle >= at[0])])
        return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])

    def _free_ids(self, end: str, lane: str) -> Iterator[str]:
        taken = {zone.id for zone in self.board.zones}
        return (name for number in count(1) if (name := f"{end}-{lane}-{number}") not in taken)

    def _part(self, zone: Zone, figure: Figure) -> BoardPart:
        def put(moved: Figure) -> Changes:
            end = nearer_end(self.board, (middle := area_of(moved).centroid).x)
            lane = lane_at(end, middle.y) if end.lanes else zone.lane
            return self._with(zone, in_lane(zone, lane) | {"end": end.name} | zone_place(moved))

        hint = self.hints.get(zone.id, Hint())
        ink = Ink.DOUBT if zone.result == UNSET or hint.doubt else Ink.LINE
        shapes = [handles.inked(figure, ink), Label(_label_place(figure), tag(zone), ink)]
        choices = [
            *(
                EditKey(it.label, "Worth", partial(self._set, zone, it), it.is_that_of(zone))
                for it in worths(zone.lane)
            ),
            *(
                []
                if zone.lane == "kick"
                else [EditKey("Other…", "Worth", partial(self._other, zone), inputs=OTHER_INPUTS)]
            ),
            *handles.reshapings(self.surface, figure, put),
            EditKey("Remove", "Outline", lambda _: Edit(self._with(zone, None))),
        ]
        label = f"{zone.end.title()} {zone.lane} target"
        follows = any(twin.id < zone.id for twin in self._twins(zone))
        card = Card(area_of(figure).bounds, hint, as_typed(zone), meaning(zone), partial(self._typed, zone))
        return BoardPart(
            zone.id, label, shapes, handles.grips(figure, put), (), choices, card=None if follows else card
        )

    def _twins(self, zone: Zone) -> list[Zone]:
        """The one at the other end that looks the same and is worth the same, if there is one."""
        key, worth = self.hints.get(zone.id, Hint()).twin, Worth("", zone.model_dump(include=set(NOTHING)))
        return [each for each in self.board.zones if each.id == key and worth.is_that_of(each)]

    def _typed(self, zone: Zone, text: str) -> Edit:
        if text.strip().lower() == NO_TARGET:
            gone = (zone, *self._twins(zone))
            return Edit({"zones": [each.model_dump() for each in self.board.zones if each not in gone]})
        if zone.lane == "kick":
            known = {str(worth.keys["punt"]): worth for worth in worths("kick")}
            if (worth := known.get(text.strip())) is None:
                raise InputError(f"A ring is worth {' or '.join(known)}: type the length of its punt.")
            return self._set(zone, worth, {})
        if (worth := typed_worth(text)) is None:
            raise InputError(f"{text[:40]!r} is no value. {CARD_HELP}")
        return self._set(zone, worth, {})

    def _with(self, zone: Zone, keys: Json | None) -> Changes:
        zones = [keys if each is zone else each.model_dump() for each in self.board.zones]
        return {"zones": list(filter(None, zones))}

    def _set(self, zone: Zone, worth: Worth, _: Mapping[str, Any]) -> Edit:
        both = {each.id for each in (zone, *self._twins(zone))}
        zones = [each.model_dump() | (worth.keys if each.id in both else {}) for each in self.board.zones]
        return Edit({"zones": zones}, hints={key: replace(self.hints.get(key, Hint()), doubt="") for key in both})

    def _other(self, zone: Zone, values: Mapping[str, Any]) -> Edit:
        yards, penalty = values.get("yards"), values.get("result") == "penalty"
        if not isinstance(yards, int):
            raise InputError("Yards: type a whole number")
        costly = penalty and bool(values.get("loss_of_down"))
        return self._set(zone, Worth.of("", "penalty" if penalty else "gain", yards=yards, loss_of_down=costly), {})

    def _copies(self) -> Iterator[EditKey]:
        for source, other in (self.board.ends, self.board.ends[::-1]):
            if any(zone.end == source.name for zone in self.board.zones):
                group = f"Copy {source.name} to {other.name}"
                yield EditKey(f"Turned round to {other.name}", group, partial(self._copied, source, other, True))
                yield EditKey(f"Mirrored to {other.name}", group, partial(self._copied, source, other, False))

    def _copied(self, source: End, other: End, turned: bool, _: Mapping[str, Any]) -> Edit:
        """The other end's lanes keep their lines, and take the names that go with the copy."""
        long, wide = self.board.size
        zones = [zone.model_dump() for zone in self.board.zones if zone.end == source.name]
        ids, unpainted = {lane: self._free_ids(other.name, lane) for lane in ("run", "kick", "pass")}, 0
        for zone in self.board.zones:
            if zone.end == source.name and (figure := _figure(zone)):
                copy = carried(figure, lambda x, y: (long - x, wide - y if turned else y))
                painted = snapped(self.surface, copy)
                if painted is None or area_of(painted).hausdorff_distance(area_of(copy)) > COPY_SLACK_MM:
                    painted, unpainted = copy, unpainted + 1
                zones.append(zone.model_dump() | {"id": next(ids[zone.lane]), "end": other.name} | zone_place(painted))
        changes: Changes = {"zones": zones}
        if len(source.lanes) == len(other.lanes):
            names = lanes_in_order(source)[:: -1 if turned else 1]
            changes[f"ends.{self.board.ends.index(other)}.lanes"] = dict(
                zip(names, sorted(other.lanes.values()), strict=True)
            )
        doubt = f"{unpainted} of the copies lie on no painted outline. Drag them, or undo and copy the other way."
        note = doubt if unpainted else "Copied. Check that each target's worth matches its paint."
        return Edit(changes, note, hints={zone["id"]: Hint() for zone in zones})


def _figure(zone: Zone) -> Figure | None:
    if zone.circle:
        return circle(zone.circle[:2], max(zone.circle[2], 1))
    return polygon(zone.polygon) if zone.polygon else None


def _label_place(figure: Figure) -> Point:
    """By the top of the outline, so that what is painted on the target still shows beside it."""
    area = area_of(figure)
    return area.centroid.x, area.bounds[1] + LABEL_INSET_MM


def _area(zone: Zone) -> BaseGeometry:
    return area_of(figure) if (figure := _figure(zone)) else shapely.Polygon()


def zone_place(figure: Figure) -> Json:
    if isinstance(figure, Circle):
        return {"circle": (*figure.centre, figure.radius), "polygon": None}
    return {"circle": None, "polygon": figure.points}


def _stacked(zones: list[Json]) -> Changes:
    """With the last, which is new, beneath any smaller zone that it covers."""
    *old, new = zones
    area = _area(Zone.model_validate(new))
    covered = (index for index, keys in enumerate(old) if area.contains(_area(Zone.model_validate(keys))))
    old.insert(next(covered, len(old)), new)
    return {"zones": old}
