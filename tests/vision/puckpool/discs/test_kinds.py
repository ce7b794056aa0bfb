import numpy as np
import pytest

from vision.puckpool.discs.kinds import sort_pucks
from vision.puckpool.discs.spokes import to_tones

WOOD = (130, 160, 190)
BLACK, IN_GLARE = (40, 40, 42), (112, 100, 88)
IVORY, STAINED, BROWN = (205, 220, 228), (100, 122, 150), (55, 85, 125)
RED, MAROON = (50, 40, 205), (35, 8, 60)


def kinds(colours):
    return sort_pucks(to_tones(np.array(colours, float)), to_tones(np.array(WOOD, float)), {})


@pytest.mark.parametrize(
    ("blacks", "whites"),
    [
        ([BLACK], [IVORY]),
        ([BLACK] * 5, [BROWN]),
        ([BLACK, BLACK, IN_GLARE], [BROWN, STAINED, BROWN]),
        ([BLACK, IN_GLARE], [IVORY, IVORY]),
        ([BLACK], [STAINED] * 4 + [IVORY] * 4),
        ([], [STAINED, IVORY]),
        ([BLACK, IN_GLARE], []),
    ],
)
def test_sides_are_told_apart_by_lightness_and_warmth(blacks, whites):
    assert kinds(blacks + whites) == ["black"] * len(blacks) + ["white"] * len(whites)


@pytest.mark.parametrize("queen", [RED, MAROON, (40, 130, 235), (60, 150, 40), (190, 80, 30)])
def test_the_dyed_puck_is_the_coloured_one_however_dark(queen):
    assert kinds([BLACK, BROWN, queen, BLACK, BROWN]) == ["black", "white", "coloured", "black", "white"]


@pytest.mark.parametrize("seed", range(10))
def test_a_full_set_of_any_finish_sorts_nine_a_side(seed):
    rng = np.random.default_rng(seed)
    white = [IVORY, STAINED, BROWN][seed % 3]
    colours = np.array([BLACK] * 9 + [white] * 9 + [RED]) * rng.uniform(0.85, 1.15, (19, 1)) + rng.normal(0, 2, (19, 3))
    assert kinds(colours) == ["black"] * 9 + ["white"] * 9 + ["coloured"]
