"""Telling the circles printed on a board from the discs that lie on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from calibration.boards.models import PuckPoolBoard
from calibration.camera.model import Camera
from calibration.locate.carrom.picture import Picture
from common.arrays import Flags, Floats, Image
from vision.puckpool.discs.candidates import FACE, LOOK_REACHES, Candidate, measure, tone_gap
from vision.puckpool.discs.light import Light, relit, tint
from vision.puckpool.discs.rims import Level
from vision.puckpool.discs.spokes import read_spokes

FLAT = Level(0.0)
FAR_MM = 1e5
PRINTED_QUALITY = 0.4
ON_PRINT_MM = 2.0
"""How near a circle must be to one in the board's picture to be that one."""
OTHER_INK = 0.3
"""Tones. A board's picture may be a design, so its colours are only a rough guide."""
SAME_HUE_DEGREES, FAINTEST_HUE = 20, 0.2
BOLD_DOT = 0.12
"""Tones by which a dot and the board around it differ from their mean."""
MIDDLE_MM = 7.0
"""How far from the measured middle of a board with no picture its centre circle may be."""
RACK_MM = 100.0
"""Pucks are racked symmetrically within this of the middle, so symmetry there says nothing."""
DIAGONAL_MM = 60.0
"""Base circles, dots and arrows lie within this of a diagonal."""
TWIN_MM = 11.0
"""How far a mark may be from the mirror image of its twin, on a board printed or clicked carelessly."""
TWIN_TONES = (0.05, 0.45)
"""Twins differ by no more than this, plus this share of their difference from the bare board."""
TWIN_TINT = 0.12
"""Red ink in shade is as dark as a black puck, but keeps its tint to within this."""


class Prints(Protocol):
    def learn(self, candidates: Sequence[Candidate], light: Light) -> None:
        """Take note of a search of the whole board."""

    def explain(self, candidates: Sequence[Candidate], light: Light) -> list[bool]:
        """Whether the board has a mark of each candidate's place, size and colour."""

    def has_circle(self, candidate: Candidate, light: Light) -> bool:
        """Whether it has one of that place and size, for a candidate whose colour is mostly hidden."""


