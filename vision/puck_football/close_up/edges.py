"""The back edge: found exactly near two rough clicks, and which side of it the table is on."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.pixels import sampled
from common.arrays import Floats, Image
from vision.puck_football.close_up.bodies import RIVAL

BESIDE_RADII = np.linspace(1.5, 6.0, 30)
"""Along the edge from the puck: clear of it and its wall, and near enough that no lens bends the line."""
SLOPPY_RADII, LEAST_SLOPPY_PX = 0.35, 5.0
"""How far off the edge a click may be."""
SAMPLES_ACROSS = 41
CLEAR_EDGE = 0.27
SIDE_RADII = np.linspace(0.4, 1.6, 12)
"""Across the edge: within even a narrow trough."""
WOOD_HUES, WOOD_SATURATIONS = (9, 28), (35, 175)
"""On OpenCV's scales. They only tell the trough from the paint, and a click on the surface overrules them."""
MORE_WOOD = 0.4


@dataclass(frozen=True)
class Edge:
    point_px: Floats
    along: Floats
    sigma_px: float

    @property
    def normal(self) -> Floats:
        return np.array([-self.along[1], self.along[0]])


def fit_edge(bgr: Image, clicks_px: Floats, puck_px: Floats, radius_px: float) -> Edge | None:
    """The straight line near the clicks across which the colour changes most, judged on both sides of the puck."""
    along = (clicks_px[1] - clicks_px[0]) / np.linalg.norm(clicks_px[1] - clicks_px[0])
    rough = Edge(clicks_px[0] + ((puck_px - clicks_px[0]) @ along) * along, along, np.inf)
    stations = np.concatenate([-BESIDE_RADII[::-1], BESIDE_RADII]) * radius_px
    across = np.linspace(-1, 1, SAMPLES_ACROSS) * max(SLOPPY_RADII * radius_px, LEAST_SLOPPY_PX) * 1.5
    colours, in_view = _strip(bgr, rough, stations, across)
    steep = np.linalg.norm(np.gradient(cv2.GaussianBlur(colours, (5, 3), 0), axis=1), axis=-1)[in_view]
    stations = stations[in_view]
    if len(stations) < len(BESIDE_RADII) / 2:
        return None
    clarity = (steep / (steep.max(1, keepdims=True) + np.median(steep) + 1e-3)) ** 2
    ends, votes = _line_votes(clarity, (stations - stations[0]) / (stations[-1] - stations[0]))
    if votes.max() < CLEAR_EDGE:
        return None
    first, last = np.interp(ends, np.arange(SAMPLES_ACROSS), across).T
    slopes = (last - first) / (stations[-1] - stations[0])
    at_puck, best = first - slopes * stations[0], np.argmax(votes)
    spread = np.abs(at_puck[votes >= RIVAL * votes.max()] - at_puck[best]).max()
    direction = along + slopes[best] * rough.normal
    return Edge(rough.point_px + at_puck[best] * rough.normal, direction / np.linalg.norm(direction), float(spread) / 3)


def surface_side(bgr: Image, edge: Edge, radius_px: float) -> float | None:
    """1 if the playing surface lies along the edge's normal, -1 if against it: it is painted, the trough bare."""
    stations = np.concatenate([-BESIDE_RADII, BESIDE_RADII]) * radius_px
    wood = []
    for sign in (1, -1):
        colours, in_view = _strip(bgr, edge, stations, sign * SIDE_RADII * radius_px)
        if not in_view.any():
            return None
        hue, saturation, _ = cv2.split(cv2.cvtColor(colours[in_view].astype(np.uint8), cv2.COLOR_BGR2HSV))
        wood.append(np.mean(_within(hue, WOOD_HUES) & _within(saturation, WOOD_SATURATIONS)))
    return float(np.sign(wood[1] - wood[0])) if abs(wood[1] - wood[0]) > MORE_WOOD else None


def _line_votes(clarity: Image, shares: Floats) -> tuple[Floats, Floats]:
    """Every line down a strip, as the columns of its two ends, and the mean clarity along it."""
    ends = np.stack(np.meshgrid(*[np.arange(0, SAMPLES_ACROSS - 0.9, 0.25)] * 2), -1).reshape(-1, 2)
    columns = (ends[:, :1] * (1 - shares) + ends[:, 1:] * shares).astype(np.float32)
    rows = np.tile(np.arange(len(shares), dtype=np.float32), (len(ends), 1))
    return ends, np.asarray(cv2.remap(clarity, columns, rows, cv2.INTER_LINEAR).mean(1), np.float64)


def _within(values: Image, span: tuple[int, int]) -> Image:
    return np.asarray((span[0] <= values) & (values <= span[1]))


def _strip(bgr: Image, edge: Edge, stations: Floats, across: Floats) -> tuple[Image, Image]:
    """Colours by station along the edge and distance across it, and which stations lie wholly in the picture."""
    points = (edge.point_px + stations[:, None, None] * edge.along + across[:, None] * edge.normal).astype(np.float32)
    in_view = ((points >= 0) & (points <= np.array(bgr.shape[1::-1]) - 1)).all((1, 2))
    return sampled(bgr, points).astype(np.float32), in_view
