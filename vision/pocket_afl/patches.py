"""What the reading network makes of the patch around a proposed die."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from common.arrays import Floats, Image
from vision.pieces.network import Network, sigmoid
from vision.pocket_afl.finder import Proposal
from vision.pocket_afl.inputs import CLASSES, NO_DIE, PATCH_PX, PATCH_SIDES, PIP_MAP_PX, cut, reader_input, view_of
from vision.scene.masks import peaks

FAINTEST_PIP = 0.15
CLEAR_PIP = 0.5
"""A pip this strong on the map cannot be left out of the count."""
PIP_REACH_PX = 1.3
"""How far one pip lights the map."""
SHARING_ROUNDS = 12
EVEN_SHARE = 0.6


@dataclass(frozen=True)
class FaceReading:
    """The network's opinion of one place. `pip_map` and `patch` are centred on `place`."""

    place: Proposal
    chances: Floats
    """Of no die, each face, and an unreadable die."""
    corrected: Proposal
    lean: Floats
    pip_map: Image
    patch: Image

    @property
    def presence(self) -> float:
        """The chance that there is a die at all."""
        return 1 - float(self.chances[NO_DIE])

    def pips(self) -> tuple[Floats, Floats]:
        """The pips in sides from the middle of the patch, clearest first, and the strength of each."""
        padded, steps = np.pad(self.pip_map, 1), np.array([-1, 0, 1])
        found = []
        for row, column in np.argwhere(peaks(self.pip_map, FAINTEST_PIP)):
            around = padded[row : row + 3, column : column + 3]
            shift = np.array([around.sum(axis=0) @ steps, around.sum(axis=1) @ steps]) / around.sum()
            found.append((column + shift[0], row + shift[1], around[1, 1]))
        table = np.array(sorted(found, key=lambda peak: -peak[2])).reshape(-1, 3)
        return _in_sides(table[:, :2]), table[:, 2]

    def clear_pips(self) -> Floats:
        pips, strengths = self.pips()
        return pips[strengths > CLEAR_PIP]

    def crowded_pips(self, count: int) -> Floats | None:
        """For pips so close that their peaks run together: that many, if they share the map evenly and fill it."""
        lit = self.pip_map > FAINTEST_PIP
        cells, weights = np.argwhere(lit)[:, ::-1].astype(float), self.pip_map[lit]
        seeds: list[Floats] = []
        for cell in cells[np.argsort(-weights)]:
            if len(seeds) < count and all(np.hypot(*(cell - seed)) > PIP_REACH_PX for seed in seeds):
                seeds.append(cell)
        if len(seeds) < count:
            return None
        pips = np.array(seeds)
        for _ in range(SHARING_ROUNDS):
            apart = np.linalg.norm(cells[:, None] - pips, axis=2)
            claims = np.exp(-2 * (apart**2 - apart.min(axis=1, keepdims=True) ** 2))
            shares = claims / claims.sum(axis=1, keepdims=True) * weights[:, None]
            pips = shares.T @ cells / shares.sum(axis=0)[:, None]
        even = shares.sum(axis=0).min() >= EVEN_SHARE * weights.sum() / count
        return _in_sides(pips) if even and (apart.min(axis=1)[weights > CLEAR_PIP] < PIP_REACH_PX).all() else None


def _in_sides(map_px: Floats) -> Floats:
    return (map_px - (PIP_MAP_PX - 1) / 2) * PATCH_SIDES / PIP_MAP_PX


def read_places(reader: Network, bgr: Image, places: Sequence[Proposal], views: Sequence[Floats]) -> list[FaceReading]:
    """Each place is seen through every view (a small turn, zoom or mirroring) and the opinions are averaged.

    The first view must be the identity.
    """
    if not places:
        return []
    patches = np.array([_cut_views(bgr, place, views) for place in places])
    answers = reader(reader_input(patches.reshape(-1, PATCH_PX, PATCH_PX, 3)))
    rows = answers.reshape(len(places), len(views), -1).astype(float)
    return [_pool(*each, views) for each in zip(places, rows, patches[:, 0], strict=True)]


def _cut_views(bgr: Image, place: Proposal, views: Sequence[Floats]) -> list[Image]:
    centre, zoom = place.centre, PATCH_PX / PATCH_SIDES / place.side_px
    if (shrink := int(0.8 / zoom)) > 1:
        reach = 1.5 * place.side_px
        inside = np.clip(centre, 0, np.array(bgr.shape[1::-1]) - 1)
        (left, top), (right, bottom) = np.maximum(inside - reach, 0).astype(int), (inside + reach).astype(int)
        bgr = cv2.resize(bgr[top:bottom, left:right], None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
        centre, zoom = (centre - (left, top) + 0.5) / shrink - 0.5, zoom * shrink
    return [cut(bgr, view_of(centre, view * zoom, PATCH_PX), PATCH_PX) for view in views]


def _pool(place: Proposal, rows: Floats, patch: Image, views: Sequence[Floats]) -> FaceReading:
    odds = np.exp(rows[:, :CLASSES] - rows[:, :CLASSES].max(axis=1, keepdims=True))
    undo = np.linalg.inv(np.array(views))
    zoom = np.sqrt(np.abs(np.linalg.det(undo)))
    offset = (undo @ rows[:, CLASSES : CLASSES + 2, None]).mean(axis=0)[:, 0]
    size = np.exp(rows[:, CLASSES + 2].clip(-1, 1)) @ zoom / len(views)
    lean = (undo / zoom[:, None, None] @ rows[:, CLASSES + 3 : CLASSES + 5, None]).mean(axis=0)[:, 0]
    maps = sigmoid(rows[:, CLASSES + 5 :]).reshape(-1, PIP_MAP_PX, PIP_MAP_PX)
    middle = np.full(2, (PIP_MAP_PX - 1) / 2)
    aligned = [
        cv2.warpAffine(each, view_of(middle, back, PIP_MAP_PX), each.shape)
        for each, back in zip(maps, undo, strict=True)
    ]
    return FaceReading(
        place,
        (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0),
        Proposal(place.centre + offset * place.side_px, place.side_px * float(size)),
        lean,
        np.mean(aligned, axis=0),
        patch,
    )
