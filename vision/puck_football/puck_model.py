"""Recognising one model of puck, with a window or solid: flat, in the trough, or tilted over an edge."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from calibration.boards.models import PuckFootballBoard
from calibration.table import Table
from common.arrays import Floats, Image
from common.shapes import Box, Point
from vision.puck_football.crosshair import Crosshair, find_crosshair
from vision.puck_football.planes import Hinge, Plane, PlaneArtwork, grown
from vision.puck_football.rings import SMALLEST_RING, TOP_SHARE, WINDOW_SLACK, Basis
from vision.puck_football.search import FAINT_VOTE, LEAST_VOTE, RIM_RING, ROUND_VOTE, CircleSearch
from vision.puck_football.targets import beyond_surface
from vision.puck_football.tops import LEAST_FIT, SURE_FIT, Top, look_around, look_at

TROUGH_DIAMETERS = 1.2
"""How far around the surface a puck's centre is looked for."""
TILTS_DEG = (27.0, 21.0, 34.0, 15.0, 42.0)
TIPPED_DIAMETERS = 0.15
"""About how far past the edge the centre of a tilted puck rests."""
BALANCE_MM = 2.0
"""A puck can lie flat with its centre this far past an edge, allowing for the error of measuring it."""
PUCK_CANDIDATES, QUICK_CANDIDATES = 7, 3
ROUND_OUTLINE, PARTLY_ROUND = 0.68, 0.45
SMALLEST_CAP = 0.7
WINDOWLESS_FIT = SURE_FIT - 0.01
"""The most for a top whose window does not show, so that it is also tried as a solid puck."""
BARE_FIT = LEAST_FIT + 0.01
"""Enough only where nothing else fits."""
CHANCE_CROSSHAIR = 0.5
"""Lettering, fingers and a crosshair seen off its centre can be this strong."""
DEPTHS_MM = np.arange(-1.0, 3.6, 0.3)
"""How far below the puck's top its fitted edge may lie: a cap has thickness, and a rim is bevelled."""
WINDOW_DEPTH_MM, RIM_DEPTH_MM = (0.7, 0.65), (1.6, 1.0)
"""The mean and the sigma of that depth."""
CAP_RING = 0.92
"""Between the radius of a cap and that of the rim around it, so that the search hears from either."""


