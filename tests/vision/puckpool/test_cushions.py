"""How a disc slides."""

import pytest

from tests.support.puckpool import design
from vision.puckpool.shots.cushions import Cushions


@pytest.mark.parametrize("depth", [14.5, 15.5])
def test_a_disc_that_hugs_the_frame_slides_on_along_it(depth):
    slide = Cushions(design().board, 15.5).slide(complex(300, depth), 360 + 0j, 0.1)
    assert (slide.at, slide.rebounds) == (pytest.approx(complex(331.5, depth)), ())
