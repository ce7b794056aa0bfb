"""Choosing which candidates are discs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats
from vision.puckpool.discs.candidates import FACE, SURE_QUALITY, Candidate, second_look, tone_gap
from vision.puckpool.discs.kinds import DYED_TINT, SAME_COLOUR, Palette, dye
from vision.puckpool.discs.light import Light
from vision.puckpool.discs.prints import MIDDLE_MM, Prints, on_the_surface, stands_proud
from vision.puckpool.discs.sizes import Sizes
from vision.puckpool.discs.stacks import UNLIKE_WOOD, crescent_colour

OVERLAP = 0.85
"""Two discs whose centres are nearer than this share of their radii cannot both lie flat."""
SAME_CIRCLE_MM = 4.0
FAINT_CONTRAST = 0.12


@dataclass(frozen=True)
class Chosen:
    candidate: Candidate
    colour: Floats
    """Tones in even light."""
    piggy_back: bool = False


@dataclass(frozen=True)
class Chooser:
    """What is known of one picture and of the set that is played with."""

    light: Light
    prints: Prints
    sizes: Sizes
    palette: Palette

    def choose(self, candidates: Sequence[Candidate]) -> list[Chosen]:
        """The clearest first; then fainter ones of a colour that those show; then any that lie underneath."""
        ranked = sorted(candidates, key=lambda candidate: -candidate.quality)
        sure, printed = self.sure(ranked)
        discs = self._one_striker([self._refit(disc) for disc in sure])
        discs += self._faint([each for each in ranked if each.quality < SURE_QUALITY], discs)
        discs += self._on_the_spot(printed, discs)
        return self._with_lower(ranked, printed, discs)

    def sure(self, ranked: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
        """The clear circles that are discs, and those that the board's print explains."""
        clear = distinct([each for each in ranked if each.quality >= SURE_QUALITY])
        explained = self.prints.explain(clear, self.light) if clear else []
        printed = [each for each, is_print in zip(clear, explained, strict=True) if is_print]
        unexplained = [each for each in clear if each not in printed]
        discs: list[Candidate] = []
        for candidate in unexplained:
            if not overlaps(candidate, discs) and not any(_is_ring_on(candidate, other) for other in unexplained):
                discs.append(candidate)
        return discs, printed

    def _refit(self, candidate: Candidate) -> Candidate:
        return second_look(self.light.picture, candidate, self.sizes.radius_mm(candidate))

    def _one_striker(self, discs: list[Candidate]) -> list[Candidate]:
        spare = [disc for disc in discs if self.sizes.is_striker(disc)][1:]
        return [disc for disc in discs if disc not in spare]

    def _faint(self, ranked: Sequence[Candidate], discs: Sequence[Candidate]) -> list[Candidate]:
        known = [*self.palette.values(), *(self.light.colour(disc, discs) for disc in discs)]
        telling = np.array([colour for colour in known if tone_gap(colour, self.light.wood) > UNLIKE_WOOD])
        found: list[Candidate] = []
        for candidate in ranked if len(telling) else ():
            taken = [*discs, *found]
            if candidate.contrast < FAINT_CONTRAST or overlaps(candidate, taken) or not self._is_solid(candidate):
                continue
            if self.sizes.is_striker(candidate) and any(map(self.sizes.is_striker, taken)):
                continue
            colour = self.light.colour(candidate, taken)
            if tone_gap(telling, colour).min() > SAME_COLOUR or tone_gap(colour, self.light.wood) < UNLIKE_WOOD:
                continue
            if not self.prints.explain([candidate], self.light)[0]:
                refitted = self._refit(candidate)
                found.append(candidate if overlaps(refitted, taken) else refitted)
        return found

    def _is_solid(self, candidate: Candidate) -> bool:
        """Whether the face fills the circle, as lettering, a star's arm or a shadow's edge does not."""
        strays = tone_gap(candidate.tones[:, FACE][:, 4:], candidate.rings[FACE][4:]) > 0.5 * candidate.contrast
        return bool(strays.mean() < 0.1)

    def _on_the_spot(self, printed: Sequence[Candidate], discs: Sequence[Candidate]) -> list[Candidate]:
        """The puck that covers the centre spot exactly, if there is one."""
        middle, camera = np.array(self.light.size_mm) / 2, self.light.picture.camera
        for spot in printed:
            central = np.linalg.norm(on_the_surface(spot, camera)[:2] - middle) < MIDDLE_MM
            if not central or self.sizes.is_striker(spot) or overlaps(spot, discs):
                continue
            colour, others = self.light.colour(spot, discs), [self.light.colour(disc, discs) for disc in discs]
            pucks = [each for each, disc in zip(others, discs, strict=True) if not self.sizes.is_striker(disc)]
            if dye(colour) > DYED_TINT:
                alike = sum(dye(each) > DYED_TINT for each in pucks)
                if alike != 1 and stands_proud(spot, discs):
                    return [spot]
            elif stands_proud(spot, discs) or any(tone_gap(colour, each) < SAME_COLOUR for each in pucks):
                return [spot]
        return []

    def _with_lower(
        self, ranked: Sequence[Candidate], printed: Sequence[Candidate], discs: Sequence[Candidate]
    ) -> list[Chosen]:
        lower: list[Chosen] = []
        for candidate in ranked:
            taken = [*discs, *(each.candidate for each in lower)]
            if not overlaps(candidate, discs) or any(candidate.gap_mm(o) < SAME_CIRCLE_MM for o in [*taken, *printed]):
                continue
            if self.sizes.is_striker(candidate) and any(map(self.sizes.is_striker, taken)):
                continue
            colour = crescent_colour(candidate, taken, self.light, self.palette)
            if colour is not None and not self.prints.explain([candidate], self.light)[0]:
                lower.append(Chosen(candidate, colour))
        under = [each.candidate for each in lower]
        return [Chosen(disc, self.light.colour(disc, discs), overlaps(disc, under)) for disc in discs] + lower


def distinct(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Without the second fits of one circle."""
    kept: list[Candidate] = []
    for candidate in ranked:
        if not any(candidate.gap_mm(other) + abs(candidate.radius - other.radius) < 2.0 for other in kept):
            kept.append(candidate)
    return kept


def overlaps(candidate: Candidate, discs: Sequence[Candidate]) -> bool:
    return any(candidate.gap_mm(disc) < OVERLAP * (candidate.radius + disc.radius) for disc in discs)


def _is_ring_on(inner: Candidate, outer: Candidate) -> bool:
    """Whether one circle is only a ring turned or painted on the face of another."""
    return inner.gap_mm(outer) < 1.5 and outer.radius > 1.1 * inner.radius and outer.quality > 0.75 * inner.quality
