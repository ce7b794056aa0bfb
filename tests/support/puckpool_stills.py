"""The rendered PuckPool stills among the fixtures, and how found discs compare with the truth."""

import json
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from calibration.boards.files import load_design
from calibration.camera.model import Camera
from calibration.table import Table
from vision.puckpool.discs.finder import DiscFinder

ROOT = Path(__file__).parents[2]
BOARDS = {"puckpool-a": ROOT / "tableref/boards/puckpool", "puckpool-b": ROOT / "fixtures/boards/puckpool-b"}
STILLS = (
    "rack-in-dim-light",
    "tilted-with-pucks-in-pockets",
    "pucks-matching-the-wood",
    "wide-lens-overhanging-a-pocket",
)


@dataclass(frozen=True)
class Still:
    bgr: np.ndarray
    table: Table
    """With the true camera."""
    layout: list


@cache
def still(name):
    path = ROOT / "fixtures/puckpool/stills" / name
    truth = json.loads(path.with_suffix(".json").read_text())
    camera = Camera(**{key: tuple(part) if isinstance(part, list) else part for key, part in truth["camera"].items()})
    layout = [(each["kind"], (each["x"], each["y"])) for each in truth["objects"]]
    return Still(cv2.imread(str(path.with_suffix(".jpg"))), Table(load_design(BOARDS[truth["board"]]), camera), layout)


def find_discs(bgr, table):
    return DiscFinder(table).find(bgr)


def errors_mm(discs, layout):
    """How far each true disc is from the nearest one found of its kind. The kinds must tally."""
    assert sorted(disc.kind for disc in discs) == sorted(kind for kind, *_ in layout), [
        (disc.kind, round(disc.x), round(disc.y)) for disc in discs
    ]
    return np.array([min(math.dist((d.x, d.y), xy) for d in discs if d.kind == kind) for kind, xy, *_ in layout])
