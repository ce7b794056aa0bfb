"""Telling the queen from the red circle under it."""

from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.puckpool import design
from vision.puckpool.discs.candidates import Candidate
from vision.puckpool.discs.fits import DiscFit
from vision.puckpool.discs.spokes import to_tones
from vision.puckpool.discs.spot import CentreSpot, odds_against_bare


@pytest.mark.parametrize(
    ("gain", "recolouring", "there"),
    [(2.2, 0.015, False), (8.4, 0.01, False), (-0.4, 0.008, False), (0.2, 0.05, True), (6.5, 0.025, True)],
    ids=[
        "its neighbours have gone",
        "it was half covered",
        "unchanged",
        "another red",
        "nearly the same red, with a rim",
    ],
)
def test_the_spot_is_set_against_its_bare_self(gain, recolouring, there):
    assert (odds_against_bare(gain, recolouring) > 0) == there


def test_a_look_at_a_partly_covered_spot_does_not_make_the_bare_spot_pass_for_the_queen():
    spot, light = CentreSpot(design().board, pictured=False), SimpleNamespace(colour=lambda fit, *_: fit.tones)

    def seen(xy, bgr, log_odds=9.0):
        fit = DiscFit(np.array(xy, float), 15.5, 0.3, np.ones(48), 0.0, 0.9, to_tones(np.array(bgr)))
        return Candidate(fit, log_odds, large=False, underneath=False)

    bare, covered = seen(spot.middle, (40, 40, 190)), seen(spot.middle, (50, 50, 150), log_odds=1.0)
    black, queen = seen((100, 100), (30, 30, 30)), seen((200, 100), (30, 30, 170))
    spot.weighed([bare, black, queen], None, light)
    spot.weighed([covered, black, queen], None, light)
    assert spot.weighed([bare, black], None, light)[0].log_odds < 0
