"""Random pictures of dice on a table, with exact truth."""

import colorsys
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.dice.cube import DieModel, Light, Sprite, draw, numbering, pose
from training.dice.jumbles import jumble
from training.dice.surfaces import any_colour, noise, surface
from training.dice.words import any_words
from vision.pocket_afl.inputs import UNREADABLE

SCENE_PX = 176
OVERHEAD_DEGREES = 36
"""Up to this lean the top face is the one seen most squarely, so it may lean any way. Past it, it is the uppermost."""
STEEPEST_DEGREES = 68
JUMBLES, LOW_VIEWS, WORD_DICE = 0.25, 0.4, 0.25
"""Shares: of scenes that are heaps of other things, of the rest that are seen from low down, of dice with words."""
WORDS = -1
"""The face of a die that has words: the networks find it, but do not read it."""


@dataclass(frozen=True)
class TrueDie:
    face: int
    centre: Floats
    """Of the top face."""
    side_px: float
    lean: Floats
    pips: Floats


@dataclass(frozen=True)
class Scene:
    picture: Image
    dice: tuple[TrueDie, ...]
    upright: bool
    """Seen from so low that turning the picture would change which face is on top."""


def unit(angle: float) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


def any_make(rng: Generator, table: Floats) -> DieModel:
    body, ink, clarity = _any_colours(rng, table)
    panel, spread = None, rng.uniform(0.38, 0.62)
    if rng.random() < 0.05:
        panel, spread = body, rng.uniform(0.33, 0.42)
        body = ink if rng.random() < 0.6 else any_colour(rng)
    if rng.random() < 0.08:  # The paint is worn, or never stood out.
        ink = ink + ((body if panel is None else panel) - ink) * rng.uniform(0.3, 0.7)
    inks = np.tile(ink, (7, 1))
    ace_radius = pip_radius = min(rng.uniform(0.1, 0.27), spread * 0.52)
    if body.min() > 0.6 and rng.random() < 0.25:
        inks[1:] = rng.choice(np.array([ink, (0.55, 0.15, 0.05)]))
        inks[[1, 4] if rng.random() < 0.7 else [1]] = (0.08, 0.08, 0.75)
        ace_radius = rng.uniform(0.2, 0.45)
    elif rng.random() < 0.15:
        ace_radius *= rng.uniform(1, 1.6)
    columns = spread * (rng.uniform(0.48, 0.8) if rng.random() < 0.6 else rng.uniform(0.8, 1.03))
    return DieModel(
        body,
        inks,
        pip_radius,
        ace_radius,
        spread,
        six_spread=(
            max(columns, 1.15 * pip_radius),
            min(0.64, max(spread * rng.uniform(0.85, 1.15), 2.1 * pip_radius)),
        ),
        edge_radius=rng.uniform(0.04, 0.36),
        ball_radius=rng.uniform(1.27, 1.5) if rng.random() < 0.55 else 1.75,
        dimple=rng.uniform(0, 0.9),
        gloss=rng.random() ** 1.5 * 0.9,
        shininess=float(np.exp(rng.uniform(2.7, 5))),
        clarity=clarity,
        marbling=rng.uniform(0.05, 0.3) if rng.random() < 0.1 else 0.0,
        panel=panel,
    )


def _with_words(rng: Generator, make: DieModel) -> DieModel:
    sticker = np.full(3, 0.9) if rng.random() < 0.5 else any_colour(rng)
    panel = sticker if rng.random() < 0.3 else None
    ground = make.body if panel is None else panel
    ink = np.full((7, 3), 0.05 if ground @ (0.11, 0.59, 0.3) > rng.uniform(0.3, 0.5) else 0.9)
    rounding = min(make.edge_radius, 0.25)
    return replace(make, words=any_words(rng), panel=panel, ink=ink, clarity=0.0, edge_radius=rounding, ball_radius=1.7)


