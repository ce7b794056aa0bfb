"""Films of dice being thrown, carried and pushed, from the ray-caster that makes the training pictures."""

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from benchmarks.word_dice import word_die
from tests.support.render import arm
from training.dice.cube import DieModel, Light, draw, numbering, pose
from training.dice.scenes import paste
from training.dice.surfaces import noise
from vision.sources.frame import Frame

SIZE = (640, 360)
SIDE_PX = 32
LIGHT = Light(np.array([0.4, -0.3, 0.87]), 0.6)
FELT, WOOD = (0.3, 0.45, 0.2), (0.35, 0.5, 0.65)
BODIES = {
    "white": (0.9, 0.92, 0.92),
    "black": (0.08, 0.07, 0.07),
    "red": (0.1, 0.08, 0.75),
    "orange": (0.05, 0.42, 0.95),
    "yellow": (0.15, 0.8, 0.9),
    "green": (0.2, 0.55, 0.1),
    "blue": (0.7, 0.25, 0.08),
    "purple": (0.6, 0.12, 0.42),
}


@dataclass(frozen=True)
class Cube:
    xy: tuple
    face: int
    colour: str = "white"
    spin: float = 0.3
    tumble: float = 0.0
    """Radians still to roll through, about the picture's y axis."""
    lean: tuple = (0.0, -0.15)
    side_px: float = SIDE_PX
    clarity: float = 0.0
    blank: bool = False
    six_spread: tuple = DieModel.six_spread
    words: str | None = None
    """Which of the game's own dice it is, if it has words."""


@dataclass(frozen=True)
class Hand:
    """It reaches in from the bottom of the picture."""

    tip: tuple
    skin: tuple = (0.5, 0.62, 0.85)


_word_die = cache(word_die)


@cache
def _sprite(cube):
    body = np.array(BODIES[cube.colour])
    ink = body if cube.blank else np.full(3, 0.06 if cube.colour in ("white", "yellow", "orange") else 0.92)
    make = DieModel(
        body, np.tile(ink, (7, 1)), six_spread=cube.six_spread, clarity=cube.clarity, dimple=0 if cube.blank else 0.5
    )
    make = _word_die(cube.words, None) if cube.words else make
    rotation = pose(np.array(cube.lean), 0) @ cv2.Rodrigues(np.array([0, cube.tumble, 0.0]))[0]
    return draw(make, numbering(cube.face), rotation @ pose(np.zeros(2), cube.spin), cube.side_px, LIGHT)


@cache
def _cloth(colour, size):
    grain = 1 + 0.04 * noise(np.random.default_rng(0), max(size), 4, 6)[: size[1], : size[0], None]
    return grain * np.array(colour, np.float32)


def _draw_hand(image, hand):
    parts = [np.int32(part.outline * 2) for part in arm(np.divide(hand.tip, 2), np.array([hand.tip[0] / 2 + 60, 900]))]
    shade = np.full((len(image) // 8, image.shape[1] // 8, 3), 255, np.uint8)
    for part in parts:
        cv2.fillConvexPoly(shade, (part + np.array([-50, -20])) // 8, (180, 180, 180))
    cv2.multiply(image, cv2.resize(cv2.blur(shade, (7, 7)), image.shape[1::-1]), image, 1 / 255)
    for number, part in enumerate(parts):
        cv2.fillConvexPoly(image, part, [255 * level * (1 - number % 2 / 10) for level in hand.skin], cv2.LINE_AA)


def picture(things, cloth=FELT, size=SIZE):
    image = _cloth(cloth, size).copy()
    cubes = [(np.array(thing.xy), _sprite(replace(thing, xy=()))) for thing in things if isinstance(thing, Cube)]
    for xy, sprite in cubes:
        paste(
            image,
            sprite.colour * 0,
            cv2.blur(sprite.cover, (5, 5)) * 0.4,
            xy + len(sprite.cover) * np.array([-0.2, 0.15]),
        )
    for xy, sprite in cubes:
        paste(image, sprite.colour, sprite.cover, xy)
    image = cv2.convertScaleAbs(image, alpha=255)
    for thing in things:
        if isinstance(thing, Hand):
            _draw_hand(image, thing)
    return image


def film(script, seconds, fps=15, **setting):
    """Frames of `script(t)`, which gives the cubes and hands in view."""
    shown = image = None
    for index in range(round(seconds * fps)):
        things = list(script(index / fps))
        if things != shown:
            shown, image = things, picture(things, **setting)
        yield Frame(image, index / fps, index)


def between(t, *stops):
    """The place at `t`, along straight lines through (time, place) stops."""
    times, places = zip(*stops, strict=True)
    return tuple(float(np.interp(t, times, along)) for along in zip(*places, strict=True))


def thrown(t, cube, start_t, seconds=0.7, origin=(-30, 120)):
    """Nothing before `start_t`; then the cube, tumbling and slowing until it lies as given."""
    if t < start_t:
        return []
    left = max(0.0, 1 - (t - start_t) / seconds) ** 1.6
    xy = between(left, (0, cube.xy), (1, origin))
    return [replace(cube, xy=xy, tumble=-left * 14, spin=cube.spin + 3 * left)]


def reaching(t, xy, arrives_t, leaves_t, **look):
    """A hand that comes to `xy`, stays, and goes."""
    away = (xy[0] + 40, SIZE[1] + 80)
    if not arrives_t - 0.4 < t < leaves_t + 0.4:
        return []
    return [Hand(between(t, (arrives_t - 0.4, away), (arrives_t, xy), (leaves_t, xy), (leaves_t + 0.4, away)), **look)]
