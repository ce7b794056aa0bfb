"""Bringing a rough camera onto the board's artwork, coarse to fine, and checking it over the whole surface."""

from dataclasses import dataclass, replace

import numpy as np

from calibration import adjustment
from calibration.arrays import Flags
from calibration.artwork import Artwork, Scale, Scene
from calibration.camera import Camera
from calibration.errors import CalibrationError
from calibration.fitting import Fit, Marks, aimed, fit_camera, usual_camera
from calibration.patches import SIDE_PX, detail
from calibration.search import guesses

COARSE_REACH_PX, MIDDLE_REACH_PX = 6, 3
GROWTH_ROUNDS = 6
FEWEST_MARKS = 8
REGIONS = 12
SHARE_OVERALL, SHARE_IN_REGION, REGIONS_ALLOWED_HIDDEN = 0.5, 0.35, 0.26
"""Arms and pieces hide some artwork; another board, or this one a yard line out, fails in whole regions."""


@dataclass(frozen=True)
class Survey:
    """What became of each patch of the artwork under one camera."""

    scale: Scale
    sought: Flags
    found: Flags
    marks: Marks

    @property
    def share(self) -> float:
        return float(self.found.sum() / max(self.sought.sum(), 1))

    @property
    def convincing(self) -> bool:
        """Whether the artwork was found all over the part in view. Straight edges do not count: they fit anywhere."""
        counted = self.sought & self.scale.patches.cornered
        if self.found[counted].sum() < FEWEST_MARKS or self.found[counted].mean() < SHARE_OVERALL:
            return False
        width, height = self.scale.size_mm
        columns = max(1, round((REGIONS * width / height) ** 0.5))
        rows = max(1, round(REGIONS / columns))
        column, row = (self.scale.centres_mm[counted] / (width / columns, height / rows)).astype(int).T
        sought, found = np.bincount(row * columns + column), np.bincount(row * columns + column, self.found[counted])
        failed = (found < SHARE_IN_REGION * sought)[sought >= 3]
        return bool(failed.sum() <= REGIONS_ALLOWED_HIDDEN * len(failed))


def survey(scale: Scale, scene: Scene, camera: Camera, reach_px: int = 0, among: Flags | None = None) -> Survey:
    """Look for the artwork's patches near where the camera puts them."""
    view = scale.view(camera)
    patch_px = SIDE_PX / scale.px_per_mm / camera.mm_per_px(np.divide(scale.size_mm, 2))
    sought = camera.sees(scale.centres_mm, 0.6 * patch_px)
    if among is not None:
        sought &= among
    patches = scale.patches if sought.all() else scale.patches[sought]
    shifts = patches.find(detail(scene.render(view)), reach_px)
    found = sought.copy()
    found[sought] = shifts.found
    xy_mm = scale.centres_mm[found]
    px = camera.project(xy_mm + shifts.px[shifts.found] / scale.px_per_mm)
    whitening = shifts.whitening[shifts.found] @ np.linalg.inv(camera.px_by_mm(xy_mm)) * scale.px_per_mm
    return Survey(scale, sought, found, Marks(xy_mm, px, whitening))


def grow(artwork: Artwork, scene: Scene, fit: Fit, keep_lens: bool = False) -> Fit | None:
    """Spread a rough fit over the board, seeking only patches that it places too well to be taken for a neighbour."""
    scale = artwork.coarse
    for _ in range(GROWTH_ROUNDS):
        if not plausible(fit.camera, artwork):
            return None
        spread = adjustment.spread_mm(fit.camera, fit.covariance, scale.centres_mm, artwork.middle_mm)
        near = spread * scale.px_per_mm < COARSE_REACH_PX / 3
        seen = survey(scale, scene, fit.camera, COARSE_REACH_PX, near)
        if len(seen.marks) < FEWEST_MARKS or seen.share < SHARE_IN_REGION:
            return None
        before, fit = fit.camera, fit_camera(seen.marks, fit.camera, artwork.size_mm, keep_lens=keep_lens, steps=6)
        in_view = scale.centres_mm[before.sees(scale.centres_mm)]
        moved_px = np.abs(fit.camera.project(in_view) - before.project(in_view)).max()
        if moved_px * before.mm_per_px(artwork.middle_mm) * scale.px_per_mm < MIDDLE_REACH_PX / 2:
            break
    return fit if plausible(fit.camera, artwork) else None


def refine(scale: Scale, scene: Scene, camera: Camera, reach_px: int = 0, keep_lens: bool = False) -> Fit | None:
    marks = survey(scale, scene, camera, reach_px).marks
    if len(marks) < FEWEST_MARKS:
        return None
    return fit_camera(marks, camera, scale.size_mm, keep_lens=keep_lens, steps=8)


def register(artwork: Artwork, scene: Scene, rough: Fit, keep_lens: bool = False) -> Fit | None:
    """The fit to within a fraction of a pixel at the middle scale, or None unless the whole board then matches."""
    fit = grow(artwork, scene, rough, keep_lens)
    fit = fit and refine(artwork.middle, scene, fit.camera, MIDDLE_REACH_PX, keep_lens)
    if fit and plausible(fit.camera, artwork) and survey(artwork.middle, scene, fit.camera).convincing:
        return fit
    return None


def locate(artwork: Artwork, scene: Scene, lens: Camera | None = None) -> Fit | None:
    """Search the whole picture for the board, through a known lens if one is given."""
    for guess in guesses(artwork, scene):
        if lens is not None and lens.mirrored != guess.mirrored:
            continue
        try:
            start = aimed(lens or replace(usual_camera(scene.size_px), mirrored=guess.mirrored), guess.marks)
        except CalibrationError:
            continue
        rough = fit_camera(guess.marks, start, artwork.size_mm, keep_lens=lens is not None, steps=5)
        if fit := register(artwork, scene, rough, keep_lens=lens is not None):
            return fit
    return None


def plausible(camera: Camera, artwork: Artwork) -> bool:
    """Whether the camera is above the board, faces it, and shows it large enough to match."""
    if not (camera.position_mm[2] > 0 and camera.tilt_degrees < 70 and camera.seen(artwork.middle_mm)[2] > 0):
        return False
    return 0.02 < camera.mm_per_px(artwork.middle_mm) * artwork.coarse.px_per_mm < 2
