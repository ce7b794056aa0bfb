"""Reads dice that have words, by laying the top face onto one taught picture of each face.

A coarse search over every rotation picks the likely faces, and ECC alignment then scores each.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from common.arrays import Floats, Image
from common.shapes import Point
from vision.pocket_afl.inputs import cut, turn, view_of
from vision.scene.masks import closed, dilated, opened

SIDE_PX, FACE_PX = 56, 72
"""A face's picture is square on, with the die's side this long, and a margin."""
COARSE_PX = 22
INK_RADIUS_SIDES = 0.44
"""As much of the face as can be trusted to hold no edge, whichever way it is turned."""
STROKE_PX = 11
"""Wider than any letter's stroke."""
TURNS = np.radians(np.arange(0, 360, 7.5))
SHIFTS_SIDES, ZOOMS = np.linspace(-0.2, 0.2, 9), (0.75, 0.87, 1.0, 1.15, 1.33)
"""The reader's errors in a die's place and size."""
ALIGNED = 12
BLURS_PX = (0, 0.7, 1.1)
MOST_STRETCH = 0.42
LEAST_LIKENESS, SURE_LIKENESS, PLAIN_LIKENESS = 0.55, 0.75, 0.88
"""Correlations. Unrelated words seldom reach the first, and at the last the search may stop."""
CLEAR_LEAD = 1.5
"""A rival is ruled out when it leaves this many times more unexplained than the best face does."""
OTHER_COLOUR, OTHER_DIE = 0.25, 0.06
"""In chromaticity: further than a change of lamp moves a colour; and how much nearer one die's colour must be."""


@dataclass(frozen=True, eq=False)
class TaughtFace:
    die: str
    number: int
    name: str
    """Faces with one name need not be told apart."""
    picture: "FacePicture"


@dataclass(frozen=True)
class WordReading:
    faces: tuple[TaughtFace, ...]
    """The likeliest, then those that cannot be ruled out."""
    likeness: float

    @property
    def sure(self) -> bool:
        return self.likeness >= SURE_LIKENESS and len({face.name for face in self.faces}) == 1


def _disc(size_px: int, radius_px: float) -> Image:
    return np.asarray(np.hypot(*(np.indices((size_px, size_px)) - (size_px - 1) / 2)) <= radius_px)


INSIDE = _disc(FACE_PX, INK_RADIUS_SIDES * SIDE_PX)
MIDDLE = _disc(FACE_PX, 0.28 * SIDE_PX)
COARSE_INSIDE = _disc(COARSE_PX, COARSE_PX / 2)


@dataclass(frozen=True, eq=False)
class FacePicture:
    bgr: Image

    @classmethod
    def cut_from(cls, bgr: Image, px: Point | Floats, side_px: float, lean: Point | Floats) -> "FacePicture":
        """`lean` undoes the foreshortening."""
        slope = np.clip(lean, -0.6, 0.6)
        cosine = np.sqrt(1 - slope @ slope)
        square_on = np.eye(2) + np.outer(slope, slope) / (cosine * (1 + cosine))
        if (blur_px := side_px / SIDE_PX / 3) > 0.8:
            bgr = cv2.GaussianBlur(bgr, (0, 0), blur_px)
        return cls(cut(bgr, view_of(np.array(px), square_on * SIDE_PX / side_px, FACE_PX), FACE_PX))

    @cached_property
    def _grey(self) -> Image:
        return cv2.GaussianBlur(cv2.cvtColor(self.bgr, cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), 0.6)

    @cached_property
    def has_dark_ink(self) -> bool:
        """Ink is the lesser part of a face, so the middle's levels stray further from the median its way."""
        return bool(((self._grey[MIDDLE] - np.median(self._grey[INSIDE])) ** 3).sum() < 0)

    @cached_property
    def inks(self) -> tuple[Image, Image]:
        """The pale strokes and the dark ones, by top-hat filters, which leave out shading and the face's outline."""
        return self._grey - opened(self._grey, STROKE_PX), closed(self._grey, STROKE_PX) - self._grey

    @cached_property
    def compared(self) -> Image:
        """A mask of the middle, and of the print that runs on from it. It leaves out the die's edges."""
        ink = self.inks[self.has_dark_ink]
        strokes = ((ink > np.quantile(ink[MIDDLE], 0.97) / 2) & INSIDE).astype(np.uint8)
        words = cv2.connectedComponents(dilated(strokes))[1]
        printed = np.isin(words, words[MIDDLE]) & (words > 0)
        return np.asarray(dilated((printed | MIDDLE).astype(np.uint8)) & INSIDE, bool)

    @cached_property
    def ink(self) -> Image:
        return np.asarray(self.inks[self.has_dark_ink] * self.compared)

    @cached_property
    def chromaticity(self) -> Floats:
        colour = np.median(self.bgr[MIDDLE], axis=0) + 15  # A black die has no colour but noise.
        return np.asarray(colour / colour.sum())

    @cached_property
    def letter_filter(self) -> Image:
        """A band-pass filter along the lines of print, whose direction is from the structure tensor.

        It leaves out the lines themselves, in which any two words are alike.
        """
        slopes = np.array(np.gradient(cv2.GaussianBlur(self.ink, (0, 0), 1.5)))[:, INSIDE]
        along, across = np.tensordot(np.linalg.eigh(slopes @ slopes.T)[1].T, np.mgrid[-7:8, -7:8], 1)
        fine, broad = (np.exp(-((along / reach) ** 2 + (across / 0.8) ** 2) / 2) for reach in (0.8, 3.0))
        return np.asarray(fine / fine.sum() - broad / broad.sum(), np.float32)

    @cached_property
    def turned_views(self) -> Image:
        return _coarse_views(self.ink, [(np.zeros(2), turn(angle)) for angle in TURNS])


