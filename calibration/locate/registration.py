"""Bringing a rough camera onto the board's artwork, coarse to fine, and checking it over the whole surface."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calibration.camera import adjustment
from calibration.camera.fitting import Fit, Marks, aimed, fit_camera, oddness, usual_camera
from calibration.camera.model import Camera
from calibration.locate.artwork import Artwork, FramePyramid, Scale
from calibration.locate.patches import SIDE_PX, Indices, detail
from calibration.locate.search import guesses
from common.arrays import Flags, Floats
from common.errors import CalibrationError

COARSE_REACH_PX, MIDDLE_REACH_PX = 6, 3
GROWTH_ROUNDS = 6
FEWEST_MARKS = 8
MOST_MAGNIFIED = 2.2
LEAST_IN_VIEW = 0.25
LEAST_FOUND = 0.45
"""The share of the artwork in view that must be found: arms and pieces hide the rest."""
BLANK = 0.4
"""Where the picture has less than this share of the contrast expected, the artwork is covered, not contradicted."""
LEAST_OF_SHOWN = 0.62
"""Of the artwork that is not covered. A board that only resembles this one reaches about half."""
BEYOND_DOUBT, SECOND_OPINIONS = 0.8, 6
"""Short of this agreement, that many further guesses are tried, since one may be better still."""
TORN_SIGMAS, TORN_RATIO = 3.0, 2.8
"""If a fifth of the patches lie this far out, and this much further than most, the layout is not the same."""
ODD_SIGMAS, ODD_AGREEMENT = 6, 0.9
"""A strange enough camera makes a board fit its look-alike, so a strange camera needs a closer match."""
MOST_STRETCH = 0.008
"""Proportions further off than a tape can explain are those of another board with the same artwork."""
REGIONS, LEAST_IN_REGION, MOST_REGIONS_FAILED = 12, 0.35, 0.2
"""Another board, or this one a yard line out, is contradicted across whole regions."""


@dataclass(frozen=True)
class PatchSurvey:
    """What became of each patch of the artwork under one camera."""

    scale: Scale
    sought: Flags
    found: Flags
    contradicted: Flags
    marks: Marks
    camera: Camera

    @property
    def share(self) -> float:
        return float(self.found.sum() / max(self.sought.sum(), 1))

    @property
    def agreement(self) -> float:
        """The share found, of the artwork that is in view and not covered."""
        return float(self._weights[self.found].sum() / max(self._weights[self.found | self.contradicted].sum(), 1))

    @property
    def convincing(self) -> bool:
        """Whether the artwork was found all over the part in view."""
        weights = self._weights
        sought, found = weights[self.sought].sum(), weights[self.found].sum()
        if self.scale.with_pieces:
            return bool(found >= max(FEWEST_MARKS, LEAST_IN_REGION * sought))
        if found < max(FEWEST_MARKS / 2, LEAST_FOUND * sought) or sought < LEAST_IN_VIEW * weights.sum():
            return False
        found_in, shown_in = (
            np.bincount(self._regions, weights * it) for it in (self.found, self.found | self.contradicted)
        )
        failed = (found_in < LEAST_IN_REGION * shown_in)[shown_in >= 2]
        return self.agreement >= LEAST_OF_SHOWN and bool(failed.sum() <= MOST_REGIONS_FAILED * len(failed))

    @property
    def torn(self) -> bool:
        """Whether part of the artwork fits exactly and part only nearly, as another edition of a board does."""
        usual, far = np.quantile(np.linalg.norm(self.marks.misfit(self.camera), axis=1), (0.5, 0.8))
        return bool(far > max(TORN_SIGMAS, TORN_RATIO * usual))

    def fitted(self, keep_lens: bool = False) -> Camera:
        """The camera that best explains what was found."""
        if len(self.marks) < FEWEST_MARKS:
            return self.camera
        return fit_camera(self.marks, self.camera, self.scale.size_mm, keep_lens=keep_lens, steps=8).camera

    @cached_property
    def _weights(self) -> Floats:
        """Straight edges fit anywhere, and faint detail may be grain that this table does not have."""
        patches = self.scale.patches
        return np.asarray(patches.cornered * np.minimum(patches.contrast / np.quantile(patches.contrast, 0.75), 1) ** 2)

    @property
    def _regions(self) -> Indices:
        width, height = self.scale.size_mm
        columns = max(1, round((REGIONS * width / height) ** 0.5))
        rows = max(1, round(REGIONS / columns))
        column, row = (self.scale.centres_mm / (width / columns, height / rows)).astype(np.intp).T
        return np.asarray(row * columns + column)


def survey(
    scale: Scale, scene: FramePyramid, camera: Camera, reach_px: int = 0, among: Flags | None = None
) -> PatchSurvey:
    """Look for the artwork's patches near where the camera puts them."""
    view = scale.view(camera)
    patch_px = SIDE_PX / scale.px_per_mm / camera.mm_per_px(np.divide(scale.size_mm, 2))
    sought = camera.sees(scale.centres_mm, 0.6 * patch_px)
    if among is not None:
        sought &= among
    patches = scale.patches if sought.all() else scale.patches[sought]
    shifts = patches.find(detail(scene.render(view)), reach_px)
    found, contradicted = sought.copy(), sought.copy()
    usual_contrast = np.median(shifts.contrast[shifts.found]) if shifts.found.any() else 0
    found[sought], contradicted[sought] = shifts.found, ~shifts.found & (shifts.contrast > BLANK * usual_contrast)
    xy_mm = scale.centres_mm[found]
    px = camera.project(xy_mm + shifts.px[shifts.found] / scale.px_per_mm)
    whitening = shifts.whitening[shifts.found] @ np.linalg.inv(camera.px_by_mm(xy_mm)) * scale.px_per_mm
    return PatchSurvey(scale, sought, found, contradicted, Marks(xy_mm, px, whitening), camera)


