"""Finding the puck and the defenders in one picture."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from calibration.arrays import Floats, Image
from calibration.boards import PuckFootballBoard
from calibration.table import Table
from vision.puck_football.crosshair import CLEAR_CROSSHAIR, Crosshair, find_crosshair
from vision.puck_football.observations import Defender, Point, Puck
from vision.puck_football.planes import Artwork, Box, Hinge, Plane
from vision.puck_football.rings import SMALLEST_RING, WINDOW_SLACK
from vision.puck_football.search import Search
from vision.puck_football.targets import beyond_surface
from vision.puck_football.tops import Top, look_at

TROUGH_DIAMETERS = 2.2
"""How far around the surface a puck is looked for."""
TROUGH_DEPTH_MM = 14.0
"""Board files do not give it. It moves only the reported place of a puck that is a miss anyway."""
TROUGH_SIGMA_MM = 4.0
TILTS_DEG = (18.0, 27.0, 38.0)
BALANCE_MM = 2.0
"""A puck can lie flat with its centre this far past an edge, allowing for the error of measuring it."""
PUCK_CANDIDATES = 7
DEFENDER_CANDIDATES = 24
LEAST_DEFENDER_VOTE = 0.3
LEAST_FIT = 0.62
SURE_FIT = 0.8
"""A flat puck that fits this well is the puck: no tilted one need be tried."""
BLOTCHY_LEVELS = 50.0
LEAST_PLAINNESS = 0.5
"""The edge of a shadow can make a real piece blotchy, so perfect circles must be able to outweigh that."""
PRINTED_LIKENESS = 0.6
DEPTHS_MM = np.arange(-1.0, 3.6, 0.3)
"""How far below the puck's top its fitted edge may lie: a cap has thickness, and a rim is bevelled."""
WINDOW_DEPTH_MM, RIM_DEPTH_MM = (0.5, 0.7), (1.6, 1.0)
"""The mean and the sigma of that depth."""
DETECTOR_PX = 0.1
"""What no fit averages away: the camera's sharpening, compression and uneven light on an edge."""
CAP_RING = 0.92


