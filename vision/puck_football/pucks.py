"""Finding the puck in one picture, and measuring its crosshair."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from calibration.boards.models import PuckFootballBoard
from calibration.table import Table
from common.arrays import Image
from common.shapes import Box, Point
from vision.puck_football.observations import Puck
from vision.puck_football.planes import Plane, PlaneArtwork
from vision.puck_football.puck_model import BALANCE_MM, PuckModel, crosshair_on
from vision.puck_football.targets import beyond_surface
from vision.puck_football.tops import LEAST_FIT, SURE_FIT, Top, sigma_mm

TROUGH_DEPTH_MM = 14.0
"""Board files do not give it. It moves only the reported place of a puck that is a miss anyway."""
TROUGH_SIGMA_MM = 4.0
DEPTH_SIGMA_MM = 0.3
"""Of how far below the top its fitted edge lies, at best: a line that shows through the window can pull the
crosshair aside."""


class PuckFinder:
    def __init__(self, table: Table[PuckFootballBoard], artwork: PlaneArtwork) -> None:
        self._table = table
        self._board = table.board
        stated = PuckModel(table, artwork, table.board.puck.window)
        self._models = (stated, PuckModel(table, artwork, 0)) if stated.windowed else (stated,)
        """Whatever the board file says, a solid puck of the same size may be in use."""

    def find(
        self, bgr: Image, box: Box | None = None, unmoved: Callable[[Point], bool] = lambda xy: False
    ) -> Puck | None:
        """The puck, if it is in plain view, anywhere or with its centre in that box, and at no `unmoved` place."""
        puck = self._best((model, top) for model in self._models for top in model.tops(bgr, box, unmoved))
        return None if puck is None or unmoved(puck.xy) else puck

    def find_all(self, bgr: Image, unmoved: Callable[[Point], bool]) -> list[Puck]:
        """Every puck that is plain to see, spare ones too."""
        found: list[Puck] = []
        for candidate in ((model, top) for model in self._models for top in model.flat_tops(bgr)):
            if (puck := self._best([candidate], SURE_FIT)) and not unmoved(puck.xy):
                apart = all(math.dist(puck.xy, other.xy) > puck.reach for other in found)
                found += [puck] * apart
        return found

    def find_flat(self, bgr: Image, box: Box | None = None) -> Puck | None:
        """A puck that is plain to see. Where there is none, `find` takes long enough to lose a live slide."""
        return self._best((model, top) for model in self._models for top in model.flat_tops(bgr, box))

    def remeasure(self, bgr: Image, before: Puck) -> Puck | None:
        """Measure again a puck that has moved by two millimetres at most."""
        if not before.on_surface:
            return self.find(bgr, (before.x, before.y, before.x, before.y))
        return self._best((model, model.flat_top(bgr, np.array([before.x, before.y]))) for model in self._models)

    def _best(self, tops: Iterable[tuple[PuckModel, Top]], least_fit: float = LEAST_FIT) -> Puck | None:
        fit, best = least_fit, None
        for model, top in tops:
            if (its_fit := model.fit(top)) > fit:
                fit, best = its_fit, top
            if fit >= SURE_FIT:
                break
        return self._measure(best) if best else None

    def _measure(self, top: Top) -> Puck:
        puck, crosshair = self._board.puck, crosshair_on(top, self._board)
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
