"""Following a painted edge all the way round a rough outline."""

from dataclasses import dataclass

import numpy as np

from common.arrays import Flags, Floats
from vision.teaching.edges import Indices
from vision.teaching.lines import BLUR_MM, FAINTEST_STEP, PITCH_MM
from vision.teaching.profiles import ColourStep, changes, in_light, steps
from vision.teaching.surface import Surface

OFFSETS_MM = np.arange(-7, 12, PITCH_MM)
SLIPS = np.arange(-12, 13)
"""In samples: how far one station's edge is sought from where the others have it."""
REACH_MM = 4.0
BORDER_MM = 3.0
"""This near the surface's own border, an outline needs no paint."""
FEWEST_STATIONS = 12
WIDEST_PAINT_MM = 7.0
SECOND_EDGE_SHARE = 0.22
"""A line's outer edge may be this faint beside its inner one. A sharpened edge's halo is fainter still."""
ALL_ROUND = 0.85
"""The share of the way round for which an outer edge must show. A neighbour's edge shows on some sides only."""
SHOWING = 0.3


@dataclass(frozen=True)
class Rim:
    points: Floats
    side: Floats
    """Which side of a polygon each belongs to."""
    seen: Flags
    strength: float


def rim_near(surface: Surface, points: Floats, normals: Floats, side: Floats, outer: bool) -> Rim | None:
    """The clearest edge by those points or, with `outer`, the far side of the line whose inner edge that is."""
    inland = surface.holds(points, BORDER_MM)
    if inland.sum() < FEWEST_STATIONS:
        return None
    points, normals, side = points[inland], normals[inland], side[inland]
    colours = surface.colours(points[:, None] + normals[:, None] * OFFSETS_MM[:, None])
    slips, likeness = _slips(changes(colours, OFFSETS_MM, BLUR_MM))
    colours = colours[np.arange(len(colours))[:, None], _windows(slips)]
    change = changes(colours, OFFSETS_MM, BLUR_MM)
    found = steps(np.median(change, 0), OFFSETS_MM)
    edge = _clearest([step for step in found if abs(step.at) < REACH_MM])
    if edge is None or edge.strength < FAINTEST_STEP:
        return None
    at_mm = _unbloomed(_outer_edge(edge, found, change), colours) if outer else edge.at
    seen = (likeness > SHOWING) & (np.abs(slips) < SLIPS[-1])
    return Rim(points + normals * (at_mm + slips * PITCH_MM)[:, None], side, seen, edge.strength)


def _windows(slips: Indices) -> Indices:
    return np.asarray(np.clip(np.arange(len(OFFSETS_MM)) + slips[:, None], 0, len(OFFSETS_MM) - 1))


def _slips(change: Floats) -> tuple[Indices, Floats]:
    """How far each station's profile lies from the one that they share, and how strongly it shows that."""
    near = np.exp(-0.5 * (OFFSETS_MM / 2.5) ** 2).astype(np.float32)
    change, windows, rows = change.astype(np.float32), _windows(SLIPS), np.arange(len(change))[:, None]
    best = np.full(len(change), len(SLIPS) // 2)
    for _ in range(2):
        usual = np.median(change[rows, windows[best]], 0)
        matches = np.tensordot(change, (usual * near[:, None])[windows[::-1]], ((1, 2), (1, 2)))
        best = matches.argmax(1)
    return SLIPS[best], matches.max(1) / max(float((usual**2).sum(1) @ near), 1e-9)


def _outer_edge(edge: ColourStep, found: list[ColourStep], change: Floats) -> ColourStep:
    def all_round(step: ColourStep) -> bool:
        shown = change[:, np.abs(OFFSETS_MM - step.at).argmin()] @ step.change / step.strength**2
        return bool((shown > SHOWING).mean() > ALL_ROUND)

    beside = [step for step in found if 0 < abs(step.at - edge.at) < WIDEST_PAINT_MM]
    other = _clearest(
        [step for step in beside if step.strength > SECOND_EDGE_SHARE * edge.strength and all_round(step)]
    )
    return other if other and other.at > edge.at else edge


def _unbloomed(edge: ColourStep, colours: Floats) -> float:
    found = steps(changes(np.median(in_light(colours), 0), OFFSETS_MM, PITCH_MM), OFFSETS_MM)
    return (
        _clearest([step for step in found if abs(step.at - edge.at) < 1 and step.change @ edge.change > 0]) or edge
    ).at


def _clearest(found: list[ColourStep]) -> ColourStep | None:
    return max(found, key=lambda step: step.strength, default=None)
