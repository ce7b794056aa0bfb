"""The centre spot, which is printed in the size and often the colour of the puck that is put on it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.boards.models import PuckPoolBoard
from calibration.locate.carrom.picture import CalibratedPicture
from common.arrays import Floats
from vision.puckpool.discs.candidates import Candidate, apart
from vision.puckpool.discs.fits import TOUCHING, DiscFit
from vision.puckpool.discs.kinds import DYED_TINT, SAME_TINT, dye
from vision.puckpool.discs.light import Light, tint
from vision.puckpool.discs.spokes import read_spokes, tone_gap

TURNED_GROOVES = 0.14
"""Flat ink reaches 0.12 in a noisy, compressed picture."""
RACKED_NEIGHBOURS = 4
CENTRAL = 0.7
"""The share of its radius by which the spot may lie off the measured middle of a board."""
CLEAR = 4.0
"""In log odds."""
NEIGHBOURS_LOG_ODDS = 2.5
"""The network thinks so much more of a bare spot when the pucks beside it move away."""
SAME_INK, OTHER_PAINT = 0.015, 0.045
"""In tones: a bare spot keeps within the first of its earlier self, and a red puck on it differs by the second."""


def odds_against_bare(gain: float, recolouring: float) -> float:
    """The log odds of a puck on the spot, from what the network and the colour have gained since it was seen bare."""
    by_colour = float(np.interp(recolouring, (SAME_INK, OTHER_PAINT), (-CLEAR / 2, CLEAR / 2)))
    # A spot that was half covered when it was seen bare gains as much as a puck would, so that alone never decides.
    return by_colour + min(gain, max(gain - NEIGHBOURS_LOG_ODDS, 0), CLEAR / 2)


class CentreSpot:
    """One picture seldom shows whether a plain red puck lies there. The rest of the board says more."""

    def __init__(self, board: PuckPoolBoard, pictured: bool) -> None:
        self._board, self._pictured, self.middle = board, pictured, np.divide(board.size, 2)
        self._bare: tuple[Floats, float] | None = None
        """Its tones in even light and its highest log odds, once it has been seen with the coloured puck elsewhere."""

    def weighed(self, candidates: Sequence[Candidate], picture: CalibratedPicture, light: Light) -> list[Candidate]:
        """The same, with the odds of any that fills the spot corrected."""
        off = {each: math.dist(each.fit.xy, self.middle) / each.fit.radius for each in candidates}
        # With nothing else on the board, whatever touches its middle is more likely the spot than a lone disc.
        reach = CENTRAL if any(each.log_odds > 0 and off[each] > 1 for each in candidates) else 1
        central = [each for each in candidates if off[each] < reach]
        pucks = apart([each for each in candidates if each.log_odds > 0 and not each.large and each not in central])
        fits = [puck.fit for puck in pucks] if central else []
        elsewhere = sum(dye(light.colour(fit, (), fits)) > DYED_TINT for fit in fits) == 1
        odds = {each: self._log_odds(each, fits, elsewhere, picture, light) for each in central}
        return [replace(each, log_odds=odds[each]) if each in odds else each for each in candidates]

    def _log_odds(
        self, spot: Candidate, pucks: Sequence[DiscFit], elsewhere: bool, picture: CalibratedPicture, light: Light
    ) -> float:
        colour = light.colour(spot.fit, (), [spot.fit, *pucks])
        if not pucks:
            return spot.log_odds - CLEAR if self._pictured else -math.inf
        if spot.large or spot.underneath or dye(colour) < DYED_TINT:
            return spot.log_odds - CLEAR * (not self._pictured or spot.underneath)
        if elsewhere:
            best = max(spot.log_odds, self._bare[1] if self._bare else -math.inf)
            if spot.log_odds > best - NEIGHBOURS_LOG_ODDS:  # A poorer look is of a spot that is partly covered.
                self._bare = colour, best
            return -math.inf
        touching = sum(math.dist(spot.fit.xy, puck.xy) < 2 * TOUCHING * puck.radius for puck in pucks)
        if spot.fit.grooves > TURNED_GROOVES or touching >= RACKED_NEIGHBOURS:
            return max(spot.log_odds, CLEAR)
        if self._bare is not None:
            return odds_against_bare(spot.log_odds - self._bare[1], float(tone_gap(colour, self._bare[0])))
        # With a game on the board and the coloured puck nowhere else, it may well be here, unless this is only ink.
        may_be = self._pictured or (len(pucks) > 2 and not self._is_base_circle_ink(spot.fit, picture))
        return spot.log_odds if may_be else -math.inf

    def _is_base_circle_ink(self, spot: DiscFit, picture: CalibratedPicture) -> bool:
        lines, (width, _) = self._board.drivelines, self._board.size
        depth = (lines.back + lines.front) / 2
        places = [(x, y) for x in (lines.blue_dot, width - lines.blue_dot) for y in (depth, width - depth)]
        circles = np.array([(*place, lines.dot_diameter / 2) for place in places])
        inks = np.median(read_spokes(picture, circles, 0.0, np.array([0.4]))[:, :, 0], 1)
        return bool((np.linalg.norm(tint(inks) - tint(spot.face()), axis=1) < 2 * SAME_TINT).sum() >= 2)
