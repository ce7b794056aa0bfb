"""Fitting a round piece's rim to the edges that lie along its spokes."""

import numpy as np

from calibration.pixels import unit_vectors
from common.arrays import Floats, Image

FIT_ROUNDS = 4


def spoke_directions(count: int) -> Floats:
    return unit_vectors(np.linspace(0, 2 * np.pi, count, endpoint=False))


def crests(steepness: Image, clarity: Image, expected: Floats) -> tuple[Floats, Floats]:
    """On each spoke, how many samples beyond the expected one the clearest edge near it lies, and how clear it is."""
    near = np.arange(-2, 3)
    starts = np.arange(0, steepness.size, steepness.shape[-1]).reshape(expected.shape)
    window = (starts + np.rint(expected).astype(np.intp))[..., None] + near
    steep, clear = steepness.ravel(), clarity.ravel()
    best = window[..., 0] + np.argmax(clear[window] * np.exp(-(near**2) / 10), -1)
    before, at, after = steep[best - 1], steep[best], steep[best + 1]
    between = np.clip(0.5 * (after - before) / np.maximum(2 * at - before - after, 1e-6), -1, 1)
    return best + between - starts - expected, clear[best].astype(np.float64)


def fit_offsets(
    basis: Floats, offsets: Floats, trust: Floats, stray: float, prior: Floats, settled: bool = False
) -> tuple[Floats, Floats, Floats]:
    """By IRLS, the mix of the basis's columns that best explains the offsets; what it leaves; and the centre's sigma.

    The first two columns move the centre. An edge as far as `stray` from the fit belongs to something else. `prior`
    holds each unknown toward zero, as that many spokes would. A `settled` guess is near enough to tell strays at once.
    """
    misses = offsets * settled
    for _ in range(FIT_ROUNDS):
        weights = trust / (1 + (misses / stray) ** 2) ** 2
        weighted = weights[..., None, :] * basis.T
        inverse = np.linalg.inv(weighted @ basis + np.diag(prior))
        mix = (inverse @ (weighted @ offsets[..., None]))[..., 0]
        misses = offsets - mix @ basis.T
    variance = (weights * misses**2).sum(-1) / (weights.sum(-1) + 1e-6)
    return mix, misses, np.sqrt(variance * (inverse[..., 0, 0] + inverse[..., 1, 1]))