def grow(artwork: Artwork, scene: FramePyramid, fit: Fit, keep_lens: bool = False) -> Fit | None:
    """Spread a rough fit over the board, seeking only patches that it places too well to be taken for a neighbour."""
    scale = artwork.coarse
    for _ in range(GROWTH_ROUNDS):
        if not plausible(fit.camera, artwork):
            return None
        spread = adjustment.spread_mm(fit.camera, fit.covariance, scale.centres_mm, artwork.middle_mm)
        near = spread * scale.px_per_mm < COARSE_REACH_PX / 3
        seen = survey(scale, scene, fit.camera, COARSE_REACH_PX, near)
        if len(seen.marks) < FEWEST_MARKS or seen.share < LEAST_IN_REGION:
            return None
        before, fit = fit.camera, fit_camera(seen.marks, fit.camera, artwork.size_mm, keep_lens=keep_lens, steps=6)
        in_view = scale.centres_mm[before.sees(scale.centres_mm)]
        moved_px = np.abs(fit.camera.project(in_view) - before.project(in_view)).max()
        if moved_px * before.mm_per_px(artwork.middle_mm) * scale.px_per_mm < MIDDLE_REACH_PX / 2:
            break
    return fit if plausible(fit.camera, artwork) else None


def register(artwork: Artwork, scene: FramePyramid, rough: Fit, keep_lens: bool = False) -> PatchSurvey | None:
    """The survey under a camera good to a fraction of a pixel, or None unless the whole board then matches."""
    fit = grow(artwork, scene, rough, keep_lens)
    if fit is None:
        return None
    camera = survey(artwork.middle, scene, fit.camera, MIDDLE_REACH_PX).fitted(keep_lens)
    if not plausible(camera, artwork) or max(abs(camera.stretch), abs(camera.skew)) > MOST_STRETCH:
        return None
    seen = survey(artwork.middle, scene, camera)
    forced = not keep_lens and oddness(camera) > ODD_SIGMAS and seen.agreement < ODD_AGREEMENT
    return seen if seen.convincing and not forced else None


def locate(artwork: Artwork, scene: FramePyramid, lens: Camera | None = None) -> PatchSurvey | None:
    """Search the whole picture for the board, through a known lens if one is given."""
    best, tries_since = None, 0
    for rough in _rough_fits(artwork, scene, lens):
        seen = register(artwork, scene, rough, keep_lens=lens is not None)
        if seen and (best is None or seen.agreement > best.agreement):
            best = seen
        tries_since += best is not None
        if best and (best.agreement > BEYOND_DOUBT or tries_since > SECOND_OPINIONS):
            break
    return best


def closest_survey(artwork: Artwork, scene: FramePyramid, middle: PatchSurvey, keep_lens: bool = False) -> PatchSurvey:
    """The survey at the fine scale, unless the picture is too coarse or too noisy to gain by it."""
    camera = middle.fitted(keep_lens)
    if camera.mm_per_px(artwork.middle_mm) * artwork.fine.px_per_mm > MOST_MAGNIFIED:
        return survey(artwork.middle, scene, camera)
    fine = survey(artwork.fine, scene, camera)
    return fine if fine.share > middle.share / 2 else survey(artwork.middle, scene, camera)


def _rough_fits(artwork: Artwork, scene: FramePyramid, lens: Camera | None) -> Iterator[Fit]:
    for guess in guesses(artwork, scene, None if lens is None else lens.mirrored):
        try:
            start = aimed(lens or replace(usual_camera(scene.size_px), mirrored=guess.mirrored), guess.marks)
        except CalibrationError:
            continue
        yield fit_camera(guess.marks, start, artwork.size_mm, keep_lens=lens is not None, steps=5)


def plausible(camera: Camera, artwork: Artwork) -> bool:
    """Whether the camera is above the board, faces it, and shows it large enough to match."""
    if not (camera.position_mm[2] > 0 and camera.tilt_degrees < 70 and camera.seen(artwork.middle_mm)[2] > 0):
        return False
    return 0.02 < camera.mm_per_px(artwork.middle_mm) * artwork.coarse.px_per_mm < 2
