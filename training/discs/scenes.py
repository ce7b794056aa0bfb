"""Whole scenes: a board and its discs, with hands and clutter over them, as a poor camera sees them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Floats, Image
from training.discs import canvas
from training.discs.boards import PaintedBoard, draw_board
from training.discs.canvas import CANVAS_PX, SCALE, SCENE_PX, any_way, anywhere, circle, clouds, line, vivid
from training.discs.pieces import Piece, draw_pieces
from vision.puckpool.discs.network import CELL_PX, PX_PER_MM, USUAL_RADIUS_MM

CELL_MM = CELL_PX / PX_PER_MM
CENTRE_MM, NEAR_MM = 5.5, 9.0
"""A cell within the first of a disc's centre should fire. Within the second, it may or may not."""
MOSTLY_SEEN, BARELY_SEEN = 0.55, 0.2


@dataclass(frozen=True)
class Scene:
    picture: Image
    wood: Floats
    reference: Image
    reference_wood: Floats
    targets: Image
    """For discs on top and then those underneath, by cell: whether it holds a centre, its offset, its log size, and
    whether the cell counts."""


def draw_scene(rng: Generator) -> Scene:
    board = draw_board(rng)
    pieces, cover = draw_pieces(rng, board), canvas.blank()
    if rng.random() < 0.35:
        _hand(rng, board, cover, pieces)
    if rng.random() < 0.15:
        _clutter(rng, board, cover)
    picture, wood = _photographed(rng, board)
    return Scene(picture, wood, *_reference(rng, board), _targets(pieces, cover))


def _hand(rng: Generator, board: PaintedBoard, cover: Image, pieces: list[Piece]) -> None:
    back, tip = any_way(rng), anywhere(rng)
    if pieces and rng.random() < 0.5:
        tip = pieces[0].at + back * pieces[0].face.radius * rng.uniform(0.5, 1.6)
    skin = rng.uniform(70, 235) * np.array([rng.uniform(0.45, 0.75), rng.uniform(0.65, 0.8), 1])
    width, length, spread = rng.uniform(14, 26), rng.uniform(25, 85), rng.uniform(0.9, 1.8)
    palm = tip + back * (length + 35)
    limbs = [([palm, palm + back * 30], 4 * width), ([palm, palm + back * 300], 3 * width)]
    for finger in range(-2, 3):
        end = tip + back * (abs(finger) * rng.uniform(0, 22) + 1j * finger * width * spread)
        root = palm + back * (1j * finger * width * 0.85 - 25)
        limbs.append(([root, (root + end) / 2 + any_way(rng, 5), end], width))
    for points, thickness in limbs:
        line(cover, points, 255, thickness)
    shadow = np.roll(cv2.blur(cover, (int(rng.integers(3, 30)),) * 2), rng.integers(-22, 22, 2), (0, 1))
    board.picture = canvas.shaded(board.picture, 1 - shadow * np.float32(rng.uniform(0.1, 0.55) / 255))
    paint, roundness = canvas.flat(skin * 0.8), rng.uniform(0, 0.4)
    for points, thickness in limbs:
        for share in (1.0, 0.8, 0.5):
            line(paint, points, skin * (1 - roundness * share**2), thickness * share)
        if thickness == width and rng.random() < 0.5:
            circle(paint, points[rng.integers(3)], width * rng.uniform(0.3, 0.55), skin * rng.uniform(0.85, 1.25))
    paint = canvas.shaded(cv2.blur(paint, (3, 3)), 1 + 0.05 * clouds(rng, 16, 16))
    board.picture = canvas.pasted(board.picture, paint, cover)


def _clutter(rng: Generator, board: PaintedBoard, cover: Image) -> None:
    """A head or a sleeve, or a heap of wires and parts."""
    if rng.random() < 0.5:
        mask, fineness = canvas.blank(), int(rng.integers(8, 90))
        circle(mask, anywhere(rng, -50), rng.uniform(55, 110), 255)
        cloth = canvas.flat(vivid(rng, 0) * rng.uniform(0, 0.7) + rng.uniform(10, 110))
        board.picture = canvas.pasted(
            board.picture, canvas.shaded(cloth, 1 + 0.2 * clouds(rng, fineness, fineness)), mask
        )
        cover |= mask
        return
    at = anywhere(rng)
    for _ in range(rng.integers(2, 12)):
        points = [at + any_way(rng, rng.uniform(0, 60)) for _ in range(4)]
        colour, width = vivid(rng) * rng.uniform(0, 0.5) + rng.uniform(0, 140), rng.uniform(-6, 8)
        for image, ink in ((board.picture, colour), (cover, np.array(255))):
            line(image, points, ink, width) if width > 0 else canvas.polygon(image, points, ink)