def _any_colours(rng: Generator, table: Floats) -> tuple[Floats, Floats, float]:
    """Body, pips and clarity."""
    dark, pale = rng.uniform(0.01, 0.16) + rng.uniform(0, 0.04, 3), rng.uniform(0.7, 1) - rng.uniform(0, 0.08, 3)
    kind = rng.random()
    if kind < 0.36:
        ivory = rng.uniform(0.7, 1) * (1 - rng.random() ** 2 * np.array([0.35, 0.08, 0]))
        return ivory, dark if rng.random() < 0.85 else any_colour(rng) * 0.55, 0.0
    if kind < 0.48:
        return dark, pale if rng.random() < 0.8 else np.array([0.2, 0.65, 0.85]), 0.0
    if kind < 0.62:
        return table * rng.uniform(0.9, 1.25), dark * 0.6 if table.mean() > 0.3 else pale, 0.0
    body = np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.4, 1), rng.uniform(0.35, 0.95)))
    brightness = body @ (0.11, 0.59, 0.3)
    if kind < 0.76:
        return body * min(1, 0.4 / brightness), pale, rng.uniform(0.3, 1)
    return body, dark if brightness > rng.uniform(0.3, 0.8) else pale, 0.0


def paste(picture: Image, colour: Image, cover: Image, centre: Floats) -> None:
    """Lay a sprite over the picture, at the nearest whole pixel."""
    left, top = np.rint(centre).astype(int) - len(cover) // 2
    under = picture[max(top, 0) : max(top + len(cover), 0), max(left, 0) : max(left + len(cover), 0)]
    shown = np.s_[max(-top, 0) : max(-top, 0) + under.shape[0], max(-left, 0) : max(-left, 0) + under.shape[1]]
    under *= 1 - cover[shown][..., None]
    under += colour[shown]


def _places(rng: Generator, count: int, side_px: float, size: int) -> list[Floats]:
    """Where the cubes stand. Half try to touch the one before."""
    places: list[Floats] = []
    for _ in range(count * 4):
        place = rng.uniform(0.35 * side_px, size - 0.35 * side_px, 2)
        if places and rng.random() < 0.5:
            place = places[-1] + unit(rng.uniform(0, 2 * np.pi)) * side_px * rng.uniform(1.03, 1.35)
        clear = all(np.linalg.norm(place - other) > 1.02 * side_px for other in places)
        if clear and len(places) < count and np.abs(place - size / 2).max() < size / 2 - 0.3 * side_px:
            places.append(np.rint(place))
    return places


def cast_shadows(rng: Generator, picture: Image, places: list[Floats], side_px: float, light: Light) -> None:
    shade = np.zeros(picture.shape[:2], np.uint8)
    reach = -light.direction[:2] / max(light.direction[2], 0.45) * side_px
    for place in places:
        square = cv2.boxPoints((place.tolist(), (side_px * 0.93, side_px * 0.93), rng.uniform(0, 90)))
        cv2.fillConvexPoly(shade, cv2.convexHull(np.vstack([square, square + reach]).astype(np.int32)), 255)
    soft = cv2.GaussianBlur(shade, (0, 0), 0.6 + rng.random() ** 2 * 6).astype(np.float32)
    picture *= (1 - soft * (min(0.92, (1 - light.ambient) * rng.uniform(0.5, 1.4)) / 255))[..., None]


def _spoil(rng: Generator, sprite: Sprite, top: Floats, side_px: float) -> Sprite:
    """Make a die unreadable: smeared by motion, burnt out by glare, or under a fingertip."""
    layers = np.dstack([sprite.colour, sprite.cover])
    if rng.random() < 0.4:
        layers = cv2.GaussianBlur(layers, (0, 0), side_px * rng.uniform(0.15, 0.2))
    else:
        patch: Image = np.zeros(sprite.cover.shape, np.float32)
        middle = top + len(patch) // 2 + rng.normal(0, side_px * 0.08, 2)
        cv2.circle(patch, middle.astype(int).tolist(), int(side_px * rng.uniform(0.42, 0.55)), 1, -1)
        patch = cv2.GaussianBlur(patch, (0, 0), side_px * rng.uniform(0.02, 0.07))[..., None]
        colour = np.ones(3) * 1.2 if rng.random() < 0.5 else any_colour(rng)
        layers = layers * (1 - patch) + patch * np.append(colour, 1).astype(np.float32)
    return Sprite(layers[..., :3], layers[..., 3])


