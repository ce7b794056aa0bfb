"""A few patches of one frame, by which a later frame shows in a millisecond or two how the view has moved."""

import cv2
import numpy as np

from calibration.locate.patches import SIDE_PX, Patches, cut, detail
from common.arrays import Floats, Image

RIM_PX = 7
"""Cut around each patch, so that the blurs that bring out its detail see none of its neighbour in the strip."""
FULL_SIZE_PX = 2200
"""Larger frames are sampled more coarsely, since their extra pixels add little but noise."""
FEWEST_SHARE = 0.3
SAME = 0.8
"""The correlation of a patch with itself a moment later, through noise and a change of light."""


class Landmarks:
    """Patches about those places: corners before edges, up to `most`."""

    def __init__(self, grey: Image, places_px: Floats, most: int = 48) -> None:
        self._shrink = 1 + max(grey.shape) // FULL_SIZE_PX
        self._side = (SIDE_PX + 2 * RIM_PX) * self._shrink
        corners = np.round(places_px - self._side / 2).astype(np.intp)
        corners = corners[((corners >= 0) & (corners + self._side <= grey.shape[::-1])).all(1)]
        self._corners = corners[np.random.default_rng(0).permutation(len(corners))[: 3 * most]]
        self._patches = None
        if len(self._corners):
            patches = Patches(self._corners, self._squares(self._strip(grey), RIM_PX - 1))
            best = np.argsort(~patches.cornered, kind="stable")[:most]
            self._corners, self._patches = self._corners[best], patches[best]

    def shift_px(self, grey: Image, least_share: float = FEWEST_SHARE) -> float | None:
        """How far the view has moved, if that is under a pixel or so. None if it is more, or the view is hidden."""
        if self._patches is None:
            return None
        shifts = self._patches.compare(self._squares(self._strip(grey), RIM_PX))
        found = shifts.likeness > SAME
        if found.mean() < least_share:
            return None
        whitening = shifts.whitening[found]
        across = (whitening @ shifts.px[found, :, None])[..., 0] / np.abs(whitening).max((1, 2))[:, None].clip(1e-9)
        # Above the median, since a table that turns about one end leaves that end where it was.
        return float(np.quantile(np.linalg.norm(across, axis=1), 0.7) * self._shrink)

    def pairs(self, grey: Image, homography: Floats) -> tuple[Floats, Floats] | None:
        """The corners' own pixels, and their pixels in a frame to which the homography takes them nearly."""
        if self._patches is None:
            return None
        within = np.stack(np.meshgrid(*[np.arange(self._side, dtype=np.float32)] * 2), -1)
        places = (self._corners[:, None, None].astype(np.float32) + within).reshape(-1, self._side, 2)
        x, y = cv2.split(cv2.perspectiveTransform(places, homography))
        shifts = self._patches.compare(self._squares(cv2.remap(grey, x, y, cv2.INTER_LINEAR), RIM_PX))
        found = (shifts.likeness > SAME) & self._patches.cornered
        if found.sum() < max(8, FEWEST_SHARE * self._patches.cornered.sum()):
            return None
        own = self._corners[found] + (self._side - 1) / 2
        seen = cv2.perspectiveTransform((own + shifts.px[found] * self._shrink)[None], homography)[0]
        return own, np.asarray(seen, np.float64)

    def _strip(self, grey: Image) -> Image:
        return cut(grey, self._corners, self._side).reshape(-1, self._side)

    def _squares(self, strip: Image, trim: int) -> Image:
        strip = cv2.resize(strip, None, fx=1 / self._shrink, fy=1 / self._shrink, interpolation=cv2.INTER_AREA)
        side = strip.shape[1]
        return detail(strip).reshape(-1, side, side)[:, trim:-trim, trim:-trim]
