"""The two pictures that are matched, each at the scales that matching needs: the board's and the camera's."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.boards.models import Board, Circle
from calibration.camera.model import Camera
from calibration.locate.patches import Patches, detail
from calibration.pixels import grey_of
from calibration.topdown import TopDown
from common.arrays import Floats, Image

COARSE_PIXELS = 60_000
"""The board's area at the coarsest scale: its main shapes show, and a patch's reach spans a rough guess's error."""
COARSE_PATCHES, MIDDLE_PATCHES, FINE_PATCHES = 130, 320, 600


@dataclass(frozen=True)
class Scale:
    """The board's picture at one scale."""

    size_mm: tuple[float, float]
    px_per_mm: float
    grey: Image
    most_patches: int
    holes: tuple[Circle, ...] = ()
    with_pieces: bool = False
    """Whether the picture is a frame of the game, in which pieces look like artwork but move."""

    @cached_property
    def detail(self) -> Image:
        return detail(self.grey)

    @cached_property
    def patches(self) -> Patches:
        return Patches.best_of(self.detail, self.most_patches, np.array(self.holes) * self.px_per_mm)

    @cached_property
    def centres_mm(self) -> Floats:
        return (self.patches.centres + 0.5) / self.px_per_mm

    def view(self, camera: Camera) -> TopDown:
        height, width = self.grey.shape
        return TopDown(camera, (0, 0), (width / self.px_per_mm, height / self.px_per_mm), self.px_per_mm)


class Artwork:
    """A picture of the surface from straight above, edge to edge, at three scales an octave apart."""

    def __init__(self, picture: Image, board: Board, with_pieces: bool = False) -> None:
        self.picture, self.board = picture, board
        self.size_mm = size_mm = board.size
        coarsest = math.sqrt(COARSE_PIXELS / (size_mm[0] * size_mm[1]))
        fine = _resampled(grey_of(picture), size_mm, 4 * coarsest)
        middle = _halved(fine)
        self.coarse = Scale(size_mm, coarsest, _halved(middle), COARSE_PATCHES)
        self.middle = Scale(size_mm, 2 * coarsest, middle, MIDDLE_PATCHES, with_pieces=with_pieces)
        self.fine = Scale(size_mm, 4 * coarsest, fine, FINE_PATCHES, board.holes)

    @property
    def middle_mm(self) -> Floats:
        return np.array([side / 2 for side in self.size_mm])

    @property
    def has_detail(self) -> bool:
        """Whether there is anything to match: a plain surface has nothing."""
        return min(len(self.coarse.patches), len(self.middle.patches)) > 0


class FramePyramid:
    """The camera's picture, with the halvings from which it can be sampled at any scale without aliasing."""

    def __init__(self, image: Image) -> None:
        self.image = image
        self._halvings = [grey_of(image)]

    @property
    def size_px(self) -> tuple[int, int]:
        return self.image.shape[1], self.image.shape[0]

    def halved(self, times: int) -> Image:
        while len(self._halvings) <= times:
            self._halvings.append(_halved(self._halvings[-1]))
        return self._halvings[times]

    def render(self, view: TopDown) -> Image:
        """The grey picture as that view shows it."""
        middle = np.add(view.corner_mm, np.divide(view.size_mm, 2))
        px_per_sample = 1 / (view.camera.mm_per_px(middle) * view.px_per_mm)
        times = int(np.clip(np.nan_to_num(np.log2(px_per_sample) + 0.4), 0, math.log2(min(self.size_px)) - 2))
        x, y = ((along + 0.5) / 2**times - 0.5 for along in view.source_px) if times else view.source_px
        return cv2.remap(self.halved(times), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _halved(image: Image) -> Image:
    height, width = (side // 2 for side in image.shape[:2])
    return cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def _resampled(picture: Image, size_mm: tuple[float, float], px_per_mm: float) -> Image:
    """Scaled by factors, not to a whole number of pixels, which would misplace the far edge by half a pixel."""
    fx, fy = size_mm[0] * px_per_mm / picture.shape[1], size_mm[1] * px_per_mm / picture.shape[0]
    return cv2.resize(picture, None, fx=fx, fy=fy, interpolation=cv2.INTER_AREA if fx < 1 else cv2.INTER_CUBIC)