def _photographed(rng: Generator, board: PaintedBoard) -> tuple[Image, Floats]:
    """The picture in the network's scale, and the colour that its bare wood has on the whole board."""
    side = round(CANVAS_PX * rng.uniform(0.36, 0.8))
    picture = cv2.resize(cv2.blur(board.picture, (3, 3)) if side < SCENE_PX * 1.3 else board.picture, (side, side))
    picture = picture.astype(np.float32)
    shade = np.clip(clouds(rng, 4, int(rng.integers(2, 6)), side) * math.exp(rng.uniform(-0.5, 3)), 0, 1)
    light = (1 - shade * rng.uniform(0, 0.65) * (rng.random() < 0.5)) * rng.uniform(0.8, 1.2)
    glare = np.maximum(clouds(rng, 4, 4, side), 0) * (1 + rng.uniform(0, 0.4) * clouds(rng, 50, 50, side))
    glare *= rng.uniform(10, 75) * (rng.random() < 0.25)
    exposure = (rng.uniform(0.35, 1.1) * (1 + rng.normal(0, 0.08) * np.array([-1, 0, 1]))).astype(np.float32)
    picture = (picture * light[..., None] + glare[..., None]) * exposure
    picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(1, 2.4) if rng.random() < 0.12 else rng.uniform(0.3, 0.8))
    picture += rng.standard_normal((side, side, 1), np.float32) * min(rng.exponential(1.8), 6)
    blotches = rng.standard_normal((side // 3, side // 3, 3), np.float32) * min(rng.exponential(1.2), 4)
    picture += cv2.resize(blotches, (side, side))
    picture += rng.uniform(0, 0.9) * (picture - cv2.blur(picture, (3, 3)))
    quality = (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 95)))
    saved = cv2.imdecode(cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), quality)[1], cv2.IMREAD_COLOR)
    assert saved is not None
    return cv2.resize(saved, (SCENE_PX, SCENE_PX)), np.minimum(board.wood * exposure, 255)


def _reference(rng: Generator, board: PaintedBoard) -> tuple[Image, Floats]:
    """Out of register, blurred and in other colours, as a board's picture or its mirror images are."""
    shift = any_way(rng, min(rng.exponential(1.5), 7) * PX_PER_MM)
    small = cv2.resize(board.reference, (SCENE_PX, SCENE_PX), interpolation=cv2.INTER_AREA)
    moved = np.array([(1, 0, shift.real), (0, 1, shift.imag)])
    small = cv2.warpAffine(small, moved, (SCENE_PX, SCENE_PX), borderMode=cv2.BORDER_REPLICATE)
    small = cv2.GaussianBlur(small, (0, 0), 0.3 + rng.exponential(0.5)).astype(np.float32)
    small += (small - board.wood.astype(np.float32)) * (rng.uniform(-0.25, 0.15) + rng.normal(0, 0.06, 3)).astype("f")
    small *= (1 + 0.02 * clouds(rng, int(rng.integers(3, 50)), 5, SCENE_PX))[..., None]
    return small.clip(0, 255).astype(np.uint8), board.wood


def _targets(pieces: list[Piece], cover: Image) -> Image:
    cells = (np.arange(SCENE_PX // CELL_PX) + 0.5) * CELL_MM
    targets = np.zeros((2, 5, len(cells), len(cells)), np.float32)
    targets[:, 4] = 1
    for piece in pieces:
        rim = (piece.at + 0.8 * piece.face.radius * np.exp(1j * np.arange(0, math.tau, 0.4))) * SCALE
        inside = (np.minimum(rim.real, rim.imag) >= 0) & (np.maximum(rim.real, rim.imag) < CANVAS_PX)
        seen = np.count_nonzero(cover[rim[inside].imag.astype(int), rim[inside].real.astype(int)] == 0) / len(rim)
        offsets = piece.at - (cells + 1j * cells[:, None])
        near, own = np.abs(offsets) < NEAR_MM, targets[int(piece.underneath)]
        if seen > BARELY_SEEN:
            own[4, near] = 0
        if seen > MOSTLY_SEEN:
            centre = np.abs(offsets) < CENTRE_MM
            own[0, centre] = own[4, centre] = 1
            own[1, near], own[2, near] = offsets.real[near] / CELL_MM, offsets.imag[near] / CELL_MM
            own[3, near] = math.log(piece.face.radius / USUAL_RADIUS_MM)
    return targets.astype(np.float16)