def _lay_die(
    rng: Generator,
    picture: Image,
    make: DieModel,
    place: Floats,
    lean: Floats,
    spin: float,
    side_px: float,
    light: Light,
) -> TrueDie:
    face, rotation = int(rng.integers(1, 7)), pose(lean, spin)
    sprite = draw(make, numbering(face, int(rng.integers(8))), rotation, side_px, light)
    top = lean * side_px / 2
    pips = place + top + make.pips(face) @ rotation[:2, :2].T * side_px / 2
    if make.words is not None:
        face, pips = WORDS, pips[:0]
    elif rng.random() < 0.04:
        face, pips, sprite = UNREADABLE, pips[:0], _spoil(rng, sprite, top, side_px)
    paste(picture, sprite.colour, sprite.cover * (1 - make.clarity * 0.2), place)
    return TrueDie(face, place + top, side_px, lean, pips)


def _light_unevenly(rng: Generator, picture: Image) -> Image:
    size = len(picture)
    gain = np.exp(noise(rng, size, rng.uniform(60, 200)) * rng.uniform(0, 0.3))
    if rng.random() < 0.25:
        gain *= 1 - rng.uniform(0.2, 0.65) * np.clip(noise(rng, size, 120) * rng.uniform(2, 20), 0, 1)
    lit: Image = picture * gain[..., None]
    if rng.random() < 0.2:
        lit += np.clip(noise(rng, size, rng.uniform(30, 100)), 0, 1.5)[..., None] * rng.uniform(0.05, 0.35)
    return lit


def photograph(rng: Generator, picture: Image, side_px: float) -> Image:
    """What a cheap camera makes of it: cast, exposure, blur, noise, sharpening and compression."""
    cast = np.exp(rng.normal(0, 0.13) * np.array([1, 0, -1]) + rng.normal(0, 0.04, 3))
    exposure = rng.uniform(0.25, 0.7) if rng.random() < 0.25 else 0.7 + 1.3 * rng.random() ** 1.6
    picture = cv2.transform(picture, np.diag(cast * exposure))
    picture = cv2.GaussianBlur(picture, (0, 0), 0.3 + rng.random() ** 2 * side_px * 0.045)
    picture = picture + rng.standard_normal(picture.shape[:2], np.float32)[..., None] * (rng.random() ** 2 * 0.035)
    if rng.random() < 0.3:
        amount = rng.uniform(0.3, 1.8)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), 1.5), -amount, 0)
    levels = cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
    packed = cv2.imencode(".jpg", levels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 98))])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))


def render_scene(rng: Generator, size: int = SCENE_PX) -> Scene:
    """Most hold a few small dice. Some hold none, and some a close-up, whose pips must not pass for dice."""
    if rng.random() < JUMBLES:
        return Scene(photograph(rng, _light_unevenly(rng, jumble(rng, size)), 25), (), upright=False)
    close_up, upright = rng.random() < 0.07, rng.random() < LOW_VIEWS
    side_px = rng.uniform(60, 130) if close_up else rng.uniform(22, 40) + 6 * upright
    degrees = rng.uniform(34, STEEPEST_DEGREES) if upright else rng.random() ** 1.2 * OVERHEAD_DEGREES
    lean = np.sin(np.radians(degrees)) * unit(rng.normal(-np.pi / 2, 0.15) if upright else rng.uniform(0, 2 * np.pi))
    slant = np.radians(rng.uniform(0, 68))
    light = Light(np.append(np.sin(slant) * unit(rng.uniform(0, 2 * np.pi)), np.cos(slant)), rng.uniform(0.25, 0.85))
    picture = surface(rng, size, min(side_px, 40))
    table = picture[::8, ::8].mean(axis=(0, 1)).astype(float)
    places = _places(rng, 1 if close_up else int(rng.choice([0, 2, 4, 5, 6, 7, 8])), side_px, size)
    cast_shadows(rng, picture, [place - lean * side_px / 2 for place in places], side_px, light)
    make, spin = any_make(rng, table), 0.0
    dice: list[TrueDie] = []
    for place in sorted(places, key=lambda place: -float(place @ lean)):
        make = make if rng.random() < 0.4 else any_make(rng, table)
        spin = spin + np.pi / 2 if dice and rng.random() < 0.3 else rng.uniform(0, 2 * np.pi)
        shown = _with_words(rng, make) if degrees < 45 and rng.random() < WORD_DICE else make
        dice.append(_lay_die(rng, picture, shown, place, lean, spin, side_px * rng.uniform(0.93, 1.04), light))
    return Scene(photograph(rng, _light_unevenly(rng, picture), side_px), tuple(dice), upright)
