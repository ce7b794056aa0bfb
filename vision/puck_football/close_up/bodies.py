"""A puck's body under its top: how wide it is, and where its foot stands.

The foot is what lies on the table, and nothing but the puck's visible wall tells how far it appears from the top.
Lengths here are pixels of a patch centred on the crosshair, in which the puck's radius is about `RADIUS_PX`.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.pixels import slopes
from common.arrays import Floats, Image
from vision.pieces.rims import spoke_directions
from vision.puck_football.rings import RADIUS_PX
from vision.scene.exposure import FAINT_EDGE, log_levels
from vision.scene.masks import dilated

SIDE_PX = 6 * RADIUS_PX + 1
NORMALS = spoke_directions(48)
RADII = RADIUS_PX * np.arange(0.9, 1.3, 0.025)
STEEPEST_WALL = 1.3
"""How far a foot can appear from its top, in heights of the puck, before the angle is too low to judge from."""
RIM_DEPTH, FOOT_DEPTH = 0.14, 0.98
"""Bevels keep a puck's widest circles off its top and its foot: they lie these shares of its height down."""
CLEAR_OUTLINE, FAINT_OUTLINE = 0.38, 0.27
"""An outline that shows this clearly is the puck's, or a line on it. One that shows this faintly cannot be ruled out:
the foot may be in the dark."""
OUTER_SHARE, RIVAL = 0.6, 0.8
"""With these shares of the clearest outline's evidence, one around it is preferred, and any other is kept."""
INSIDE_PX = 2.0
"""An outline this far inside another is a line on the puck: the edge of its cap, or a groove in its wall."""
BEVEL_WALL, BEVEL_TO_WALL = 0.5, 3.0
"""A wall shorter than that share of the height may be only the bevel of one that much longer, lost in the dark."""
SHADOW_WEIGHT = 0.3


@dataclass(frozen=True)
class PuckBody:
    radius_px: float
    wall_px: Floats
    """From the centre of the top to the centre of the foot."""

    @cached_property
    def extents(self) -> Floats:
        return np.asarray(self.radius_px + _depths(self.wall_px) * (NORMALS @ self.wall_px))

    def encloses(self, other: "PuckBody") -> bool:
        """Whether it is the other with a wider rim, or with a longer wall and so close to it half the way round."""
        beyond = self.extents - other.extents
        akin = np.quantile(beyond, 0.4) < 2 * INSIDE_PX or np.linalg.norm(self.wall_px - other.wall_px) < INSIDE_PX
        return bool(akin and beyond.min() > -1.5 * INSIDE_PX and beyond.max() > INSIDE_PX and beyond.mean() > 0)


def plausible_bodies(patch: Image, squatness: float) -> list[PuckBody]:
    """Every body whose outline the picture allows, the best first. `squatness` is its height over its radius."""
    outlines = _outlines(_edge_maps(patch), STEEPEST_WALL * squatness * RADII[-1])
    if not outlines or outlines[0][0] < CLEAR_OUTLINE:
        return []
    strongest, best = outlines[0]
    for seen, body in outlines[1:]:
        if seen >= max(CLEAR_OUTLINE, OUTER_SHARE * strongest) and body.encloses(best):
            best = body
    rivals = (
        body for seen, body in outlines if body.encloses(best) or (seen > RIVAL * strongest and not best.encloses(body))
    )
    bevel = np.linalg.norm(best.wall_px) < BEVEL_WALL * squatness * best.radius_px
    return [best, *rivals, *([PuckBody(best.radius_px, BEVEL_TO_WALL * best.wall_px)] if bevel else [])]


def _outlines(edges: Image, longest_wall_px: float) -> list[tuple[float, PuckBody]]:
    """Each body whose outline shows better than those of its near neighbours, the clearest first."""
    steps = np.arange(-round(longest_wall_px), round(longest_wall_px) + 1.0)
    walls = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    evidence = np.stack([_evidence(edges, radius, walls) for radius in RADII]) * (np.hypot(*walls.T) <= longest_wall_px)
    around = np.stack([dilated(layer.reshape(len(steps), -1), 5).ravel() for layer in evidence])
    around = np.stack([around[max(i - 2, 0) : i + 3].max(0) for i in range(len(RADII))])
    peaks = np.argwhere((evidence == around) & (evidence >= FAINT_OUTLINE))
    return sorted(((float(evidence[i, j]), PuckBody(RADII[i], walls[j])) for i, j in peaks), key=lambda peak: -peak[0])


def _depths(walls: Floats) -> Floats:
    """By normal, how far down the circle lies that makes the outline: the foot on the camera's side, else the rim."""
    return np.where(walls @ NORMALS.T > 0, FOOT_DEPTH, RIM_DEPTH)


def _evidence(edges: Image, radius: float, walls: Floats) -> Floats:
    """For each wall, how much of the outline shows. The weakest third counts most, so that it must close."""
    points = SIDE_PX // 2 + radius * NORMALS + _depths(walls)[..., None] * walls[:, None]
    x, y = np.rint(points).astype(np.intp).clip(0, SIDE_PX - 1).T
    seen = edges[np.arange(len(NORMALS))[:, None], y, x]
    thirds = np.stack([np.roll(seen, turn, 0)[: len(NORMALS) // 3].mean(0) for turn in range(0, len(NORMALS), 4)])
    return np.asarray(np.sqrt(seen.mean(0) * thirds.min(0)))


def _edge_maps(patch: Image) -> Image:
    """By normal and pixel, how clearly an edge faces that way. One that only brightens outward may be a shadow's."""
    tones = log_levels(np.maximum(patch, 0))
    dx, dy = slopes(tones)
    total = (dx * dx + dy * dy).mean(-1)
    y, x = np.mgrid[:SIDE_PX, :SIDE_PX].astype(np.float32)
    edges = []
    for nx, ny in NORMALS.astype(np.float32):
        outward = dx * nx + dy * ny
        steep = (outward * outward).mean(-1)
        beside = [cv2.remap(steep, x + step * nx, y + step * ny, cv2.INTER_LINEAR) for step in (-2.0, 2.0)]
        crest = steep / (np.maximum(steep, np.maximum(*beside)) + 1e-9)
        clarity = crest * steep / (steep + 5 * (total - steep) + FAINT_EDGE**2)
        brightening = np.maximum(outward.mean(-1), 0) ** 2 / (steep + 1e-9)
        edges.append(clarity * (1 - (1 - SHADOW_WEIGHT) * np.clip(10 * brightening - 8.7, 0, 1)))
    return np.stack(edges)
