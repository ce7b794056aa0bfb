"""Finding every disc on a PuckPool or carrom board in one picture: a network detects them, and geometry measures."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.boards.models import PuckPoolBoard
from calibration.camera.model import Camera
from calibration.locate.carrom.picture import CalibratedPicture
from calibration.table import Table
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from common.shapes import Point
from vision.puckpool.discs.candidates import Candidate, apart, is_in_play, measure
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.discs.fits import DiscFit, eased_apart, fit_discs
from vision.puckpool.discs.kinds import sort_pucks
from vision.puckpool.discs.light import Light
from vision.puckpool.discs.network import LEAST_LOG_ODDS, Box, DiscDetection, DiscDetector
from vision.puckpool.discs.rims import GUESSED_SIZE, KNOWN_SIZE, Level
from vision.puckpool.discs.spot import CentreSpot

KNOWN = 4.0
"""The log odds of a disc that was found before, where nothing has changed since."""
LIKELY, POSSIBLE = 0.0, -2.0
"""The log odds at which a disc is believed; and at which one is, if it is known to be about."""
FINEST_MM_PER_PX = 0.45
LIGHT_PX_PER_MM = 0.125
PUCKS_TO_BE_SURE = 4
"""So many show the size of a set that no board file gives."""


class DiscFinder:
    """Keep one for a table: it learns the colours of the set, and its size."""

    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        self._table, self._detector = table, DiscDetector(table.design)
        self._sized = table.design.picture is not None
        self._puck_mm = table.board.puck.diameter / 2
        self._striker_mm = table.board.striker.diameter / 2 if self._sized else None
        self._spot = CentreSpot(table.board, pictured=self._sized)
        self._palette: dict[Kind, Floats] = {}
        self._light_view: TopDown | None = None

    def move_camera(self, camera: Camera) -> None:
        self._table, self._light_view = replace(self._table, camera=camera), None

    def find(
        self,
        bgr: Image,
        regions: Sequence[Box] | None = None,
        least: float = LIKELY,
        others: Sequence[Disc] | None = None,
    ) -> tuple[Disc, ...]:
        """The discs in play, or those whose centres lie in the regions.

        Given the `others` that are known to lie outside the regions, it measures those again too. One region must
        then hold the centre spot.
        """
        board, whole = self._table.board, regions is None or others is not None
        boxes = [(0.0, 0.0, *board.size)] if regions is None else regions
        picture = CalibratedPicture(bgr, self._table.camera).no_finer_than(FINEST_MM_PER_PX, np.divide(board.size, 2))
        self._light_view = self._light_view or TopDown(picture.camera, (0, 0), board.size, LIGHT_PX_PER_MM)
        light = Light(picture.bgr, self._light_view)
        thorough = not self._palette or least < LIKELY
        detections = [
            each
            for each in self._detector.detect(picture, light.wood_bgr, boxes, thorough)
            if is_inside(each.xy, boxes)
        ]
        if regions is None and not self._sized:
            self._learn_size(picture, [each for each in detections if each.log_odds > LIKELY and not each.underneath])
        detections += [DiscDetection(np.array((each.x, each.y)), each.radius, KNOWN, False) for each in others or ()]
        if whole and all(math.dist(each.xy, self._spot.middle) > self._puck_mm for each in detections):
            detections.append(DiscDetection(self._spot.middle, self._puck_mm, 2 * LEAST_LOG_ODDS, underneath=False))
        candidates = measure(picture, detections, self._level(False, False), self._puck_mm, self._striker_mm)
        candidates = [each for each in candidates if is_in_play(each.fit, board)]
        chosen = apart([each for each in self._spot.weighed(candidates, picture, light) if each.log_odds > least])
        fits = self._polished(picture, chosen)
        kinds = self._kinds(fits, light, whole)
        return self._discs(fits, kinds) if fits else ()

    def _learn_size(self, picture: CalibratedPicture, found: Sequence[DiscDetection]) -> None:
        """Real sets differ. With few discs on the board, the standard size has a vote."""
        standard, circles = self._table.board.puck.diameter / 2, [(*each.xy, each.radius) for each in found]
        fits = fit_discs(picture, np.array(circles), self._level(False, False), GUESSED_SIZE) if found else []
        self._sized = len(found) >= PUCKS_TO_BE_SURE
        radii = sorted([fit.radius for fit in fits] + [standard] * (not self._sized))
        self._puck_mm = radii[(len(radii) - 1) // 2]

    def _level(self, striker: bool, riding: bool) -> Level:
        board = self._table.board
        base = board.puck.height * riding
        return Level(base + (board.striker if striker else board.puck).height, base)

    def _polished(self, picture: CalibratedPicture, chosen: Sequence[Candidate]) -> dict[Candidate, DiscFit]:
        """A last fit, each at its own height and size: the search took them all for pucks on the surface."""
        groups, fits = {each: (each.large, each.rides(chosen)) for each in chosen}, dict[Candidate, DiscFit]()
        for large, riding in set(groups.values()):
            group, level = [each for each in chosen if groups[each] == (large, riding)], self._level(large, riding)
            px = picture.camera.project([each.fit.xy for each in group], self._level(False, False).rim_mm)
            radius = (self._striker_mm or group[0].fit.radius) if large else self._puck_mm
            circles = np.column_stack([picture.camera.unproject(px, level.rim_mm), np.full(len(group), radius)])
            fitted = [replace(fit, radius=radius) for fit in fit_discs(picture, circles, level, KNOWN_SIZE)]
            fits |= zip(group, eased_apart(fitted, 2 * radius), strict=True)
        return fits

    def _kinds(self, fits: dict[Candidate, DiscFit], light: Light, whole: bool) -> dict[Candidate, Kind]:
        pucks, discs = [each for each in fits if not each.large], list(fits.values())
        above = {each: [fits[top] for top in fits if top.rides([each])] for each in pucks}
        colours = np.reshape([light.colour(fits[each], above[each], discs) for each in pucks], (-1, 3))
        kinds = sort_pucks(colours, light.wood, self._palette)
        for kind in set(kinds) if whole else ():
            self._palette[kind] = np.median(colours[[each == kind for each in kinds]], 0)
        return {each: "striker" if each.large else kinds[pucks.index(each)] for each in fits}

    def _discs(self, fits: dict[Candidate, DiscFit], kinds: dict[Candidate, Kind]) -> tuple[Disc, ...]:
        places, riding = np.array([fit.xy for fit in fits.values()]), [each.rides(list(fits)) for each in fits]
        heights = [self._level(each.large, rides).top_mm for each, rides in zip(fits, riding, strict=True)]
        pixels = self._table.camera.project(places, heights).tolist()
        doubts = self._table.sigmas_mm(places, heights[0]).tolist()
        return tuple(
            Disc(
                kind=kinds[each],
                px=(u, v),
                x=x,
                y=y,
                sigma=math.hypot(doubt, fit.sigma_mm),
                radius=fit.radius,
                piggy_back=rides,
            )
            for (each, fit), (x, y), (u, v), doubt, rides in zip(
                fits.items(), places.tolist(), pixels, doubts, riding, strict=True
            )
        )


def box_about(x: float, y: float, reach_mm: float) -> Box:
    return x - reach_mm, y - reach_mm, x + reach_mm, y + reach_mm


def is_inside(xy: Floats | Point, boxes: Sequence[Box]) -> bool:
    return any(left <= xy[0] <= right and top <= xy[1] <= bottom for left, top, right, bottom in boxes)
