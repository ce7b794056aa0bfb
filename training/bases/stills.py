"""Path-traced stills with their truth. They come from another renderer, and no network is trained on them."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from calibration.boards.files import load_design
from calibration.camera.model import Camera
from calibration.table import Table
from common.arrays import Floats, Image

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "fixtures/mini-football"


@dataclass(frozen=True, eq=False)
class Still:
    bgr: Image
    table: Table[Any]
    """With the true camera."""
    poses: Floats
    teams: list[str]
    fallen: Image


def still_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.json"))


def load_still(name: str) -> Still:
    truth = json.loads((FOLDER / f"{name}.json").read_text())
    lens: dict[str, Any] = {
        key: tuple(part) if isinstance(part, list) else part for key, part in truth["camera"].items()
    }
    figures = truth["objects"]
    return Still(
        np.asarray(cv2.imread(str(FOLDER / f"{name}.jpg"))),
        Table(load_design(ROOT / truth["board"]), Camera(**lens)),
        np.array([(figure["x"], figure["y"], math.radians(figure["angle"])) for figure in figures]).reshape(-1, 3),
        [figure["team"] for figure in figures],
        np.array([figure["fallen"] for figure in figures], bool),
    )