class PicturedPrints:
    """The marks in a board's own picture."""

    def __init__(self, picture: Image, size_mm: tuple[float, float]) -> None:
        height, width = picture.shape[:2]
        middle = (size_mm[0] / 2, size_mm[1] / 2)
        centre_px = ((width - 1) / 2, (height - 1) / 2)
        above = Camera((width, height), FAR_MM * width / size_mm[0], centre_px, (0,) * 4, (0,) * 3, (*middle, FAR_MM))
        self._picture = Picture(picture, above)
        self._wood_bgr = np.median(picture[:: height // 20, :: width // 20].reshape(-1, 3), 0) + 1
        self._marks: dict[tuple[float, ...], tuple[list[float], float]] = {}

    def learn(self, candidates: Sequence[Candidate], light: Light) -> None:
        """The picture has said it all."""

    def explain(self, candidates: Sequence[Candidate], light: Light) -> list[bool]:
        circles = np.array([on_the_surface(candidate, light.picture.camera) for candidate in candidates])
        rings = np.median(read_spokes(self._picture, circles, 0.0, LOOK_REACHES[FACE])[:, ::4], 1)
        rings = relit(rings, light.wood_bgr / self._wood_bgr * light.to_even)
        seen = np.array([light.colour(candidate) for candidate in candidates])
        alike = np.flatnonzero(_same_ink(rings[:, FACE.stop // 2], seen, light.wood))
        explained: list[bool] = _same_bullseye(rings, np.array([each.rings[FACE] for each in candidates])).tolist()
        for i, quality in zip(alike.tolist(), self._qualities(circles[alike]), strict=True):
            explained[i] |= quality > min(PRINTED_QUALITY, 0.7 * candidates[i].quality)
        return explained

    def has_circle(self, candidate: Candidate, light: Light) -> bool:
        return self._qualities(on_the_surface(candidate, light.picture.camera)[None])[0] > PRINTED_QUALITY

    def _qualities(self, circles: Floats) -> list[float]:
        """How clear a mark the picture has at each circle. The same ones are asked about after every shot."""
        keys = [tuple(circle) for circle in np.rint(circles).tolist()]
        new = list(dict.fromkeys(key for key in keys if key not in self._marks))
        for key, mark in zip(new, measure(self._picture, np.array(new), FLAT), strict=True):
            self._marks[key] = mark.place, mark.quality
        marks = [self._marks[key] for key in keys]
        return [
            quality * (math.dist(at, xy) < ON_PRINT_MM)
            for (at, quality), xy in zip(marks, circles[:, :2].tolist(), strict=True)
        ]


@dataclass
class MirroredPrints:
    """The marks of a board with no picture: its centre circles, and whatever repeats in its corners."""

    board: PuckPoolBoard
    marks: Floats = field(default_factory=lambda: np.empty((0, 3)))

    def learn(self, candidates: Sequence[Candidate], light: Light) -> None:
        circles = np.array([on_the_surface(candidate, light.picture.camera) for candidate in candidates]).reshape(-1, 3)
        self.marks = circles[self._in_a_corner(circles[:, :2])]

    def explain(self, candidates: Sequence[Candidate], light: Light) -> list[bool]:
        return [self._is_print(candidate, light) for candidate in candidates]

    def has_circle(self, candidate: Candidate, light: Light) -> bool:
        circle = on_the_surface(candidate, light.picture.camera)
        if math.dist(circle[:2], self._middle) < MIDDLE_MM:
            return True
        return bool(self._in_a_corner(circle[:2])) and len(self._twins(circle)) >= 2

    def _is_print(self, candidate: Candidate, light: Light) -> bool:
        circle = on_the_surface(candidate, light.picture.camera)
        if math.dist(circle[:2], self._middle) < MIDDLE_MM:
            return True
        if not self._in_a_corner(circle[:2]):
            return False
        twins = self._twins(circle)
        if len(twins) < 2:
            return False
        circles = np.column_stack([np.vstack([circle[:2], twins]), np.full(len(twins) + 1, circle[2])])
        rings = np.median(read_spokes(light.picture, circles, 0.0, LOOK_REACHES[FACE.start : FACE.stop + 2]), 1)
        own, *others = (relit(ring, light.gain_at(at)) for ring, at in zip(rings, circles, strict=True))
        allowed = TWIN_TONES[0] + TWIN_TONES[1] * tone_gap(own, light.wood).mean()
        ink, *inks = (tint(each[2:10].mean(0)) for each in (own, *others))
        alike = sum(
            bool(
                tone_gap(own, other).mean() < allowed
                and np.linalg.norm(ink - its) < TWIN_TINT + 0.3 * np.linalg.norm(ink)
            )
            for other, its in zip(others, inks, strict=True)
        )
        return alike >= max(2, 0.35 * len(twins))

    def _twins(self, circle: Floats) -> Floats:
        """The best mark of about the same size at each mirror image of a circle."""
        images = mirror_images(circle[:2], self._middle)
        alike = self.marks[np.abs(np.log(self.marks[:, 2] / circle[2])) < 0.3, :2]
        alike = alike[np.linalg.norm(alike - circle[:2], axis=1) > circle[2]]
        near = np.linalg.norm(images[:, None] - alike, axis=-1) < TWIN_MM
        return np.asarray(alike[sorted({int(np.argmax(row)) for row in near if row.any()})])

    def _in_a_corner(self, xy_mm: Floats) -> Image:
        x, y = np.abs(xy_mm - self._middle).T
        return np.asarray((np.abs(x - y) < DIAGONAL_MM * math.sqrt(2)) & (np.hypot(x, y) > RACK_MM))

    @property
    def _middle(self) -> Floats:
        return np.asarray(np.divide(self.board.size, 2))


def _same_ink(inks: Floats, seen: Floats, wood: Floats) -> Flags:
    """Whether colours are those of the picture, or of the same hue but faded or washed out by glare."""
    close = (tone_gap(inks, seen) < OTHER_INK) & (np.linalg.norm(tint(inks) - tint(seen), axis=1) < 2 * OTHER_INK)
    hue, seen_hue = (tint(tones - wood) @ (1, 1j) for tones in (inks, seen))
    same_hue = np.abs(np.angle(seen_hue * hue.conj(), deg=True)) < SAME_HUE_DEGREES
    return np.asarray(close | (same_hue & (np.abs(hue) > 2 * FAINTEST_HUE) & (np.abs(seen_hue) > FAINTEST_HUE)))


def _same_bullseye(printed: Floats, seen: Floats) -> Flags:
    """Whether a face shows the smaller dot that is printed there, which a disc would hide."""
    printed, seen = (rings - rings.mean(1, keepdims=True) for rings in (printed, seen))
    boldness = np.square(printed).mean((1, 2))
    showing = (printed * seen).mean((1, 2))
    alike = showing**2 > 0.7 * boldness * np.square(seen).mean((1, 2))
    return np.asarray((boldness > BOLD_DOT**2) & (showing > 0.3 * boldness) & alike)


def on_the_surface(candidate: Candidate, camera: Camera) -> Floats:
    """The circle that a candidate would be if it were only printed."""
    height = candidate.level.rim_mm - candidate.level.wall_mm / 2
    lens = np.array(camera.position_mm)
    spread = lens[2] / (lens[2] - height)
    return np.append(lens[:2] + (candidate.xy - lens[:2]) * spread, candidate.radius * spread)


def mirror_images(xy_mm: Floats, middle_mm: Floats) -> Floats:
    """The eight places at which a square board repeats a point, itself included."""
    x, y = xy_mm - middle_mm
    offsets = [(a * i, b * j) for a, b in ((x, y), (y, x)) for i in (1, -1) for j in (1, -1)]
    return np.asarray(middle_mm + offsets)
