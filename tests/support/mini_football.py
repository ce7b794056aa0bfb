"""Scripted plays on the built-in field, as exact bursts or as rendered frames. Home is dark and attacks +x."""

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from calibration.boards.files import load_design
from calibration.table import Table
from tableref.setup.catalogue import board_folder
from tests.support.render import overhead_camera
from training.bases.figures import Mould, hsv, random_model
from training.bases.render import Lamp, Stage, render
from vision.mini_football.bursts import Burst, BurstSample, FigureTrail
from vision.mini_football.gridiron import Gridiron, Man
from vision.mini_football.outlines import BaseShape
from vision.sources.frame import Frame

DESIGN = load_design(board_folder("mini-football"))
SHAPE = BaseShape.of(DESIGN.board.base.outline)
GRID = Gridiron(DESIGN.board.field, SHAPE)
YARD = GRID.yard_mm
LENGTH_YARDS = SHAPE.length / YARD
MIDDLE = sum(DESIGN.board.field.sidelines) / 2
TABLE = Table(DESIGN, overhead_camera(DESIGN.board.size, (1152, 576), height_mm=9000, fill=0.96))
SPRITE_PX, SPRITE_PX_PER_MM = 240, 3
SKIN = (130, 160, 215)


def right(yards, across=0.0):
    """The pose of a base that faces +x with its nose on that yard line, `across` millimetres off the middle."""
    return GRID.x_mm(yards) - SHAPE.length / 2, MIDDLE + across, 0.0


def left(yards, across=0.0):
    return GRID.x_mm(yards) + SHAPE.length / 2, MIDDLE + across, math.pi


def pixel(pose):
    return TABLE.camera.project(pose[:2], DESIGN.board.base.height).tolist()


@dataclass(frozen=True)
class Actor:
    """`moves` gives his pose at some times, and he slides between them. A pose of None takes him off the field."""

    dark: bool
    moves: dict
    falls_at: float = math.inf

    def pose(self, t):
        before = max((when for when in self.moves if when <= t), default=min(self.moves))
        after = min((when for when in self.moves if when > t), default=before)
        start, end = self.moves[before], self.moves[after]
        if start is None or end is None or after <= before:
            return start
        return tuple(np.add(start, np.subtract(end, start) * (t - before) / (after - before)).tolist())

    def mirrored(self):
        """The same moves toward the other goal."""
        width = sum(DESIGN.board.field.goal_lines)
        return replace(self, moves={t: p and (width - p[0], p[1], math.pi - p[2]) for t, p in self.moves.items()})


def burst(*actors, start=0.0, end=2.0):
    """Each actor's number is his place among the arguments."""
    times = [round(t, 4) for t in np.arange(start, end + 1e-6, 1 / 30).tolist()]
    trails = {}
    for number, actor in enumerate(actors):
        seen = [t for t in times if actor.pose(t)]
        men = [Man(number, actor.dark, actor.pose(t), 0.2, t >= actor.falls_at) for t in seen]
        if men:
            trails[number] = FigureTrail(seen, men)
    return Burst([BurstSample(t, round(t * 30)) for t in times], trails)


def eleven(line):
    """A legal offence and defence, as poses: the centre is the offence's fourth, and the quarterback its eighth."""
    offence = [right(line, across) for across in (-120, -42, -21, 0, 21, 42, 120)]
    offence += [right(line - 4), right(line - 11), right(line - 5, -80), right(line - 5, 80)]
    defence = [left(line + 1, across) for across in (-120, -32, -11, 11, 32, 120)]
    defence += [left(line + 8, across) for across in (-60, 0, 60)] + [left(line + 16, across) for across in (-90, 90)]
    return offence, defence


@cache
def _sprite(dark, fallen):
    """What a figure multiplies the field by, and what he adds to it."""
    rng = np.random.default_rng(3)
    jersey, helmet, base = (
        ((0.62, 0.8, 0.4), (0.1, 0.8, 0.9), (0.0, 0.8, 0.7)) if dark else ((0, 0, 1), (0, 0.8, 0.8), (0.15, 0.7, 0.95))
    )
    kit = np.array([hsv(*paint) for paint in (jersey, helmet, base, base, helmet, helmet, (0.07, 0.4, 0.8))])
    model, middle = random_model(rng, Mould(SHAPE, 4.5, 28.5)), SPRITE_PX / SPRITE_PX_PER_MM / 2
    stage = Stage(SPRITE_PX_PER_MM, 4.5, np.zeros(2), (Lamp(np.array([0.3, 0.3]), 0.5, 2.0),), 0.5, gloss=0.05)
    shading = render(
        (SPRITE_PX, SPRITE_PX), [(model.tipped(rng) if fallen else model).placed(middle, middle, 0)], stage
    )
    figure = (shading.paint >= 0)[..., None]
    colour = 255 * shading.coloured(np.zeros((SPRITE_PX, SPRITE_PX, 3), np.float32), kit) ** (1 / 2.2)
    shade = (shading.light / shading.light[0, 0])[..., None] ** (1 / 2.2)
    return cv2.GaussianBlur(np.dstack([colour * figure, shade * ~figure]).astype(np.float32), (0, 0), 1.1)


@cache
def _field():
    camera, picture = TABLE.camera, DESIGN.picture
    scale = 1 / camera.mm_per_px((0, 0))
    small = cv2.resize(picture, [round(side * scale) for side in DESIGN.board.size], interpolation=cv2.INTER_AREA)
    corners = np.array([(0, 0), (1, 0), (0, 1)])
    source, target = corners * small.shape[1::-1] - 0.5, camera.project(corners * DESIGN.board.size)
    warp = cv2.getAffineTransform(source.astype(np.float32), target.astype(np.float32))
    return cv2.warpAffine(small, warp, camera.size_px, borderValue=(60, 70, 90))


def picture(figures, covers=()):
    """`figures` are (dark, pose, fallen); `covers` are (x, y, radius) of hands, in millimetres."""
    image, scale = _field().copy(), 1 / TABLE.camera.mm_per_px((0, 0))
    for dark, pose, fallen in figures:
        px = np.array(pixel(pose))
        x, y = np.clip(px - 48, 0, np.subtract(TABLE.camera.size_px, 96)).astype(int)
        warp = cv2.getRotationMatrix2D((SPRITE_PX / 2 - 0.5,) * 2, -math.degrees(pose[2]), scale / SPRITE_PX_PER_MM)
        warp[:, 2] += px - (x, y) - (SPRITE_PX / 2 - 0.5)
        sprite = cv2.warpAffine(_sprite(dark, fallen), warp, (96, 96), borderValue=(0, 0, 0, 1))
        window = image[y : y + 96, x : x + 96]
        window[:] = (window * sprite[..., 3:] + sprite[..., :3]).clip(0, 255)
    for x, y, radius in covers:
        cv2.circle(image, np.rint(pixel((x, y))).astype(int).tolist(), round(radius * scale), SKIN, -1)
    return image


def film(actors, seconds, rate=15, covers=lambda t: ()):
    shown = image = None
    for index in range(round(seconds * rate)):
        t = index / rate
        scene = [(actor.dark, actor.pose(t), t >= actor.falls_at) for actor in actors if actor.pose(t)], covers(t)
        if scene != shown:
            shown, image = scene, picture(*scene)
        yield Frame(image, t, index)
