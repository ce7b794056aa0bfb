"""The small network that tells discs from print, grain, glare, shadows and fingers. `training/discs` makes it.

It sees the board from above beside a reference picture of the bare board, and says roughly where the discs are.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from calibration.boards.files import Design
from calibration.boards.models import PuckPoolBoard
from calibration.camera.model import Camera
from calibration.locate.carrom.picture import CalibratedPicture
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from vision.pieces.network import Network, sigmoid

Box = tuple[float, float, float, float]
"""The least x and y, then the greatest, in millimetres."""

MODEL = Path(__file__).with_name("discs.onnx")
PX_PER_MM = 0.625
CELL_PX = 4
USUAL_RADIUS_MM = 16.0
CONTEXT_PX = 24
"""How far round a place the network looks. What it is given starts and ends on a multiple of two cells."""
LEAST_LOG_ODDS = -3.5
RACK_MM = 100.0
"""Pucks are racked symmetrically within this of the middle, so symmetry says nothing of the print there."""
SAME_PRINT = 0.7
"""As a correlation."""
BOLD_PRINT = 0.3
"""The mean of the network's tones over a circle's middle, beyond which the reference has a mark there."""


@dataclass(frozen=True, eq=False)
class DiscDetection:
    xy: Floats
    radius: float
    log_odds: float
    underneath: bool
    """Whether another disc lies on it."""


def relative_tones(bgr: Image, wood_bgr: Floats) -> Image:
    """Log colour against the bare board's, so that neither the lamp nor the timber matters."""
    floor = wood_bgr.mean() / 4 + 1
    table = 2 * np.log((np.arange(256)[:, None, None] + floor) / (wood_bgr + floor))
    return cv2.LUT(bgr, table.astype(np.float32))


class DiscDetector:
    def __init__(self, design: Design[PuckPoolBoard]) -> None:
        self._board, self._network = design.board, Network(MODEL)
        self._side_px = 2 * CELL_PX * math.ceil((max(self._board.size) * PX_PER_MM + CONTEXT_PX) / (2 * CELL_PX))
        self._corner_mm = (np.array(self._board.size) - self._side_px / PX_PER_MM) / 2
        self._reference = None if design.picture is None else self._pictured(design.picture)
        self._view: TopDown | None = None

    def detect(
        self, picture: CalibratedPicture, wood_bgr: Floats, boxes: Sequence[Box], thorough: bool
    ) -> list[DiscDetection]:
        """Those in or near the boxes. A thorough search averages the odds over four mirror images."""
        picture = picture.no_finer_than(0.5 / PX_PER_MM, np.divide(self._board.size, 2))
        view = self._view_through(picture.camera)
        if self._reference is None:
            self._reference = _mirrored(relative_tones(view.render(picture.bgr), wood_bgr))
        found = []
        for rows, columns in self._windows(view, boxes):
            x, y = (source[rows, columns] for source in view.source_px)
            tones = relative_tones(cv2.remap(picture.bgr, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE), wood_bgr)
            reference, corner_px = self._reference[rows, columns], np.array([columns.start, rows.start])
            cells = self._cells(np.stack([*cv2.split(tones), *cv2.split(reference)]), thorough)
            for px, radius, log_odds, underneath in _peaks(cells):
                on_surface = view.to_mm(px + corner_px)
                doubted = log_odds < 0 or self._is_marked(on_surface)
                if not (doubted and _shows_print(tones, reference, px, radius)):
                    found.append(DiscDetection(on_surface, radius, log_odds, underneath))
        if not found:
            return []
        places = picture.camera.unproject(picture.camera.project([each.xy for each in found]), self._board.puck.height)
        return [replace(each, xy=xy) for each, xy in zip(found, places, strict=True)]

    def _cells(self, planes: Image, thorough: bool) -> Image:
        """By layer: the log odds, the offsets across and down, and the log size of each cell."""
        answers = []
        for across, down in ((1, 1), (-1, 1), (1, -1), (-1, -1))[: 4 if thorough else 1]:
            cells = self._network(planes[None, :, ::down, ::across])[0, :, ::down, ::across]
            answers.append(cells.reshape(2, 4, *cells.shape[1:]) * np.array([1, across, down, 1], "f")[:, None, None])
        return np.asarray(np.mean(answers, 0))

    def _is_marked(self, xy: Floats) -> bool:
        """Whether a disc was seen there when the board was taught, and was empty."""
        return any(math.dist(xy, (x, y)) < radius / 2 for x, y, radius in self._board.printed_circles)

    def _view_through(self, camera: Camera) -> TopDown:
        if self._view is None or self._view.camera != camera:
            left, top = self._corner_mm.tolist()
            self._view = TopDown(camera, (left, top), (self._side_px / PX_PER_MM,) * 2, PX_PER_MM)
        return self._view

    def _windows(self, view: TopDown, boxes: Sequence[Box]) -> list[tuple[slice, slice]]:
        """Rows and columns about each box, or about the whole board if that is less work."""
        ends = view.to_px(np.reshape(boxes, (-1, 2, 2))) + np.array([[-CONTEXT_PX], [CONTEXT_PX]])
        ends = np.clip(np.rint(ends / (2 * CELL_PX)).astype(int) * 2 * CELL_PX, 0, self._side_px)
        if np.diff(ends, axis=1).prod(-1).sum() > self._side_px**2 / 2:
            return [np.s_[0 : self._side_px, 0 : self._side_px]]
        return [np.s_[y0:y1, x0:x1] for (x0, y0), (x1, y1) in ends.tolist() if x1 > x0 and y1 > y0]

    def _pictured(self, picture: Image) -> Image:
        size_px = np.rint(np.multiply(self._board.size, PX_PER_MM)).astype(int).tolist()
        small = cv2.resize(picture, size_px, interpolation=cv2.INTER_AREA)
        tones = relative_tones(small, np.median(small[::8, ::8], (0, 1)))
        return cv2.warpAffine(tones, np.column_stack([np.eye(2), -self._corner_mm * PX_PER_MM]), (self._side_px,) * 2)


