"""The centre spot, which is printed in the size and often the colour of the puck that is put on it."""

import math
from collections.abc import Sequence

import numpy as np

from calibration.boards.models import PuckPoolBoard
from common.arrays import Floats
from vision.puckpool.discs.candidates import TURNED_GROOVES, Candidate, tone_gap
from vision.puckpool.discs.kinds import DYED_TINT, SAME_COLOUR, dye
from vision.puckpool.discs.light import UNLIKE_WOOD, Light, relit
from vision.puckpool.discs.neighbours import touching
from vision.puckpool.discs.prints import MIDDLE_MM, mirror_images, on_the_surface
from vision.puckpool.discs.spokes import read_spokes

RACKED_NEIGHBOURS = 4
OTHER_THAN_BARE = 0.07
"""Tones by which the spot must differ from how it looked bare, in the same place and light, to be covered."""
OTHER_THAN_BASE_CIRCLES = 0.2
PUCKS_IN_A_GAME = 3


class CentreSpot:
    def __init__(self, board: PuckPoolBoard, pictured: bool) -> None:
        self._board, self._pictured = board, pictured
        self._bare: Floats | None = None
        """Its tones in even light, once it has been seen with the coloured puck elsewhere."""

    def holds(self, candidate: Candidate, light: Light) -> bool:
        place = on_the_surface(candidate, light.picture.camera)[:2]
        return math.dist(place, np.divide(self._board.size, 2)) < MIDDLE_MM

    def is_covered(self, spot: Candidate, pucks: Sequence[Candidate], light: Light) -> bool:
        """Whether a circle that the spot would explain is a puck all the same."""
        colour = light.colour(spot, pucks)
        others = np.reshape([light.colour(puck, pucks) for puck in pucks], (-1, 3))
        dyed = dye(colour) > DYED_TINT
        if dyed and (dye(others) > DYED_TINT).sum() == 1:
            self._bare = colour
            return False
        if spot.grooves > TURNED_GROOVES or touching(spot, pucks) >= RACKED_NEIGHBOURS:
            return True
        if self._bare is not None:
            return bool(tone_gap(colour, self._bare) > OTHER_THAN_BARE)
        if self._pictured or tone_gap(colour, light.wood) < UNLIKE_WOOD:
            return False
        if dyed:
            return len(pucks) >= PUCKS_IN_A_GAME and not self._is_base_circle_ink(colour, light)
        return bool((tone_gap(others, colour) < SAME_COLOUR).any())

    def _is_base_circle_ink(self, colour: Floats, light: Light) -> bool:
        lines, middle = self._board.drivelines, np.divide(self._board.size, 2)
        places = [
            mirror_images(np.array((along, (lines.back + lines.front) / 2)), middle)
            for along in (lines.blue_dot, lines.red_dot)
        ]
        circles = np.column_stack([np.concatenate(places), np.full(16, lines.dot_diameter / 2)])
        tones = np.median(read_spokes(light.picture, circles, 0.0, np.array([0.4]))[:, :, 0], 1)
        inks = np.array([relit(each, light.gain_at(circle)) for each, circle in zip(tones, circles, strict=True)])
        return bool((tone_gap(inks, colour) < OTHER_THAN_BASE_CIRCLES).sum() >= 2)