class Finder:
    """Keep one for as long as the camera stays put: it remembers the views that it searches."""

    def __init__(self, table: Table[PuckFootballBoard]) -> None:
        self.table = table
        self._board = table.board
        self._artwork = Artwork(table.design)
        self._flat = Plane(table.camera, table.board.puck.height)
        self._window = table.board.puck.window / table.board.puck.diameter
        self._windowed = self._window > SMALLEST_RING + WINDOW_SLACK

    def puck(self, bgr: Image, box: Box | None = None) -> Puck | None:
        """The puck, if it is in plain view, anywhere or with its centre in that box."""
        search = self._everywhere if box is None else self._puck_search(self._flat, box)
        fit, best = LEAST_FIT, None
        for _, xy in search.candidates(bgr, PUCK_CANDIDATES):
            for top in self._poses(bgr, xy):
                if (its_fit := self._fit(top)) >= SURE_FIT:
                    return self._measure(top)
                if its_fit > fit:
                    fit, best = its_fit, top
        return best and self._measure(best)

    def pieces(self, pictures: Sequence[Image]) -> tuple[Puck | Defender, ...]:
        """Everything in pictures of one rest, which are averaged against their noise."""
        bgr = pictures[0] if len(pictures) == 1 else _mean(pictures)
        puck = self.puck(bgr)
        return (puck, *self.defenders(bgr, (puck.x, puck.y))) if puck else self.defenders(bgr, None)

    def puck_at(self, bgr: Image, before: Puck) -> Puck | None:
        """Measure again a puck that has moved by two millimetres at most."""
        if not before.on_surface:
            return self.puck(bgr, (before.x, before.y, before.x, before.y))
        top = self._look(bgr, self._flat, np.array([before.x, before.y]))
        return self._measure(top) if self._fit(top) >= LEAST_FIT else None

    def defenders(self, bgr: Image, puck_xy: Point | None) -> tuple[Defender, ...]:
        """Those on the surface: spare ones lie in the trough."""
        diameter, found = self._board.defender.diameter, list[Defender]()
        for vote, xy in self._defender_search.candidates(bgr, DEFENDER_CANDIDATES):
            if vote < LEAST_DEFENDER_VOTE or any(math.dist(xy, (d.x, d.y)) < diameter / 2 for d in found):
                continue
            if puck_xy and math.dist(xy, puck_xy) < self._board.puck.diameter / 2 + diameter / 4:
                continue
            top = self._defender_top(bgr, xy)
            if top and all(math.dist(top.centre_mm, (d.x, d.y)) > 0.8 * diameter for d in found):
                x, y = top.centre_mm.round(2).tolist()
                height = top.plane.height_mm
                sigma = self._sigma((x, y), height, top.sigma_mm)
                found.append(Defender(px=self._px((x, y), height), x=x, y=y, sigma=sigma))
        return tuple(defender for defender in found if beyond_surface(self._board, (defender.x, defender.y)) < 0)

    @cached_property
    def _everywhere(self) -> Search:
        around = (TROUGH_DIAMETERS - 1) * self._board.puck.diameter
        width, height = self._board.size
        return self._puck_search(self._flat, (-around, -around, width + around, height + around))

    @cached_property
    def _defender_search(self) -> Search:
        defender, (width, height) = self._board.defender, self._board.size
        box = (-defender.diameter, -defender.diameter, width + defender.diameter, height + defender.diameter)
        plane = Plane(self.table.camera, defender.height)
        return Search(plane, box, self._artwork, defender.diameter / 2, (0.97,))

    def _puck_search(self, plane: Plane, box: Box) -> Search:
        diameter = self._board.puck.diameter
        grown = (box[0] - diameter, box[1] - diameter, box[2] + diameter, box[3] + diameter)
        rings = (self._window, CAP_RING) if self._windowed else (0.97,)
        return Search(plane, grown, self._artwork, diameter / 2, rings)

    def _look(self, bgr: Image, plane: Plane, xy: Floats) -> Top:
        # A solid puck's crosshair is no ring, so it is passed over as a window is.
        puck = self._board.puck
        return look_at(bgr, plane, xy, puck, self._window if self._windowed else puck.crosshair / puck.diameter)

    def _fit(self, top: Top) -> float:
        """How like the puck a top is, from 0 to 1."""
        puck = self._board.puck
        inner = max(puck.window, puck.crosshair) / puck.diameter
        plain = _plainness(top, min(inner + 0.08, 0.8))
        if not self._windowed:
            middle = min(1.0, max(0.0, self._crosshair(top).strength) / CLEAR_CROSSHAIR)
        else:
            middle = top.rings.ring(self._window - WINDOW_SLACK, self._window + WINDOW_SLACK)
        fit = float((plain * middle * top.outline**2) ** 0.4)
        return 0.0 if fit > LEAST_FIT and top.likeness(self._artwork) > PRINTED_LIKENESS else fit

    def _poses(self, bgr: Image, guess: Floats) -> Iterator[Top]:
        """One place read as a flat puck and, near an edge, as one that has tipped over it."""
        yield self._look(bgr, self._flat, guess)
        x, y = guess.tolist()
        if abs(beyond_surface(self._board, (x, y))) > self._board.puck.diameter / 2:
            return
        seen_px = self.table.camera.project(guess, self._flat.height_mm)
        for tilt in TILTS_DEG:
            plane = Plane(self.table.camera, self._flat.height_mm, self._hinge((x, y), tilt))
            u, v = plane.facing_camera.unproject(seen_px, plane.height_mm).tolist()
            for _, xy in self._puck_search(plane, (u, v, u, v)).candidates(bgr, 2):
                # Only a puck whose centre is past the edge can tip.
                if beyond_surface(self._board, tuple(plane.place(xy)[:2])) > BALANCE_MM:
                    yield self._look(bgr, plane, xy)

    def _hinge(self, point: Point, tilt_deg: float) -> Hinge:
        low, high = sorted(end.edge for end in self._board.ends)
        edges = [((low, 0), (-1, 0)), ((high, 0), (1, 0)), ((0, 0), (0, -1)), ((0, self._board.size[1]), (0, 1))]
        return Hinge(*max(edges, key=lambda edge: np.subtract(point, edge[0]) @ edge[1]), tilt_deg)

    def _crosshair(self, top: Top) -> Crosshair:
        puck, px_per_mm = self._board.puck, top.view.px_per_mm
        mean, sigma = WINDOW_DEPTH_MM if top.rings.by_window and self._windowed else RIM_DEPTH_MM
        drops_mm = puck.height - puck.crosshair_height - DEPTHS_MM
        places = top.rings.centre_px + drops_mm[:, None] * top.wall_px / puck.height
        pixel_px = top.view.camera.mm_per_px(top.centre_mm, puck.height) * px_per_mm
        log_priors = -0.5 * ((DEPTHS_MM - mean) / sigma) ** 2
        return find_crosshair(top.patch, places, log_priors, puck.crosshair / 2 * px_per_mm, pixel_px)

    def _measure(self, top: Top) -> Puck:
        puck, crosshair = self._board.puck, self._crosshair(top)
        seen_px = top.view.camera.project(top.view.to_mm(crosshair.centre_px), top.plane.height_mm)
        plane = Plane(self.table.camera, puck.crosshair_height, top.plane.hinge)
        x, y, height = plane.place(plane.facing_camera.unproject(seen_px, plane.height_mm)).tolist()
        sigma = self._sigma((x, y), height, math.hypot(top.sigma_mm, crosshair.sigma_px / top.view.px_per_mm))
        on_surface = plane.hinge is None and beyond_surface(self._board, (x, y)) < BALANCE_MM
        if not on_surface:
            sigma = TROUGH_SIGMA_MM
        if not on_surface and plane.hinge is None:
            height -= TROUGH_DEPTH_MM
            x, y = self.table.camera.unproject(seen_px, height).tolist()
        reach, reach_sigma = (round(share * puck.crosshair / 2, 2) for share in crosshair.reach())
        return Puck(
            px=self._px((x, y), height),
            x=round(x, 2),
            y=round(y, 2),
            sigma=sigma,
            angle=round(crosshair.angle_deg, 1),
            on_surface=on_surface,
            tilted=plane.hinge is not None,
            height=round(height, 1),
            reach=reach,
            reach_sigma=reach_sigma,
        )

    def _defender_top(self, bgr: Image, xy: Floats) -> Top | None:
        """The search sees a squat piece's whole outline, so its guess may be the top, the foot or between them."""
        plane, defender = self._defender_search.plane, self._board.defender
        top = look_at(bgr, plane, xy, defender, 0)
        if top.likeness(self._artwork) > PRINTED_LIKENESS:
            return None
        for share in (0.5, 1.0):
            if _defender_fit(top) < SURE_FIT:
                other = look_at(bgr, plane, xy - share * top.wall_px / top.view.px_per_mm, defender, 0)
                top = max(top, other, key=_defender_fit)
        return top if _defender_fit(top) >= LEAST_FIT else None

    def _sigma(self, xy: Point, height: float, fit_mm: float) -> float:
        return round(math.hypot(self.table.sigma_mm(xy, height, DETECTOR_PX), fit_mm), 3)

    def _px(self, xy: Point, height: float) -> Point:
        u, v = self.table.camera.project(xy, height).round(2).tolist()
        return u, v


def _mean(pictures: Sequence[Image]) -> Image:
    total = np.zeros(pictures[0].shape, np.float32)
    for picture in pictures:
        total += picture
    return np.rint(total / len(pictures)).astype(np.uint8)


def _defender_fit(top: Top) -> float:
    """Its outline is round and its top is the same all the way round. A ring on it makes up for a faint outline."""
    return math.sqrt(_plainness(top, 0.1) * top.outline**2 * max(top.outline, top.rings.ring(0.2, 0.9)))


def _plainness(top: Top, inner: float) -> float:
    return max(LEAST_PLAINNESS, 1 - top.rings.blotchiness(inner, 0.82) / BLOTCHY_LEVELS)
