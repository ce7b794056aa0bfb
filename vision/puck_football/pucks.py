"""Finding the puck in one picture: flat, in the trough, or tilted over an edge."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from calibration.arrays import Floats, Image
from calibration.boards import PuckFootballBoard
from calibration.table import Table
from vision.puck_football.crosshair import CLEAR_CROSSHAIR, Crosshair, find_crosshair
from vision.puck_football.observations import Point, Puck
from vision.puck_football.planes import Artwork, Box, Hinge, Plane
from vision.puck_football.rings import SMALLEST_RING, WINDOW_SLACK, Basis
from vision.puck_football.search import RIM_RING, Search
from vision.puck_football.targets import beyond_surface
from vision.puck_football.tops import LEAST_FIT, SURE_FIT, Top, look_around, look_at, sigma_mm

TROUGH_DIAMETERS = 1.2
"""How far around the surface a puck's centre is looked for."""
TROUGH_DEPTH_MM = 14.0
"""Board files do not give it. It moves only the reported place of a puck that is a miss anyway."""
TROUGH_SIGMA_MM = 4.0
TILTS_DEG = (27.0, 21.0, 34.0, 15.0, 42.0)
BALANCE_MM = 2.0
"""A puck can lie flat with its centre this far past an edge, allowing for the error of measuring it."""
PUCK_CANDIDATES = 7
ROUND_OUTLINE = 0.68
DEPTHS_MM = np.arange(-1.0, 3.6, 0.3)
"""How far below the puck's top its fitted edge may lie: a cap has thickness, and a rim is bevelled."""
WINDOW_DEPTH_MM, RIM_DEPTH_MM = (0.7, 0.65), (1.6, 1.0)
"""The mean and the sigma of that depth."""
DEPTH_SIGMA_MM = 0.3
"""What is left of it at best, since a line that shows through the window can pull the crosshair aside."""
CAP_RING = 0.92
"""Between the radius of a cap and that of the rim around it, so that the search hears from either."""


class PuckFinder:
    def __init__(self, table: Table[PuckFootballBoard], artwork: Artwork) -> None:
        self._table = table
        self._board = table.board
        self._artwork = artwork
        self._flat = Plane(table.camera, table.board.puck.height)
        self._window = table.board.puck.window / table.board.puck.diameter
        self._windowed = self._window > SMALLEST_RING + WINDOW_SLACK
        self._middle = max(self._window, table.board.puck.crosshair / table.board.puck.diameter)
        """The share of the top that is not the same all the way round."""

    def find(self, bgr: Image, box: Box | None = None) -> Puck | None:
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

    def remeasure(self, bgr: Image, before: Puck) -> Puck | None:
        """Measure again a puck that has moved by two millimetres at most."""
        if not before.on_surface:
            return self.find(bgr, (before.x, before.y, before.x, before.y))
        top = self._look(bgr, self._flat, np.array([before.x, before.y]))
        return self._measure(top) if self._fit(top) >= LEAST_FIT else None

    @cached_property
    def _everywhere(self) -> Search:
        around = TROUGH_DIAMETERS * self._board.puck.diameter
        width, height = self._board.size
        return self._puck_search(self._flat, (-around, -around, width + around, height + around))

    def _puck_search(self, plane: Plane, box: Box) -> Search:
        diameter = self._board.puck.diameter
        grown = (box[0] - diameter, box[1] - diameter, box[2] + diameter, box[3] + diameter)
        rings = (self._window, CAP_RING) if self._windowed else (RIM_RING,)
        return Search(plane, grown, self._artwork, diameter / 2, rings)

    def _look(self, bgr: Image, plane: Plane, xy: Floats) -> Top:
        return look_at(bgr, plane, xy, self._board.puck, self._middle)

    def _fit(self, top: Top) -> float:
        """How like the puck a top is, from 0 to 1."""
        outline, middle = top.outline, 0.0
        if self._windowed:
            middle = top.rings.ring(self._window - WINDOW_SLACK, self._window + WINDOW_SLACK)
        if middle < SURE_FIT and outline > ROUND_OUTLINE:
            # Glare can wash a window out, and a solid puck has none.
            middle = max(middle, SURE_FIT * min(1.0, self._crosshair(top).strength / CLEAR_CROSSHAIR))
        fit = float((top.plainness(min(self._middle + 0.08, 0.8)) * middle * outline**2) ** 0.4)
        return 0.0 if fit > LEAST_FIT and top.is_printed(self._artwork) else fit

    def _poses(self, bgr: Image, guess: Floats) -> Iterator[Top]:
        """One place read as a flat puck and, near an edge, as one that has tipped over it."""
        if self._windowed:
            yield self._look(bgr, self._flat, guess)
        else:
            yield from look_around(bgr, self._flat, guess, self._board.puck, self._middle)
        x, y = guess.tolist()
        if abs(beyond_surface(self._board, (x, y))) > self._board.puck.diameter / 2:
            return
        seen_px = self._table.camera.project(guess, self._flat.height_mm)
        for tilt in TILTS_DEG:
            plane = Plane(self._table.camera, self._flat.height_mm, self._hinge((x, y), tilt))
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
        mean, sigma = WINDOW_DEPTH_MM if top.rings.basis is Basis.WINDOW else RIM_DEPTH_MM
        drops_mm = puck.height - puck.crosshair_height - DEPTHS_MM
        places = top.rings.centre_px + drops_mm[:, None] * top.wall_px / puck.height
        log_priors = -0.5 * ((DEPTHS_MM - mean) / sigma) ** 2
        return find_crosshair(top.patch, places, log_priors, puck.crosshair / 2 * px_per_mm, top.pixel_px)

    def _measure(self, top: Top) -> Puck:
        puck, crosshair = self._board.puck, self._crosshair(top)
        seen_px = top.view.camera.project(top.view.to_mm(crosshair.centre_px), top.plane.height_mm).tolist()
        plane = Plane(self._table.camera, puck.crosshair_height, top.plane.hinge)
        x, y, height = plane.place(plane.facing_camera.unproject(seen_px, plane.height_mm)).tolist()
        depth_px = math.hypot(crosshair.sigma_px, DEPTH_SIGMA_MM * np.linalg.norm(top.wall_px) / puck.height)
        sigma = sigma_mm(self._table, (x, y), height, math.hypot(top.sigma_mm, depth_px / top.view.px_per_mm))
        on_surface = plane.hinge is None and beyond_surface(self._board, (x, y)) < BALANCE_MM
        if not on_surface:
            sigma = TROUGH_SIGMA_MM
        if not on_surface and plane.hinge is None:
            height -= TROUGH_DEPTH_MM
            x, y = self._table.camera.unproject(seen_px, height).tolist()
        reach, reach_sigma = (round(share * puck.crosshair / 2, 2) for share in crosshair.reach())
        return Puck(
            px=(round(seen_px[0], 2), round(seen_px[1], 2)),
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
