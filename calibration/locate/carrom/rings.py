"""Where a picture holds circles of given radii, whatever their colours: pockets, printed circles and discs."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import cv2
import numpy as np

from calibration.pixels import slopes
from common.arrays import Floats, Image

RING_WIDTH_PX = 0.8
STRONG_SCORE = 0.4
"""A ring this good is kept even close beside a better one, which may be its shadow."""
FAINTEST_EDGE_LEVELS = 1.5
"""Grey levels a pixel. An edge this steep counts half; a steeper one counts little more, so faint rims are found."""


def edge_directions(image: Image) -> tuple[Image, Image]:
    """The cosine and sine of twice each edge's angle, fading out where there is no edge.

    Doubling the angle makes dark-on-light and light-on-dark the same, and lets straight lines cancel around a ring.
    """
    across, down = slopes(image)
    mean = np.full((1, image.shape[2]), 1 / 3, np.float32)
    xx, yy, xy = (cv2.transform(a * b, mean) for a, b in ((across, across), (down, down), (across, down)))
    energy = xx + yy
    energy += max(FAINTEST_EDGE_LEVELS**2, 2 * float(np.median(energy[::5, ::5])))
    return (xx - yy) / energy, 2 * xy / energy


def ring_scores(image: Image, radii_px: Sequence[float], arc_degrees: float = 360) -> Iterator[Image]:
    """For each radius, how much of a circle about each pixel is an edge that runs along it: 1 at most.

    An arc of less than the whole circle faces the bottom right.
    """
    height, width = image.shape[:2]
    shape = tuple(cv2.getOptimalDFTSize(side + int(max(radii_px)) + 3) for side in (height, width))
    spectra = [
        cv2.dft(cv2.copyMakeBorder(part, 0, shape[0] - height, 0, shape[1] - width, cv2.BORDER_CONSTANT))
        for part in edge_directions(image)
    ]
    for radius in radii_px:
        kernels = _ring_spectra(shape, radius, arc_degrees)
        cosine, sine = (cv2.mulSpectrums(a, b, 0, conjB=True) for a, b in zip(spectra, kernels, strict=True))
        yield cv2.idft(cosine + sine, flags=cv2.DFT_REAL_OUTPUT | cv2.DFT_SCALE)[:height, :width]


def find_rings(image: Image, radii_px: Sequence[float], least_score: float, arc_degrees: float = 360) -> Floats:
    """Rows of x, y, radius and score, best first. Each radius has its own, so one circle may come twice."""
    found = []
    for radius, scores in zip(radii_px, ring_scores(image, radii_px, arc_degrees), strict=True):
        near, wide = (scores >= cv2.dilate(scores, np.ones((side, side), np.uint8)) for side in (3, 5))
        peaks = (wide & (scores > least_score)) | (near & (scores > max(least_score, STRONG_SCORE)))
        rows, columns = np.divmod(np.flatnonzero(peaks), scores.shape[1])
        found.append(np.column_stack([columns, rows, np.full(len(rows), radius), scores[rows, columns]]))
    rings = np.concatenate(found)
    return np.asarray(rings[np.argsort(-rings[:, 3])], np.float64)


@lru_cache(maxsize=4)
def _ring_spectra(shape: tuple[int, int], radius_px: float, arc_degrees: float) -> tuple[Image, Image]:
    steps = np.arange(-int(radius_px) - 2, int(radius_px) + 3)
    offsets = steps + 1j * steps[:, None]
    ring = np.exp(-0.5 * ((np.abs(offsets) - radius_px) / RING_WIDTH_PX) ** 2)
    ring *= np.abs(np.angle(offsets * (1 - 1j), deg=True)) <= arc_degrees / 2
    kernel = ring / ring.sum() * np.exp(2j * np.angle(offsets))
    cosine, sine = np.zeros((2, *shape), np.float32)
    cosine[np.ix_(steps, steps)], sine[np.ix_(steps, steps)] = kernel.real, kernel.imag
    return cv2.dft(cosine), cv2.dft(sine)
