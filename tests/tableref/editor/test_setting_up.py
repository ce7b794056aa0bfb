import re

import pytest

from calibration.advice import DETECTOR_PX
from calibration.camera.fitting import USUAL_FOCAL
from calibration.camera.model import Camera
from calibration.table import Table
from common.doubt import CLOSE_SIGMAS
from tests.calibration.scenes import ROOT, design_of

MODES = ((1280, 720), (1920, 1080), (3840, 2160))


def test_the_guides_table_of_accuracy_is_the_products_own():
    page = (ROOT / "docs" / "setting-up.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d+) \| \d+ by \d+ \| (.*) \|$", page, re.MULTILINE)
    assert rows
    for height, cells in rows:
        for size, cell in zip(MODES, cells.split(" | "), strict=True):
            camera = Camera(size, USUAL_FOCAL * size[0], (0, 0), (0, 0, 0, 0), (0, 0, 0), (0, 0, float(height)))
            sigma = Table(design_of("puckpool"), camera).sigma_mm((0, 0), 0, DETECTOR_PX)
            assert float(cell) == pytest.approx(CLOSE_SIGMAS * sigma, abs=0.051)
