"""Noticing that the camera or the table was knocked, and correcting for it."""

from dataclasses import replace
from typing import Generic

import cv2
import numpy as np

from calibration.advice import blindness
from calibration.boards.files import B_co
from calibration.boards.pictures import decode_picture
from calibration.camera.fitting import Fit, surface_grid
from calibration.camera.model import Camera
from calibration.locate.artwork import Artwork, FramePyramid
from calibration.locate.landmarks import Landmarks
from calibration.locate.orientation import likeliest_ways
from calibration.locate.registration import PatchSurvey, closest_survey, locate, register, survey
from calibration.pixels import grey_of
from calibration.table import Table
from calibration.topdown import straightened
from common.arrays import Image

STILL_PX = 0.2
"""Noise and compression alone move the landmarks by less."""
LEAST_IN_PLACE = 0.8
"""The share of landmarks that proves stillness. Over half of them survive a knock of exactly one yard line."""
LEAST_IN_PLACE_AMONG_PIECES = 0.4
"""With no design to go by, some landmarks are pieces."""
KNOCK_MM = 0.15
"""A smaller change of the fit is its own scatter."""
LONGEST_WAIT = 8
"""While the board is lost, the search of the whole picture is spaced out, up to once in this many checks."""
SNAPSHOT_PX = 1280
KNOCKED = "the camera or the table was moved"


class DriftMonitor(Generic[B_co]):
    """Keeps a table true to the frames that it is shown. The first may already differ from the calibration."""

    def __init__(self, table: Table[B_co], grey: Image) -> None:
        self.table = table
        self.lost = False
        """Whether the latest frame did not show the board: it is hidden, dark or gone, and no call is safe."""
        picture = table.design.picture
        self._artwork = _as_seen(table, _snapshot(table, grey)) if picture is None else Artwork(picture, table.board)
        self._landmarks: Landmarks | None = None
        self._last_still: Image | None = None
        self._failures = 0
        self.check(grey)

    def check(self, grey: Image) -> Table[B_co]:
        """The table as it stands in this frame: the same object as before unless something moved."""
        least_share = LEAST_IN_PLACE if self.table.design.picture_bytes else LEAST_IN_PLACE_AMONG_PIECES
        shift_px = self._landmarks.shift_px(grey, least_share) if self._landmarks else None
        self.lost = not ((shift_px is not None and shift_px < STILL_PX) or self._settle(grey))
        self._failures = self._failures + 1 if self.lost else 0
        if not self.lost and self.table.design.picture is None:
            self._last_still = grey
        return self.table

    def _settle(self, grey: Image) -> bool:
        """Find the board afresh, correct the table if it has moved, and take new landmarks."""
        scene = FramePyramid(grey)
        if blindness(scene.halved(2)):
            return False
        seen = self._nearby(scene)
        if seen is None and self._last_still is not None:
            # With no design to go by, pieces count as artwork, and they have moved since the first frame.
            self._artwork, self._last_still = _as_seen(self.table, self._last_still), None
            seen = self._nearby(scene)
        if seen is None and self._artwork.has_detail and (self._failures < 2 or self._failures % LONGEST_WAIT == 0):
            seen = locate(self._artwork, scene, self.table.camera)
        if seen is None:
            return False
        if (camera := self._right_way_round(scene, seen.camera)) != seen.camera:
            seen = survey(self._artwork.middle, scene, camera)
        if _gap_mm(self.table, seen.fitted(keep_lens=True)) > KNOCK_MM:
            self._move(closest_survey(self._artwork, scene, seen, keep_lens=True).fitted(keep_lens=True))
        self._landmarks = Landmarks(grey, seen.marks.px)
        return True

    def _move(self, camera: Camera) -> None:
        if (moved_mm := _gap_mm(self.table, camera)) > KNOCK_MM:
            others = (warning for warning in self.table.warnings if not warning.startswith(KNOCKED))
            warnings = (*others, f"{KNOCKED} by {moved_mm:.1f} mm; this is corrected")
            self.table = replace(self.table, camera=camera, warnings=warnings, snapshot=None)

    def _nearby(self, scene: FramePyramid) -> PatchSurvey | None:
        """The board where it was, or within a couple of centimetres."""
        artwork, before = self._artwork, self.table.camera
        if not artwork.has_detail:
            return None
        if (seen := survey(artwork.middle, scene, before)).convincing:
            return seen
        return register(artwork, scene, Fit(before, 0 * self.table.fit.covariance), keep_lens=True)

    def _right_way_round(self, scene: FramePyramid, camera: Camera) -> Camera:
        """As the artwork says, for a board may be set up the other way round next time; otherwise nearest to before."""
        board = self.table.board
        if board.sides_alike:
            turns = range(0, 4, 1 if board.square else 2)
            ways = [replace(self.table, camera=camera).turned(turn).camera for turn in turns]
        elif self._landmarks is None or _gap_mm(self.table, camera) > min(board.size) / 4:
            ways = [way for way in likeliest_ways(self._artwork, scene, camera) if way.mirrored == camera.mirrored]
        else:
            return camera
        return min(ways or [camera], key=lambda way: _gap_mm(self.table, way))


def with_snapshot(table: Table[B_co], image: Image) -> Table[B_co]:
    """The table with the picture that it was fitted to, if its design has none, so that a later knock can be seen."""
    if table.design.picture_bytes is not None:
        return table
    scale = min(1.0, SNAPSHOT_PX / max(image.shape))
    small = cv2.resize(
        grey_of(image), [round(side * scale) for side in table.camera.size_px], interpolation=cv2.INTER_AREA
    )
    return replace(table, snapshot=cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes())


def _snapshot(table: Table[B_co], otherwise: Image) -> Image:
    if table.snapshot is None:
        return otherwise
    small = grey_of(decode_picture(table.snapshot, table.design.name))
    return cv2.resize(small, table.camera.size_px, interpolation=cv2.INTER_CUBIC)


def _as_seen(table: Table[B_co], grey: Image) -> Artwork:
    """A frame's own view of the surface, standing in for the design's picture."""
    size_mm = np.array(table.board.size)
    columns, rows = np.round(size_mm / table.camera.mm_per_px(table.middle_mm)).astype(int).tolist()
    return Artwork(straightened(grey, table.camera, table.board.size, (columns, rows)), table.board, with_pieces=True)


def _gap_mm(table: Table[B_co], camera: Camera) -> float:
    """How far the board's points lie from where the table has them: the root mean square over the part in view."""
    grid = surface_grid(table.board.size, 5)
    grid = grid[camera.sees(grid)] if camera.sees(grid).any() else grid
    gaps_px = np.linalg.norm(camera.project(grid) - table.camera.project(grid), axis=1)
    return float(np.sqrt((gaps_px**2).mean())) * camera.mm_per_px(table.middle_mm)