def _coarse_views(ink: Image, views: Sequence[tuple[Floats, Floats]]) -> Image:
    """One row for each shift and linear map, scaled so that the product of two rows is their correlation."""
    zoom, soft = COARSE_PX / (2 * INK_RADIUS_SIDES * SIDE_PX), cv2.GaussianBlur(ink, (0, 0), 1.1)
    maps = [view_of((FACE_PX - 1) / 2 + shift, linear * zoom, COARSE_PX) for shift, linear in views]
    rows = np.array([cv2.warpAffine(soft, each, (COARSE_PX, COARSE_PX))[COARSE_INSIDE] for each in maps])
    rows -= rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6))


Placing = tuple[TaughtFace, Floats]
"""A face, and a map from the seen picture to its own."""
PLACINGS = [(np.array([x, y]) * SIDE_PX, np.eye(2) * zoom) for x, y, zoom in product(SHIFTS_SIDES, SHIFTS_SIDES, ZOOMS)]


def read_words(seen: FacePicture, taught: Sequence[TaughtFace]) -> WordReading | None:
    """None if it is like no face that was taught."""
    tints = {face: float(np.linalg.norm(face.picture.chromaticity - seen.chromaticity)) for face in taught}
    likeness: dict[TaughtFace, float] = {}
    first, further = _likely_placings(seen, [face for face in taught if tints[face] < OTHER_COLOUR])
    for placings in (first, further):
        for face, warp in placings:
            likeness[face] = max(likeness.get(face, 0), _aligned_likeness(seen, face.picture, warp))
        if max(likeness.values(), default=0) >= PLAIN_LIKENESS:
            break
    best = max(likeness.values(), default=0)
    if best < LEAST_LIKENESS:
        return None
    rivals = [face for face in sorted(likeness, key=lambda face: -likeness[face]) if _rivals(likeness[face], best)]
    nearest = min(tints[face] for face in rivals)
    return WordReading(tuple(face for face in rivals if tints[face] <= nearest + OTHER_DIE), best)


def _rivals(likeness: float, best: float) -> bool:
    """Two pictures of one face never agree wholly, so the best is not credited with more than 0.98."""
    return 1 - likeness <= CLEAR_LEAD * max(1 - best, 0.02)


def _likely_placings(seen: FacePicture, faces: Sequence[TaughtFace]) -> tuple[list[Placing], list[Placing]]:
    """Those at each face's best size, and those at its other sizes. Blurred, a word is much like itself upside down."""
    placed = {dark: _coarse_views(seen.inks[dark], PLACINGS) for dark in {face.picture.has_dark_ink for face in faces}}
    found: tuple[list[tuple[float, Placing]], ...] = ([], [])
    for face in faces:
        scores = face.picture.turned_views @ placed[face.picture.has_dark_ink].T
        upright = int(scores.max(axis=1).argmax())
        opposite = (upright + len(TURNS) // 2 + np.arange(-3, 4)) % len(TURNS)
        for row in (upright, int(opposite[scores[opposite].max(axis=1).argmax()])):
            for column in scores[row].reshape(-1, len(ZOOMS)).argmax(axis=0) * len(ZOOMS) + np.arange(len(ZOOMS)):
                shift, zoom = PLACINGS[column]
                warp = view_of((FACE_PX - 1) / 2 + shift, turn(-TURNS[row]) @ zoom, FACE_PX)
                found[int(scores[row, column] < scores[row].max())].append((-scores[row, column], (face, warp)))
    first, further = ([placing for _, placing in sorted(each, key=lambda pair: pair[0])] for each in found)
    return first[:ALIGNED], further[: 3 * ALIGNED]


def _aligned_likeness(seen: FacePicture, taught: FacePicture, warp: Floats) -> float:
    """The correlation of their letters, once the one is laid on the other and the sharper is blurred to suit."""
    ink, own = seen.inks[taught.has_dark_ink], taught.inks[taught.has_dark_ink]
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 5e-4)
    try:
        mask, start = taught.compared.view(np.uint8), warp.astype(np.float32)
        fitted = cv2.findTransformECC(ink, own, start, cv2.MOTION_AFFINE, until, mask, 1)[1]
    except cv2.error:  # They did not converge.
        return 0.0
    if np.abs(np.log(np.linalg.svd(fitted[:, :2], compute_uv=False))).max() > MOST_STRETCH:
        return 0.0
    laid = cv2.warpAffine(ink, fitted, ink.shape, flags=cv2.INTER_CUBIC)
    letters = [cv2.filter2D(each, -1, taught.letter_filter) for each in (laid, own)]
    rows = np.array([[_blurred(each, px)[taught.compared] for px in BLURS_PX] for each in letters])
    rows /= np.linalg.norm(rows, axis=2, keepdims=True) + 1e-6
    return float(max((rows[0] @ rows[1, 0]).max(), (rows[1] @ rows[0, 0]).max()))


def _blurred(picture: Image, sigma_px: float) -> Image:
    return cv2.GaussianBlur(picture, (0, 0), sigma_px) if sigma_px else picture
