"""Measuring what is marked on a square board, from a top-down view of it: base lines, base circles and the frame."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.camera.model import Camera
from calibration.locate.carrom.picture import CalibratedPicture
from calibration.locate.carrom.rings import find_rings
from calibration.topdown import TopDown
from common.arrays import Flags, Floats, Image

MARGIN_MM = 40
"""How much is shown beyond the surface, whose edge is not yet known."""
DARK_LEVELS = 20
STATIONS = np.linspace(0.26, 0.74, 9)
"""Where along each side the base lines are sought, as a share of its length: between the base circles."""
BACK_LINE_MM = (55, 150)
LINE_GAPS_MM = np.arange(20, 50)
"""The two lines lie about a puck apart."""
WANDER_MM = 3
"""How far a line may drift from one station to the next, through a wide lens or from a rough start."""
ASKEW_MM = 17
"""How far one side's lines may lie from the others'. Any more, and its front line could pass for the back one."""
WIDEST_LINE_MM = 11
FULL_INK = 0.06
"""In log levels. Darker print counts little more, or the thick line and the lettering would outvote the thin one."""
FAINTEST_INK = 0.008
CIRCLE_RADII_MM = tuple(float(radius) for radius in range(9, 20))
CLEAR_CIRCLE = 0.45
RINGED = 1.2
FRAME_STEP = 0.02
"""As a share of the light, a millimetre: the foot of the frame is this sharp, and its shadow seldom is."""


@dataclass(frozen=True)
class BaseLines:
    """Distances are from the nearest side."""

    offsets_mm: Floats
    """Of the back line, by side and station."""
    seen: Flags
    gap_mm: float
    widths_mm: tuple[float, float]

    @property
    def back_mm(self) -> float:
        return float(np.median(self.offsets_mm[self.seen]))


class CarromPlan:
    """A board from straight above at one pixel a millimetre, side by side: north, east, south, west."""

    def __init__(self, bgr: Image, camera: Camera, side_mm: float) -> None:
        """The picture may have been shrunk by a whole factor since the camera took it."""
        self.side_mm, self.camera = side_mm, camera
        view = TopDown(
            CalibratedPicture.shrunk_from(bgr, camera).camera, (-MARGIN_MM,) * 2, (side_mm + 2 * MARGIN_MM,) * 2, 1.0
        )
        self.bgr = view.render(bgr, border=cv2.BORDER_CONSTANT)

    def place(self, side: int, along_mm: Floats, inward_mm: Floats) -> Floats:
        """The point that far along a side, clockwise, and that far in from it."""
        middle = self.side_mm / 2 * (1 + 1j)
        points = middle + (along_mm + 1j * inward_mm - middle) * 1j**side
        return np.stack([points.real, points.imag], -1)

    @cached_property
    def _sides(self) -> list[Image]:
        """Each side turned to the top, as deep as the base lines can lie."""
        depth = MARGIN_MM + BACK_LINE_MM[1] + LINE_GAPS_MM[-1] + WIDEST_LINE_MM
        return [np.log(np.rot90(self.bgr, side)[:depth] + np.float32(DARK_LEVELS)) for side in range(4)]

    def base_lines(self) -> BaseLines | None:
        """The pair of lines along each side, or None if fewer than three sides show them."""
        ink = np.array([self._ink(tones) for tones in self._sides])
        rows, _ = _follow_pair(ink, np.arange(*BACK_LINE_MM))
        usual = int(np.median(rows))
        rows, gap = _follow_pair(ink, np.arange(max(usual - ASKEW_MM, 0), min(usual + ASKEW_MM, BACK_LINE_MM[1])))
        near = np.arange(-WIDEST_LINE_MM // 2, WIDEST_LINE_MM // 2 + 2)
        back, front = (np.take_along_axis(ink, at[..., None] + near, -1) for at in (rows, rows + gap))
        seen = np.minimum(back.max(-1), front.max(-1)) > FAINTEST_INK
        seen &= (seen.mean(1) > 0.5)[:, None]
        if seen.any(1).sum() < 3:
            return None
        offsets, fronts = rows + _centres(back, near) + 0.5, rows + gap + _centres(front, near) + 0.5
        widths = _width(back[seen]), _width(front[seen])
        return BaseLines(offsets, seen, float(np.median((fronts - offsets)[seen])), widths)

    def _ink(self, tones: Image) -> Floats:
        """By station and millimetre inward, how much darker it is than on either side."""
        half = round((STATIONS[1] - STATIONS[0]) * self.side_mm / 2)
        grey = cv2.blur(tones[MARGIN_MM:] @ np.full(3, 1 / 3, np.float32), (5, 1))
        ink = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((WIDEST_LINE_MM, 1), np.uint8))
        columns = MARGIN_MM + np.rint(STATIONS * self.side_mm).astype(int)[:, None] + np.arange(-half, half, 3)
        profiles = np.median(ink[:, columns], -1).T
        return np.asarray(np.maximum(profiles - np.median(profiles, 1, keepdims=True), 0), np.float64)

    def frame_mm(self, outermost_mm: float, innermost_mm: float) -> float | None:
        """Where between those distances the surface ends, judged on the sides whose foot the camera can see."""
        rows = np.arange(max(round(outermost_mm), 1 - MARGIN_MM), round(innermost_mm) + 1)
        lens = np.array(self.camera.position_mm[:2])
        found = []
        for side, tones in enumerate(self._sides):
            foot, within = self.place(side, np.full(2, self.side_mm / 2), np.array((0.0, 1.0)))
            if (lens - foot) @ (within - foot) < 0 or not self.camera.sees(foot):
                continue
            stretch = tones[:, MARGIN_MM + round(0.15 * self.side_mm) : MARGIN_MM + round(0.85 * self.side_mm) : 8]
            # On a logarithmic scale a blurred edge would seem steepest at its dark end, well inside the frame.
            stretch = np.exp(stretch - np.median(stretch[rows[-1] + MARGIN_MM], 0))
            steps = np.median(np.abs(stretch[rows + MARGIN_MM + 1] - stretch[rows + MARGIN_MM - 1]).max(-1), 1) / 2
            crests = (steps > max(FRAME_STEP, 0.3 * steps.max())) & (steps >= np.roll(steps, 1))
            if crests.any():
                found.append(rows[crests][-1] + 0.5)
        return float(np.median(found)) if len(found) >= 2 else None

    def base_circles(self, lines: BaseLines) -> list[tuple[float, float]]:
        """Each circle between the lines, from the corner inward: its distance from the side frame and its diameter."""
        between = round(lines.back_mm + lines.gap_mm / 2)
        window = np.s_[MARGIN_MM + between - 30 : MARGIN_MM + between + 30, MARGIN_MM + between :]
        ends = [np.rot90(view, side)[window][:, :120] for view in (self.bgr, self.bgr[:, ::-1]) for side in range(4)]
        rings = find_rings(np.median(ends, 0).astype(np.uint8), CIRCLE_RADII_MM, CLEAR_CIRCLE)
        rings = rings[(np.abs(rings[:, 1] - 29.5) < 4) & (rings[:, 0] > rings[:, 2])]
        circles: dict[float, float] = {}
        for x, _, radius, _ in rings:
            if all(abs(x - at) > 2 * CIRCLE_RADII_MM[0] for at in circles):
                # The filled spot is often ringed by a thin line, which is then the circle's own edge.
                around = rings[(np.abs(rings[:, 0] - x) < 2) & (rings[:, 2] > RINGED * radius), 2]
                circles[x] = around[0] if len(around) else radius
        return [(float(between + x + 0.5), float(2 * circles[x])) for x in sorted(circles)]


def _follow_pair(ink: Floats, backs: Image) -> tuple[Image, int]:
    """Among those rows, the back line's by side and station; and the gap to the front line, the same on all sides."""
    clear = ink / (ink + FULL_INK)
    pairs = np.sqrt(clear[..., None, backs] * clear[..., backs + LINE_GAPS_MM[:, None]]).transpose(2, 0, 1, 3)
    totals, paths = _best_paths(pairs)
    best = int(np.argmax(totals.sum(1)))
    return backs[paths[best]], int(LINE_GAPS_MM[best])


def _best_paths(scores: Floats) -> tuple[Floats, Image]:
    """The best total along the last axis but one, moving little along the last: that total and the path."""
    steps = np.arange(-WANDER_MM, WANDER_MM + 1)
    sources = np.clip(np.arange(scores.shape[-1])[:, None] + steps, 0, scores.shape[-1] - 1)
    totals, came_from = scores[..., 0, :], []
    for station in range(1, scores.shape[-2]):
        options = totals[..., sources] - 0.005 * np.abs(steps)
        came_from.append(sources[np.arange(len(sources)), options.argmax(-1)])
        totals = options.max(-1) + scores[..., station, :]
    path = [totals.argmax(-1)[..., None]]
    for origins in reversed(came_from):
        path.insert(0, np.take_along_axis(origins, path[0], -1))
    return totals.max(-1), np.concatenate(path, -1)


def _centres(profiles: Floats, near: Image) -> Floats:
    weights = np.maximum(profiles - 0.4 * profiles.max(-1, keepdims=True), 0) + 1e-9
    return np.asarray(weights @ near / weights.sum(-1))


def _width(profiles: Floats) -> float:
    return float(np.median((profiles > 0.5 * profiles.max(-1, keepdims=True)).sum(-1)))
