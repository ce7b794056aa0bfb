"""Finding every disc on a PuckPool or carrom board in one picture."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from calibration.boards.models import PuckPoolBoard
from calibration.camera.model import Camera
from calibration.locate.carrom.picture import Picture
from calibration.table import Table
from calibration.topdown import TopDown
from common.arrays import Floats, Image
from vision.puckpool.discs.candidates import FAINT_QUALITY, SURE_QUALITY, Candidate, measure, refine, tone_gap
from vision.puckpool.discs.choice import Chooser, Chosen
from vision.puckpool.discs.disc import Disc, Kind
from vision.puckpool.discs.guesses import by_their_rims
from vision.puckpool.discs.kinds import SAME_COLOUR, sort_pucks
from vision.puckpool.discs.light import Light
from vision.puckpool.discs.neighbours import apart, best_first, eased_apart
from vision.puckpool.discs.prints import MirroredPrints, PicturedPrints, Prints
from vision.puckpool.discs.rims import Level
from vision.puckpool.discs.sizes import ANY_RADIUS_MM, Sizes, measure_sizes
from vision.puckpool.discs.spokes import DIRECTIONS, MOST_CIRCLES, to_bgr
from vision.puckpool.discs.spot import CentreSpot

Box = tuple[float, float, float, float]
"""The least x and y, then the greatest, in millimetres."""

SEARCH_PX_PER_MM = 0.6
"""A puck is then 19 pixels across, and is found to within a millimetre or two."""
FINEST_MM_PER_PX = 0.45
LIGHT_PX_PER_MM = 0.125
FRAME_SLACK = 0.6
"""The share of its radius by which a disc may seem to enter the frame, which is only roughly measured."""
STILL_THERE_MM = 3.0


class DiscFinder:
    """Keep one for a table: it learns the colours and sizes of the set, and the marks on the board."""

    def __init__(self, table: Table[PuckPoolBoard]) -> None:
        self._table = table
        board, picture = table.board, table.design.picture
        self._prints: Prints = MirroredPrints(board) if picture is None else PicturedPrints(picture, board.size)
        self._sizes = Sizes(board.puck.diameter / 2, None, settled=False) if picture is None else Sizes.of(board)
        self._spot = CentreSpot(board, pictured=picture is not None)
        self._palette: dict[Kind, Floats] = {}
        self._views: dict[tuple[Camera, Box, float], TopDown] = {}
        self._whole: Box = (0.0, 0.0, *board.size)
        self._knows_prints = picture is not None
        self._wood_gain = 1.0

    def move_camera(self, camera: Camera) -> None:
        self._table = replace(self._table, camera=camera)
        self._views.clear()

    def colour(self, kind: Kind) -> tuple[float, float, float] | None:
        """How that kind looks (BGR) in the board's average light, once it has been seen."""
        if kind not in self._palette:
            return None
        blue, green, red = (to_bgr(self._palette[kind]) / self._wood_gain).tolist()
        return blue, green, red

    def find(self, bgr: Image, regions: Sequence[Box] | None = None, known: Sequence[Disc] = ()) -> tuple[Disc, ...]:
        """The discs in play. Given regions, only those are searched, and the known discs elsewhere are kept."""
        light = self._light(bgr)
        boxes = [self._whole] if regions is None else regions
        kept = tuple(disc for disc in known if not _within(boxes, disc.x, disc.y))
        whole = regions is None or not self._knows_prints
        if whole and not self._sizes.settled:
            self._learn_sizes(light)
        candidates = self._candidates(light, [self._whole] if whole else boxes, self._sizes.radii_mm)
        if whole and self._sizes.settled and not self._knows_prints:
            self._prints.learn(candidates, light)
        self._knows_prints = True
        chosen = Chooser(light, self._prints, self._spot, self._sizes, self._palette).choose(candidates)
        kinds = self._kinds(chosen, light)
        self._learn(chosen, kinds, whole)
        found = self._discs(self._polished(light.picture, chosen, kinds), kinds)
        return kept + tuple(disc for disc in found if _within(boxes, disc.x, disc.y) and not _among(kept, disc))

    def remeasure(self, bgr: Image, discs: Sequence[Disc]) -> tuple[Disc | None, ...]:
        """Each disc as it lies now, or None if it has moved by more than a few millimetres or is hidden."""
        light = self._light(bgr)
        still: dict[Disc, Candidate] = {}
        for level in {self._level(disc.kind, disc.piggy_back) for disc in discs}:
            group = [disc for disc in discs if self._level(disc.kind, disc.piggy_back) == level]
            candidates = measure(light.picture, np.array([(disc.x, disc.y, disc.radius) for disc in group]), level)
            still |= {
                disc: each for disc, each in zip(group, candidates, strict=True) if self._is_still(disc, each, light)
            }
        now = dict(zip(still, self._discs(list(still.values()), [disc.kind for disc in still]), strict=True))
        return tuple(now.get(disc) for disc in discs)

    def _is_still(self, disc: Disc, candidate: Candidate, light: Light) -> bool:
        if candidate.quality < FAINT_QUALITY or math.dist(candidate.xy, (disc.x, disc.y)) > STILL_THERE_MM:
            return False
        if disc.kind not in self._palette:
            return candidate.quality > SURE_QUALITY
        colour = light.colour(candidate)
        gap = tone_gap(colour, self._palette[disc.kind])
        if candidate.quality > SURE_QUALITY:
            return bool(gap < 2.5 * SAME_COLOUR)
        return bool(gap < SAME_COLOUR < tone_gap(colour, light.wood))

    def _light(self, bgr: Image) -> Light:
        middle = np.array(self._table.board.size) / 2
        picture = Picture(bgr, self._table.camera).no_finer_than(FINEST_MM_PER_PX, middle)
        light = Light(picture, self._view(picture.camera, self._whole, LIGHT_PX_PER_MM, 0.0))
        self._wood_gain = light.to_even
        return light

    def _view(self, camera: Camera, box: Box, px_per_mm: float, margin_mm: float) -> TopDown:
        if (view := self._views.get((camera, box, px_per_mm))) is None:
            size = (box[2] - box[0] + 2 * margin_mm, box[3] - box[1] + 2 * margin_mm)
            view = TopDown(camera, (box[0] - margin_mm, box[1] - margin_mm), size, px_per_mm, self._level().rim_mm)
        if box == self._whole:
            self._views[camera, box, px_per_mm] = view
        return view

    def _candidates(self, light: Light, boxes: Sequence[Box], radii_mm: Sequence[float]) -> list[Candidate]:
        picture, guesses = light.picture, [np.empty((0, 3))]
        for box in boxes:
            # A region's margin takes in the whole of any disc that could overlap one inside it.
            margin = 8.0 if box == self._whole else 2 * max(radii_mm[:2])
            guesses.append(by_their_rims(light, self._view(picture.camera, box, SEARCH_PX_PER_MM, margin), radii_mm))
        circles = np.concatenate(guesses)
        candidates = measure(picture, circles[self._in_play(circles, 2.0)][:MOST_CIRCLES], self._level())
        resting = self._in_play(np.reshape([each.circle for each in candidates], (-1, 3)))
        return [
            each
            for each in compress(candidates, resting)
            if each.seen.mean() >= FAINT_QUALITY and not self._is_down(each)
        ]

    def _is_down(self, candidate: Candidate) -> bool:
        """Whether it is seen only through a pocket. A disc that overhangs one shows its rim on the surface too."""
        pockets = self._table.board.pockets
        nearest = min(pockets.centres, key=lambda centre: math.dist(centre, candidate.xy))
        if math.dist(nearest, candidate.xy) > pockets.diameter / 2 + 0.6 * candidate.radius:
            return False
        rim = candidate.xy + candidate.radius * DIRECTIONS
        beyond = np.linalg.norm(rim - nearest, axis=1) > pockets.diameter / 2 + 2
        return bool(candidate.seen[beyond].sum() < SURE_QUALITY * beyond.sum())

    def _in_play(self, circles: Floats, slack_mm: float = 0.0) -> Image:
        """Whether a disc could rest there: in the frame, not behind a pocket, nor so far over one as to tip in."""
        board, xy = self._table.board, circles[:, :2]
        inside = np.minimum(xy, board.size - xy).min(1) > (1 - FRAME_SLACK) * circles[:, 2] - slack_mm
        to_pocket = np.linalg.norm(xy[:, None] - board.pockets.centres, axis=-1).min(1)
        tipping = np.sqrt(np.maximum((board.pockets.diameter / 2) ** 2 - circles[:, 2] ** 2, circles[:, 2] ** 2))
        behind = np.minimum(xy, board.size - xy).max(1) < np.min(board.pockets.centres)
        return np.asarray(inside & ~behind & (to_pocket > tipping - slack_mm))

    def _learn_sizes(self, light: Light) -> None:
        candidates = self._candidates(light, [self._whole], ANY_RADIUS_MM)
        ranked = best_first(candidates)
        self._prints.learn(ranked, light)
        self._knows_prints = True
        discs, _ = Chooser(light, self._prints, self._spot, self._sizes, self._palette).sure(ranked)
        self._sizes = measure_sizes(apart(discs), discs, self._table.board.puck.diameter / 2)

    def _kinds(self, chosen: Sequence[Chosen], light: Light) -> list[Kind]:
        strikers = [self._sizes.is_striker(each.candidate) for each in chosen]
        colours = [each.colour for each, striker in zip(chosen, strikers, strict=True) if not striker]
        pucks = iter(sort_pucks(np.reshape(colours, (-1, 3)), light.wood, self._palette))
        return ["striker" if striker else next(pucks) for striker in strikers]

    def _learn(self, chosen: Sequence[Chosen], kinds: Sequence[Kind], whole: bool) -> None:
        clear = [
            (each, kind) for each, kind in zip(chosen, kinds, strict=True) if each.candidate.quality > SURE_QUALITY
        ]
        for kind in {kind for _, kind in clear if whole or kind not in self._palette}:
            self._palette[kind] = np.median([each.colour for each, its in clear if its == kind], 0)

    def _level(self, kind: Kind = "white", piggy_back: bool = False) -> Level:
        board = self._table.board
        base = board.puck.height if piggy_back else 0.0
        return Level(base + (board.striker if kind == "striker" else board.puck).height, base)

    def _polished(self, picture: Picture, chosen: Sequence[Chosen], kinds: Sequence[Kind]) -> list[Candidate]:
        """A last fit, each at its own height: the search took them all for pucks on the surface."""
        levels = [self._level(kind, each.piggy_back) for each, kind in zip(chosen, kinds, strict=True)]
        polished = [each.candidate for each in chosen]
        for level in set(levels):
            rows = [i for i, its in enumerate(levels) if its == level]
            px = picture.camera.project([polished[i].xy for i in rows], self._level().rim_mm)
            radii = [self._sizes.radius_mm(polished[i]) for i in rows]
            fits = refine(picture, np.column_stack([picture.camera.unproject(px, level.rim_mm), radii]), level)
            for i, fit in zip(rows, fits, strict=True):
                polished[i] = fit
        flat = [i for i, each in enumerate(chosen) if kinds[i] != "striker" and not each.piggy_back]
        for i, eased in zip(flat, eased_apart([polished[i] for i in flat], 2 * self._sizes.puck_mm), strict=True):
            polished[i] = eased
        return polished

    def _discs(self, candidates: Sequence[Candidate], kinds: Sequence[Kind]) -> list[Disc]:
        if not candidates:
            return []
        xy = np.array([each.xy for each in candidates])
        px = self._table.camera.project(xy, [each.level.top_mm for each in candidates]).tolist()
        table_sigmas = self._table.sigmas_mm(xy, self._level().top_mm).tolist()
        return [
            Disc(
                kind=kind,
                px=(across, down),
                x=each.place[0],
                y=each.place[1],
                sigma=math.hypot(table_sigma, each.sigma_mm),
                radius=self._sizes.radius_mm(each),
                piggy_back=each.level.base_mm > 0,
            )
            for each, kind, (across, down), table_sigma in zip(candidates, kinds, px, table_sigmas, strict=True)
        ]


def _within(boxes: Sequence[Box], x: float, y: float) -> bool:
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)


def _among(discs: Sequence[Disc], disc: Disc) -> bool:
    return any(math.dist((disc.x, disc.y), (other.x, other.y)) < STILL_THERE_MM for other in discs)
