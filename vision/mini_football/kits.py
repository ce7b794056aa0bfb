"""Telling the two teams apart by what they wear, learned from the figures on the field."""

from collections.abc import Mapping, Sequence

import numpy as np

from common.arrays import Floats
from vision.mini_football.bases import Base
from vision.mini_football.formations import SIDE_MEN

PART_WEIGHTS = np.array([1.0, 0.7, 0.6])[:, None]
"""Jersey, helmet and base: teams often share a base colour, and sometimes a helmet."""
BRIGHTNESS_WEIGHT = 0.6
"""Shadow and glare change brightness more than they change hue."""
LUMA = np.array([0.114, 0.587, 0.299])
DISTINCT_LEVELS = 38.0
"""Two groups whose colours lie closer than this are one team, in light and shade."""
FEWEST_TO_REMEMBER = 4
LEARNING_RATE = 0.3
PLAIN_KIT = 0.5
"""A reading this far from midway toward one kit is surely of that kit."""
DARK_BELOW = 150.0
"""The brightness that parts dark jerseys from light ones while only one team has been seen."""


def _features(colours: Floats) -> Floats:
    grey = colours.mean(-1, keepdims=True)
    return np.asarray((colours - (1 - BRIGHTNESS_WEIGHT) * grey) * PART_WEIGHTS).reshape(len(colours), 9)


class Kits:
    """The dark kit and the light one. Once both are known they keep their names, whatever the light does."""

    def __init__(self) -> None:
        self._known: Floats | None = None
        """The features of each."""

    def learn(self, bases: Sequence[Base], before: Mapping[Base, bool] | None = None) -> list[bool]:
        """Whether each figure wears the dark kit. `before` has the kit of whoever last stood in a figure's place."""
        colours = np.array([base.colours for base in bases]).reshape(-1, 3, 3)
        group = _split(_features(colours))
        if group is None:
            return self.dark(bases)
        kits = np.array([np.median(colours[group], 0), np.median(colours[~group], 0)])
        if self._reversed(kits):
            kits, group = kits[::-1], ~group
        if min(group.sum(), (~group).sum()) >= FEWEST_TO_REMEMBER:
            seen = _features(kits)
            self._known = seen if self._known is None else self._known + LEARNING_RATE * (seen - self._known)
        elif self._known is not None:
            return self.dark(bases)
        if self._known is None:
            return [bool(dark) for dark in group]
        darkness = np.array([self.darkness(base) for base in bases])
        sides = _sides(np.array([base.pose[0] for base in bases]), darkness)
        for place in np.flatnonzero(np.abs(darkness) < PLAIN_KIT).tolist():
            if (dark := sides.get(place, (before or {}).get(bases[place]))) is not None:
                group[place], darkness[place] = dark, PLAIN_KIT * (1 if dark else -1)
        return _evened(group.tolist(), darkness)

    def dark(self, bases: Sequence[Base]) -> list[bool]:
        """The same, by the kits already learned."""
        if self._known is None:
            return [bool(np.median([base.colours[0] @ LUMA for base in bases]) < DARK_BELOW) for _ in bases]
        return [self.darkness(base) > 0 for base in bases]

    def darkness(self, base: Base) -> float:
        """From 1 for the dark kit to -1 for the light one; 0 until both are known."""
        if self._known is None:
            return 0.0
        dark, light = self._known
        return float(
            (2 * _features(base.colours[None])[0] - dark - light) @ (dark - light) / ((dark - light) ** 2).sum()
        )

    def _reversed(self, kits: Floats) -> bool:
        if self._known is None:
            return bool((kits[0, 0] - kits[1, 0]) @ LUMA > 0)
        return bool((np.diff(_features(kits), axis=0) * np.diff(self._known, axis=0)).sum() < 0)


def _sides(x_mm: Floats, darkness: Floats) -> dict[int, bool]:
    """Where the plainly dark and the plainly light are lined up apart, the kit of the side that each figure is on."""
    dark, light = x_mm[darkness >= PLAIN_KIT], x_mm[darkness <= -PLAIN_KIT]
    if min(len(dark), len(light)) < FEWEST_TO_REMEMBER:
        return {}
    way = np.sign(light.mean() - dark.mean())
    dark_front, light_front = (way * dark).max(), (way * light).min()
    if dark_front >= light_front:
        return {}
    return {place: bool(x <= dark_front) for place, x in enumerate(way * x_mm) if not dark_front < x < light_front}


def _evened(darks: list[bool], darkness: Floats) -> list[bool]:
    """Where one side has a man too many and the other is short, its least plain kit is the other's, if in doubt."""
    for dark, plainness in ((True, darkness), (False, -darkness)):
        side = [place for place, its in enumerate(darks) if its == dark]
        spare = min(len(side) - SIDE_MEN, SIDE_MEN - darks.count(not dark))
        for place in sorted(side, key=plainness.item)[: max(spare, 0)]:
            darks[place] = dark == bool(plainness[place] >= PLAIN_KIT)
    return darks


def _split(features: Floats) -> np.ndarray[tuple[int], np.dtype[np.bool_]] | None:
    """The best division into two groups along the colours' main axis, if they are two kits."""
    if len(features) < 2:
        return None
    centred = features - features.mean(0)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0]
    groups = [along <= cut for cut in np.unique(along)[:-1]]
    if not groups:
        return None
    group = min(groups, key=lambda group: sum(side.var() * len(side) for side in (along[group], along[~group])))
    return group if along[~group].mean() - along[group].mean() > DISTINCT_LEVELS else None
