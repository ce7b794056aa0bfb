"""Boards, cameras and recorded frames that the calibration tests share."""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from calibration.boards.files import load_design
from calibration.camera.fitting import surface_grid
from calibration.camera.model import Camera
from tests.support.render import Stage, overhead_camera

ROOT = Path(__file__).parents[2]


def folder_of(name):
    return ROOT / ("fixtures" if name.endswith("-b") else "tableref") / "boards" / name


@cache
def design_of(name):
    return load_design(folder_of(name))


def with_picture(design, picture):
    return replace(design, picture_bytes=cv2.imencode(".png", picture)[1].tobytes())


@cache
def stage_of(name, **camera):
    """With the picture at a pixel a millimetre, which is enough for 720p and quick to render."""
    design = design_of(name)
    picture = cv2.resize(design.picture, [round(side) for side in design.board.size], interpolation=cv2.INTER_AREA)
    return Stage(picture, design.board.size, overhead_camera(design.board.size, **camera))


@cache
def recorded(name):
    """A path-traced frame, its design, its taped height and its true camera."""
    path = ROOT / "fixtures" / "calibration" / name
    image = cv2.imdecode(np.fromfile(path.with_suffix(".jpg"), np.uint8), cv2.IMREAD_COLOR)
    truth = json.loads(path.with_suffix(".json").read_text())
    true = truth["camera"]
    rotation = tuple(cv2.Rodrigues(np.array(true["axes"]) * (1, 1, -1))[0].ravel())
    lens = true["focal"], tuple(true["centre"]), tuple(true["distortion"])
    camera = Camera(image.shape[1::-1], *lens, rotation, tuple(true["position"]))
    return image, design_of(Path(truth["board"]).name), truth["camera_height"], camera


def places(table):
    """Points where pieces can lie, in view."""
    grid = surface_grid(table.board.size, 7) * 0.86 + 0.14 * table.middle_mm
    return grid[table.camera.sees(grid)]


def errors_mm(table, true_camera, height_mm=0.0):
    grid = places(table)
    return np.linalg.norm(table.camera.unproject(true_camera.project(grid, height_mm), height_mm) - grid, axis=1)


def corners_px(camera, size_mm):
    return camera.project(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size_mm)


def grey(image):
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
