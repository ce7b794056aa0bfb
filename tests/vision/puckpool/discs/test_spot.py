"""Telling the queen from the red circle under it."""

import pytest

from vision.puckpool.discs.spot import odds_against_bare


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
