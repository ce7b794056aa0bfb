"""Finding the defenders in one picture: round pieces of a known size, of any colour, plain or ringed."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from calibration.boards.models import PuckFootballBoard
from calibration.table import Table
from common.arrays import Floats, Image
from common.shapes import Box, Point
from vision.puck_football.observations import Defender
from vision.puck_football.planes import Plane, PlaneArtwork, grown
from vision.puck_football.rings import SMALLEST_RING, TOP_SHARE, Basis
from vision.puck_football.search import FAINT_VOTE, RIM_RING, ROUND_VOTE, CircleSearch
from vision.puck_football.targets import beyond_surface
from vision.puck_football.tops import SURE_FIT, Top, look_around, sigma_mm

CANDIDATES = 24
"""Each of four defenders may offer its top, its foot and its shadow."""
LEAST_FIT = 0.68
"""Higher than the puck's, as a plain round thing is more easily mimicked."""
OUTLINE_SIGMA_MM = 0.4
"""With no ring on its top a defender is placed by its outline, which its bevel and its shadow blur."""


class DefenderFinder:
    def __init__(self, table: Table[PuckFootballBoard], artwork: PlaneArtwork) -> None:
        self._table = table
        self._board = table.board
        self._artwork = artwork
        self._plane = Plane(table.camera, table.board.defender.height)

    def find(self, bgr: Image, puck_xy: Point | None) -> tuple[Defender, ...]:
        """Those on the surface: spare ones lie in the trough."""
        return self._among(self._search.candidates(bgr, CANDIDATES), bgr, puck_xy, ())

    def find_again(
        self, bgr: Image, puck_xy: Point, known: Sequence[Defender], boxes: Sequence[Box]
    ) -> tuple[Defender, ...]:
        """The known ones, and any that have come into those boxes, which are mostly full of fingers."""
        reach_mm = self._board.defender.diameter
        found = [each for box in boxes for each in self._search.candidates(bgr, CANDIDATES, grown(box, reach_mm))]
        round_ones = sorted((each for each in found if each[0] >= ROUND_VOTE), key=lambda each: -each[0])
        return self._among(round_ones, bgr, puck_xy, known)

    def _among(
        self, candidates: Sequence[tuple[float, Floats]], bgr: Image, puck_xy: Point | None, known: Sequence[Defender]
    ) -> tuple[Defender, ...]:
        diameter, found = self._board.defender.diameter, list(known)
        for vote, xy in candidates:
            on_the_puck = puck_xy and math.dist(xy, puck_xy) < self._board.puck.diameter / 2 + diameter / 4
            taken = on_the_puck or any(math.dist(xy, d.xy) < diameter / 2 for d in found)
            if vote < FAINT_VOTE or taken or beyond_surface(self._board, tuple(xy)) > 0:
                continue
            tops = look_around(bgr, self._plane, xy, self._board.defender, 0)
            top = self._best_top(tops if vote >= ROUND_VOTE else islice(tops, 1))
            if top and all(math.dist(top.centre_mm, d.xy) > 0.8 * diameter for d in found):
                found.append(self._measure(top))
        return tuple(defender for defender in found if beyond_surface(self._board, defender.xy) < 0)

    @cached_property
    def _search(self) -> CircleSearch:
        diameter = self._board.defender.diameter
        box = grown((0, 0, *self._board.size), diameter)
        return CircleSearch(self._plane, box, self._artwork, diameter / 2, (RIM_RING,))

    def _best_top(self, tops: Iterable[Top]) -> Top | None:
        fit, best = LEAST_FIT, None
        for top in tops:
            if (its_fit := _fit(top)) > fit and not top.is_printed(self._artwork):
                fit, best = its_fit, top
            if fit >= SURE_FIT and top.rings.basis is not Basis.OUTLINE:
                break
        return best

    def _measure(self, top: Top) -> Defender:
        x, y = top.centre_mm.round(2).tolist()
        u, v = self._table.camera.project((x, y), self._plane.height_mm).round(2).tolist()
        fit_mm = math.hypot(top.sigma_mm, OUTLINE_SIGMA_MM * (top.rings.basis is Basis.OUTLINE))
        return Defender(px=(u, v), x=x, y=y, sigma=sigma_mm(self._table, (x, y), self._plane.height_mm, fit_mm))


def _fit(top: Top) -> float:
    """Its outline is round and its top is the same all the way round. A ring on it makes up for a faint outline."""
    ring = top.rings.ring(SMALLEST_RING, TOP_SHARE)
    return math.sqrt(top.plainness(0.1) * top.outline * max(top.outline, ring) ** 2)