class PuckModel:
    def __init__(self, table: Table[PuckFootballBoard], artwork: PlaneArtwork, window_mm: float) -> None:
        self._camera, self._board, self._artwork = table.camera, table.board, artwork
        self._flat = Plane(table.camera, table.board.puck.height)
        self._window = window_mm / table.board.puck.diameter
        self.windowed = self._window > SMALLEST_RING + WINDOW_SLACK
        self._middle = max(self._window, table.board.puck.crosshair / table.board.puck.diameter)
        """The share of the top that is not the same all the way round."""

    def tops(self, bgr: Image, box: Box | None, unmoved: Callable[[Point], bool]) -> Iterator[Top]:
        """What may be the puck, anywhere or with its centre in that box, the likeliest first.

        A box is searched frame after frame, mostly among fingers, so only its best place has the benefit of the doubt.
        """
        least_vote = LEAST_VOTE
        for vote, xy in self._candidates(bgr, box, PUCK_CANDIDATES):
            if vote < least_vote or unmoved((xy[0], xy[1])):
                continue
            if least_vote == LEAST_VOTE or vote >= ROUND_VOTE:
                yield from self._flat_poses(bgr, xy)
                yield from self._tilted_poses(bgr, xy, FAINT_VOTE if box else LEAST_VOTE)
            else:
                yield self.flat_top(bgr, xy)
            least_vote = FAINT_VOTE if box else LEAST_VOTE

    def flat_tops(self, bgr: Image, box: Box | None = None) -> Iterator[Top]:
        """The few likeliest places, each read once, as a flat puck."""
        candidates = self._candidates(bgr, box, 1 if box else QUICK_CANDIDATES)
        return (self.flat_top(bgr, xy) for vote, xy in candidates if vote >= FAINT_VOTE)

    def flat_top(self, bgr: Image, xy: Floats) -> Top:
        return self._look(bgr, self._flat, xy)

    def fit(self, top: Top) -> float:
        """How like this model a top is, from 0 to 1."""
        outline, middle, most = top.outline, 0.0, 1.0
        if self.windowed:
            middle = top.rings.ring(self._window - WINDOW_SLACK, self._window + WINDOW_SLACK)
            most = 1.0 if top.rings.basis is Basis.WINDOW else WINDOWLESS_FIT
        if middle < SURE_FIT and max(outline, top.rings.ring(SMALLEST_CAP, TOP_SHARE) * SURE_FIT) > ROUND_OUTLINE:
            # Glare can wash a window out, and a solid puck has none.
            middle = max(middle, self._marked(top))
        fit = min(most, float((top.plainness(min(self._middle + 0.08, 0.8)) * middle * outline**2) ** 0.4))
        if top.plane.hinge and fit < BARE_FIT and middle >= SURE_FIT and self._marked(top) >= SURE_FIT:
            # Tilted away from the camera, a puck's window shows off the centre of its outline.
            fit = BARE_FIT
        return 0.0 if fit > LEAST_FIT and top.is_printed(self._artwork) else fit

    def _marked(self, top: Top) -> float:
        strength = crosshair_on(top, self._board).strength
        return min(1.0, strength) if strength >= CHANCE_CROSSHAIR else 0.0

    def _candidates(self, bgr: Image, box: Box | None, most: int) -> list[tuple[float, Floats]]:
        return self._everywhere.candidates(bgr, most, box and grown(box, self._board.puck.diameter))

    @cached_property
    def _everywhere(self) -> CircleSearch:
        return self._search(self._flat, grown((0, 0, *self._board.size), TROUGH_DIAMETERS * self._board.puck.diameter))

    def _search(self, plane: Plane, box: Box) -> CircleSearch:
        diameter = self._board.puck.diameter
        rings = (self._window, CAP_RING) if self.windowed else (RIM_RING,)
        return CircleSearch(plane, grown(box, diameter), self._artwork, diameter / 2, rings)

    def _look(self, bgr: Image, plane: Plane, xy: Floats) -> Top:
        return look_at(bgr, plane, xy, self._board.puck, self._middle)

    def _flat_poses(self, bgr: Image, guess: Floats) -> Iterator[Top]:
        # The guess may be on the wall's foot, which a window's vote does not rule out where print lies around it.
        for top in look_around(bgr, self._flat, guess, self._board.puck, self._middle):
            yield top
            if self.windowed and top.outline < PARTLY_ROUND:
                break

    def _tilted_poses(self, bgr: Image, guess: Floats, least_vote: float) -> Iterator[Top]:
        """A place near an edge, read as a puck that has tipped over it."""
        x, y = guess.tolist()
        if abs(beyond_surface(self._board, (x, y))) > self._board.puck.diameter / 2:
            return
        seen_px = self._camera.project(guess, self._flat.height_mm)
        for tilt in TILTS_DEG:
            hinge = self._hinge((x, y), tilt)
            plane = Plane(self._camera, self._flat.height_mm, hinge)
            # The guess may be on the puck's wall, far from its top: it tells only where along the edge to look.
            seen = plane.facing_camera.unproject(seen_px, plane.height_mm)
            past_mm = (seen - hinge.point) @ hinge.outward - TIPPED_DIAMETERS * self._board.puck.diameter
            u, v = (seen - past_mm * np.array(hinge.outward)).tolist()
            for vote, xy in self._search(plane, (u, v, u, v)).candidates(bgr, 2):
                # Only a puck whose centre is past the edge can tip.
                if vote >= least_vote and beyond_surface(self._board, tuple(plane.place(xy)[:2])) > BALANCE_MM:
                    yield self._look(bgr, plane, xy)

    def _hinge(self, point: Point, tilt_deg: float) -> Hinge:
        low, high = sorted(end.edge for end in self._board.ends)
        edges = [((low, 0), (-1, 0)), ((high, 0), (1, 0)), ((0, 0), (0, -1)), ((0, self._board.size[1]), (0, 1))]
        return Hinge(*max(edges, key=lambda edge: np.subtract(point, edge[0]) @ edge[1]), tilt_deg)


def crosshair_on(top: Top, board: PuckFootballBoard) -> Crosshair:
    puck = board.puck
    mean, sigma = WINDOW_DEPTH_MM if top.rings.basis is Basis.WINDOW else RIM_DEPTH_MM
    drops_mm = puck.height - puck.crosshair_height - DEPTHS_MM
    places = top.rings.centre_px + drops_mm[:, None] * top.wall_px / puck.height
    log_priors = -0.5 * ((DEPTHS_MM - mean) / sigma) ** 2
    return find_crosshair(top.patch, places, log_priors, puck.crosshair / 2 * top.view.px_per_mm, top.pixel_px)