def _mirrored(tones: Image) -> Image:
    """A board with no picture is its own reference: the print is what its eight mirror images have in common."""
    images = [np.rot90(image, turns) for image in (tones, tones[::-1]) for turns in range(4)]
    half = len(tones) // 2
    quarter = np.median([image[:half, :half] for image in images], 0)
    upper = np.hstack([quarter, quarter[:, ::-1]])
    return cv2.circle(np.vstack([upper, upper[::-1]]), (half, half), round(RACK_MM * PX_PER_MM), (0, 0, 0), cv2.FILLED)


def _peaks(cells: Image) -> list[tuple[Floats, float, float, bool]]:
    """Each disc's pixel, radius, log odds and layer. The cells that point to one centre are averaged."""
    peaks = []
    for underneath, (logits, across, down, sizes) in enumerate(cells):
        firing = np.nonzero(logits > LEAST_LOG_ODDS)
        places = (np.column_stack([firing[1] + across[firing], firing[0] + down[firing]]) + 0.5) * CELL_PX - 0.5
        chances, radii = sigmoid(logits[firing]), USUAL_RADIUS_MM * np.exp(sizes[firing])
        while chances.any():
            best = chances.argmax()
            weights = chances * (np.linalg.norm(places - places[best], axis=1) < CELL_PX)
            place, radius = weights @ places / weights.sum(), weights @ radii / weights.sum()
            peaks.append((place, float(radius), float(logits[firing][best]), bool(underneath)))
            chances = chances * (weights == 0)
    return peaks


def _shows_print(tones: Image, reference: Image, px: Floats, radius: float) -> bool:
    """Whether the reference has a mark there, and the picture has the same, however faded."""
    side = round(2.5 * radius * PX_PER_MM)
    seen, printed = (cv2.getRectSubPix(image, (side, side), px.tolist()) for image in (tones, reference))
    alike = cv2.matchTemplate(seen, printed, cv2.TM_CCOEFF_NORMED).item()
    middle = np.s_[side // 3 : -side // 3]
    return bool(np.abs(printed[middle, middle]).mean() > BOLD_PRINT and alike > SAME_PRINT)
