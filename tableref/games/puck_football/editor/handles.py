"""Adjusting a circle or polygon by hand."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from common.errors import InputError
from common.shapes import Circle, Ink, Point
from tableref.games.editor import Changes, Edit, EditKey, Grip
from vision.teaching.outlines import snapped
from vision.teaching.regions import Figure, area_of, carried, circle, polygon
from vision.teaching.surface import Surface

Put = Callable[[Figure], Changes]


def inked(figure: Figure, ink: Ink) -> Figure:
    return replace(figure, ink=ink)


def grips(figure: Figure, put: Put) -> list[Grip]:
    """The middle moves the whole; the others are a circle's rim or a polygon's corners."""
    x, y = middle = _middle(figure)
    whole = Grip(middle, lambda to: put(carried(figure, lambda px, py: (px + to[0] - x, py + to[1] - y))))
    if isinstance(figure, Circle):
        return [whole, Grip((x + figure.radius, y), lambda to: put(circle(middle, max(math.dist(to, middle), 1))))]
    corners = figure.points

    def moved(index: int, to: Point) -> Changes:
        return put(polygon([*corners[:index], to, *corners[index + 1 :]]))

    return [whole, *(Grip(corner, partial(moved, index)) for index, corner in enumerate(corners))]


def reshapings(surface: Surface, figure: Figure, put: Put) -> Iterator[EditKey]:
    def choice(label: str, reshaped: Callable[[], Figure]) -> EditKey:
        return EditKey(label, "Outline", lambda _: Edit(put(reshaped())))

    def snap(_: Mapping[str, Any]) -> Edit:
        if (painted := snapped(surface, figure)) is None:
            raise InputError("No painted outline runs all round it. Drag it nearer, or leave it as it is.")
        return Edit(put(painted))

    yield EditKey("Snap to the paint", "Outline", snap)
    if isinstance(figure, Circle):
        yield choice(
            "Make it square",
            lambda: polygon(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * figure.radius + figure.centre),
        )
        return
    corners = np.array(figure.points)
    sides = np.roll(corners, -1, 0) - corners
    longest, shortest = (int(pick(np.linalg.norm(sides, axis=1))) for pick in (np.argmax, np.argmin))
    yield choice("Make it round", lambda: circle(_middle(figure), max(math.sqrt(area_of(figure).area / math.pi), 1)))
    yield choice(
        "Add a corner", lambda: polygon(np.insert(corners, longest + 1, corners[longest] + sides[longest] / 2, 0))
    )
    if len(corners) > 3:
        yield choice("Drop a corner", lambda: polygon(np.delete(corners, shortest, 0)))


def _middle(figure: Figure) -> Point:
    x, y = figure.centre if isinstance(figure, Circle) else np.mean(figure.points, 0).tolist()
    return x, y
