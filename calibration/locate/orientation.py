"""Which way round a board lies, when its artwork is nearly the same turned or mirrored."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera import adjustment
from calibration.camera.model import Camera
from calibration.locate.artwork import Artwork, FramePyramid
from calibration.locate.patches import Patches, detail
from common.arrays import Floats, Image

CLEARLY_ALIKE, CLEAR_LEAD = 0.7, 0.3
"""A patch votes for one way round when it matches well that way, and this much better than the other way."""
VOTERS, DECIDING_VOTES = 500, 2
DECIDING_COLOUR = 0.25
"""The lead in correlation of hues that tells a red end from a blue one."""
HUE_CELLS = 48


@dataclass(frozen=True)
class Way:
    """One way in which the board may lie."""

    camera: Camera
    likeness: Floats
    hue_likeness: float

    def beats(self, other: "Way") -> bool:
        """By lettering and shapes if they tell, since the picture's colours may be off; otherwise by colour."""
        ours, theirs = self._votes(other), other._votes(self)
        if max(ours, theirs) >= 2 * min(ours, theirs) + DECIDING_VOTES:
            return ours > theirs
        return self.hue_likeness > other.hue_likeness + DECIDING_COLOUR

    def _votes(self, other: "Way") -> int:
        return int(((self.likeness > CLEARLY_ALIKE) & (self.likeness > other.likeness + CLEAR_LEAD)).sum())


def likeliest_ways(artwork: Artwork, scene: FramePyramid, camera: Camera) -> list[Camera]:
    """Of the cameras that show the same outline, those that no other beats; unmirrored ones if any are left."""
    turns = range(0, 4, 1 if artwork.board.square else 2)
    scale = artwork.middle
    centred = artwork.middle_mm - np.array(scale.view(camera).size_mm) / 2
    view = replace(scale.view(camera), corner_mm=(centred[0], centred[1]))
    # The patches are the camera's, so that what an arm hides is hidden from every way alike.
    patches = Patches.best_of(detail(scene.render(view)), VOTERS)
    patches = patches[patches.cornered]
    hues, own_hues = _hues_seen(artwork, scene, camera), _hues(artwork.picture)
    ways = []
    for mirror in (False, True):
        base = adjustment.reflected(camera, artwork.middle_mm) if mirror else camera
        for turn in turns:
            likeness = patches.find(cv2.resize(_laid(scale.detail, mirror, turn), view.size_px)).likeness
            hue_likeness = float((_laid(own_hues, mirror, turn) * hues).sum())
            ways.append(Way(adjustment.turned(base, turn, artwork.middle_mm) if turn else base, likeness, hue_likeness))
    unbeaten = [way.camera for way in ways if not any(other.beats(way) for other in ways)] or [camera]
    return [way for way in unbeaten if not way.mirrored] or unbeaten


def _laid(image: Image, mirror: bool, quarter_turns: int) -> Image:
    """The board's picture as the camera found would see it, were the true camera mirrored and then turned."""
    turned = np.rot90(image, -quarter_turns)
    return np.ascontiguousarray(turned[:, ::-1] if mirror else turned)


def _hues_seen(artwork: Artwork, scene: FramePyramid, camera: Camera) -> Image:
    view = artwork.coarse.view(camera)
    return _hues(view.render(scene.image, border=cv2.BORDER_CONSTANT))


def _hues(image: Image) -> Image:
    """A small map of colour without brightness or cast, of unit length if it has any colour; zeros if grey."""
    if image.ndim == 2:
        return np.zeros((HUE_CELLS, HUE_CELLS, 3))
    sampled = cv2.resize(image, (4 * HUE_CELLS, 4 * HUE_CELLS), interpolation=cv2.INTER_NEAREST)
    cells = cv2.resize(sampled, (HUE_CELLS, HUE_CELLS), interpolation=cv2.INTER_AREA) + 10.0
    shares = cells / cells.sum(-1, keepdims=True)
    shares -= shares.mean((0, 1))
    # The floor keeps the faint tints of plain wood from deciding anything.
    return np.asarray(shares / max(float(np.linalg.norm(shares)), 0.08 * HUE_CELLS))
