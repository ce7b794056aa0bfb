"""Choosing which candidates are discs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from common.arrays import Floats
from vision.puckpool.discs.candidates import (
    CLEAN_QUALITY,
    FAINT_QUALITY,
    SURE_QUALITY,
    TURNED_GROOVES,
    Candidate,
    measure,
    second_look,
    tone_gap,
)
from vision.puckpool.discs.guesses import in_nooks
from vision.puckpool.discs.kinds import DYED_TINT, SAME_COLOUR, Palette, dye
from vision.puckpool.discs.light import UNLIKE_WOOD, Light
from vision.puckpool.discs.neighbours import (
    apart,
    best_first,
    distinct,
    is_halo,
    is_ring_on,
    overlaps,
    shadowed_alike,
    touching,
)
from vision.puckpool.discs.prints import Prints
from vision.puckpool.discs.sizes import Sizes
from vision.puckpool.discs.spot import RACKED_NEIGHBOURS, CentreSpot
from vision.puckpool.discs.stacks import crescent_colour

SAME_CIRCLE_MM = 4.0
FAINT_CONTRAST = 0.12
PACKED_QUALITY, SHADOWED_QUALITY = 0.33, 0.38
"""What a puck of the board's own colour needs if it is wedged among others, or else casts a shadow as they do."""
ARROW_MM = 25.0
"""A bare circle of this radius or more is the curl of a printed arrow, not a clear striker."""
BARE_TONES = 0.05
BARE_QUALITY = 0.58
RAGGED_QUALITY = 0.53
"""What a circle needs if its face is neither plain nor turned, as netting is not."""
LONE_QUALITY = 0.39
"""What a plain one needs if nothing hides its rim, and its colour is not known from earlier pictures."""
OWN_COLOUR_WORTH = 0.25
"""The quality that it is worth to a would-be striker to look like no puck."""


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
    spot: CentreSpot
    sizes: Sizes
    palette: Palette

    def choose(self, candidates: Sequence[Candidate]) -> list[Chosen]:
        """The clearest first; then fainter ones of a colour that those show; then any that lie underneath."""
        ranked = best_first(candidates)
        sure, printed = self.sure(ranked)
        discs = apart(self._one_striker(sure))
        discs = [self._refit(disc, discs) for disc in discs]
        discs = [each for each in discs if each.quality > RAGGED_QUALITY or each.grooves > TURNED_GROOVES or each.solid]
        discs += self._faint([each for each in ranked if each not in printed], discs)
        discs += self._packed(discs)
        discs += self._on_the_spot(ranked, discs)
        return self._with_lower(ranked, printed, discs)

    def sure(self, ranked: Sequence[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
        """The clear circles that may be discs, and those that the board's print explains."""
        clear = distinct([each for each in ranked if each.quality >= SURE_QUALITY])
        explained = self.prints.explain(clear, self.light) if clear else []
        printed = [each for each, is_print in zip(clear, explained, strict=True) if is_print]
        return self._not_mere_gaps([each for each in clear if each not in printed]), printed

    def _not_mere_gaps(self, clear: list[Candidate]) -> list[Candidate]:
        """Lines can fence in a round patch of bare board. Unless pucks have that colour, it must be clearer."""
        clear = [each for each in clear if each.radius < ARROW_MM or not self._is_bare(each, UNLIKE_WOOD)]
        if any(tone_gap(colour, self.light.wood) < UNLIKE_WOOD for colour in self.palette.values()):
            return clear
        doubtful = [each for each in clear if each.quality < BARE_QUALITY and self._is_bare(each)]
        if doubtful and sum(self._is_bare(each) for each in clear if each not in doubtful) >= 2:
            return clear
        return [each for each in clear if each not in doubtful]

    def _is_bare(self, candidate: Candidate, tones: float = BARE_TONES) -> bool:
        return bool(tone_gap(self.light.colour(candidate), self.light.wood) < tones and candidate.grooves < 0.1)

    def _refit(self, candidate: Candidate, discs: Sequence[Candidate]) -> Candidate:
        return second_look(self.light.picture, candidate, self.sizes.radius_mm(candidate), discs)

    def _one_striker(self, ranked: list[Candidate]) -> list[Candidate]:
        """Of the circles too large for a puck, only the likeliest, and not the rings on its face."""
        ranked = [
            replace(each, radius=self.sizes.puck_mm) if self._is_swollen(each, ranked) else each for each in ranked
        ]
        large = [each for each in ranked if self.sizes.is_striker(each)]
        whole = [each for each in large if not any(is_ring_on(each, other) for other in large)]
        pucks = [each for each in ranked if each not in large]
        strikers = [each for each in whole if not any(is_halo(each, puck) for puck in pucks)]
        if len(strikers) > 1 and self.sizes.striker_mm is None:
            strikers.sort(key=lambda each: OWN_COLOUR_WORTH * self._has_a_pucks_colour(each, pucks) - each.quality)
        return [each for each in ranked if each not in large or each in strikers[:1]]

    def _is_swollen(self, candidate: Candidate, others: Sequence[Candidate]) -> bool:
        """Whether it is a puck that measures a little large: it looks like one, or the striker is plainly elsewhere."""
        if not self.sizes.may_be_either(candidate):
            return False
        rivals = (each for each in others if self.sizes.is_striker(each) and not self.sizes.may_be_either(each))
        elsewhere = any(each.quality > CLEAN_QUALITY and not overlaps(each, [candidate]) for each in rivals)
        return elsewhere or self._has_a_pucks_colour(candidate, others)

    def _has_a_pucks_colour(self, candidate: Candidate, others: Sequence[Candidate]) -> bool:
        colour = self.light.colour(candidate)
        elsewhere = (each for each in others if not self.sizes.is_striker(each) and not overlaps(each, [candidate]))
        return any(tone_gap(self.light.colour(each), colour) < SAME_COLOUR for each in elsewhere)

    def _faint(self, ranked: Sequence[Candidate], discs: Sequence[Candidate]) -> list[Candidate]:
        """Those whose rims are half lost against neighbours, the frame or a hand, but whose faces are of the set."""
        known = self._colours(discs)
        found: list[Candidate] = []
        for candidate in ranked:
            taken = [*discs, *found]
            if candidate.quality < FAINT_QUALITY or overlaps(candidate, taken) or not candidate.solid:
                continue
            if self.sizes.is_striker(candidate) and any(map(self.sizes.is_striker, taken)):
                continue
            if self._is_of_the_set(candidate, taken, known) and not self.prints.explain([candidate], self.light)[0]:
                refitted = self._refit(candidate, taken)
                found.append(candidate if overlaps(refitted, taken) else refitted)
        return found

    def _colours(self, discs: Sequence[Candidate]) -> Floats:
        """Those that the set is known to have."""
        return np.reshape([*self.palette.values(), *(self.light.colour(disc) for disc in discs)], (-1, 3))

    def _is_of_the_set(self, candidate: Candidate, discs: Sequence[Candidate], known: Floats) -> bool:
        colour = self.light.colour(candidate, discs)
        familiar = bool((tone_gap(known, colour) < SAME_COLOUR).any())
        neighbours = touching(candidate, discs) if candidate.quality > PACKED_QUALITY else 0
        turned = candidate.grooves > 2 * TURNED_GROOVES
        edged = turned or candidate.contrast > FAINT_CONTRAST
        if not (turned or self._was_seen(colour) or self._has_cause_to_be_faint(candidate, discs, colour)):
            return False
        if tone_gap(colour, self.light.wood) > UNLIKE_WOOD:
            return edged and (familiar or (neighbours >= 1 and bool(dye(colour) > 2 * DYED_TINT)))
        raised = (edged and neighbours >= 2) or (
            candidate.quality > SHADOWED_QUALITY and shadowed_alike(candidate, discs)
        )
        return familiar and raised and not self.sizes.is_striker(candidate)

    def _has_cause_to_be_faint(self, candidate: Candidate, discs: Sequence[Candidate], colour: Floats) -> bool:
        """A dark rim is lost against its neighbours. A pale one keeps the shade on its bevel, which print has not."""
        if self.sizes.is_striker(candidate) and self.sizes.striker_mm is None:
            return False
        dark = colour.mean() < self.light.wood.mean() - UNLIKE_WOOD
        return candidate.quality > LONE_QUALITY or bool(dark and touching(candidate, discs))

    def _was_seen(self, colour: Floats) -> bool:
        return any(tone_gap(colour, tones) < SAME_COLOUR for tones in self.palette.values())

    def _packed(self, discs: Sequence[Candidate]) -> list[Candidate]:
        pucks = [disc for disc in discs if not self.sizes.is_striker(disc)]
        guesses = in_nooks(pucks, discs, self.sizes.puck_mm)
        return (
            self._faint(best_first(measure(self.light.picture, guesses, pucks[0].level)), discs) if len(guesses) else []
        )

    def _on_the_spot(self, ranked: Sequence[Candidate], discs: Sequence[Candidate]) -> list[Candidate]:
        """The puck that covers the centre spot exactly, if there is one."""
        pucks = [disc for disc in discs if not self.sizes.is_striker(disc)]
        at_spot = np.append(np.divide(self.light.size_mm, 2), self.sizes.puck_mm)
        near = [
            each
            for each in ranked
            if each.quality > FAINT_QUALITY and math.dist(each.place, at_spot[:2]) < self.sizes.puck_mm
        ]
        around = [puck for puck in pucks if math.dist(puck.place, at_spot[:2]) < 3 * self.sizes.puck_mm]
        racked = measure(self.light.picture, at_spot[None], around[0].level) if len(around) >= RACKED_NEIGHBOURS else []
        for each in [*near, *racked]:
            if self.spot.holds(each, self.light) and not self.sizes.is_striker(each) and not overlaps(each, discs):
                return [each] if self.spot.is_covered(each, pucks, self.light) else []
        return []

    def _with_lower(
        self, ranked: Sequence[Candidate], printed: Sequence[Candidate], discs: Sequence[Candidate]
    ) -> list[Chosen]:
        lower: list[Chosen] = []
        known = self._colours(discs)
        for candidate in ranked:
            taken = [*discs, *(each.candidate for each in lower)]
            if (
                candidate in taken
                or not overlaps(candidate, discs)
                or any(candidate.gap_mm(o) < SAME_CIRCLE_MM for o in [*taken, *printed])
            ):
                continue
            if self.sizes.is_striker(candidate) and any(map(self.sizes.is_striker, taken)):
                continue
            colour = crescent_colour(candidate, taken, self.light, known)
            if colour is not None and not self.prints.has_circle(candidate, self.light):
                lower.append(Chosen(candidate, colour))
        under = [each.candidate for each in lower]
        return [Chosen(disc, self.light.colour(disc, discs), overlaps(disc, under)) for disc in discs] + lower
