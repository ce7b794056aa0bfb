"""A quick renderer for tests: a board's picture through a camera, with solids, shadows, blur and noise on it."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache

import av
import cv2
import numpy as np

from calibration.camera.model import Camera
from vision.sources.frame import Frame

SUPERSAMPLE = 4
SUBPIXEL_BITS = 4
SHAPES_KEPT = 400
SKIN = (130, 160, 215)


def overhead_camera(board_mm, size_px=(1280, 720), height_mm=None, tilt_deg=0.0, turn_deg=0.0, k1=0.0, fill=0.8):
    """A camera aimed at the board's centre, from as far as makes the board fill that share of the picture."""
    width, depth = board_mm
    height_mm = height_mm or 1.1 * max(board_mm)
    tilt, turn = math.radians(tilt_deg), math.radians(turn_deg)
    across = abs(width * math.cos(turn)) + abs(depth * math.sin(turn))
    down = abs(width * math.sin(turn)) + abs(depth * math.cos(turn))
    focal = fill * min(size_px[0] / across, size_px[1] / down) * height_mm / math.cos(tilt)
    axes = cv2.Rodrigues(np.array([0, 0, turn]))[0] @ cv2.Rodrigues(np.array([-tilt, 0, 0]))[0]
    position = (width / 2, depth / 2 + height_mm * math.tan(tilt), height_mm)
    centre = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
    return Camera(size_px, focal, centre, (k1, 0.0, 0.0, 0.0), tuple(cv2.Rodrigues(axes)[0].ravel().tolist()), position)


def knocked(camera, by_mm=(6.0, -4.0)):
    x, y, height = camera.position_mm
    return replace(camera, position_mm=(x + by_mm[0], y + by_mm[1], height))


@dataclass(frozen=True)
class Solid:
    """A convex outline in millimetres, extruded from `bottom` to `top`. With no thickness it is a flat mark."""

    outline: np.ndarray
    bottom: float
    top: float
    colour: tuple
    marks: tuple = ()
    """Solids painted straight after it: a crosshair, pips."""


def circle(xy, diameter):
    turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return np.stack([np.cos(turns), np.sin(turns)], -1) * diameter / 2 + xy


def placed(outline, xy, angle_deg=0.0):
    cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    return np.asarray(outline, float) @ np.array([[cos, sin], [-sin, cos]]) + xy


def bar(xy, length, width, angle_deg=0.0):
    return placed(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (length / 2, width / 2), xy, angle_deg)


def disc(xy, diameter, height, colour, bottom=0.0, marks=()):
    return Solid(circle(xy, diameter), bottom, bottom + height, colour, tuple(marks))


def mark(outline, height, colour):
    return Solid(outline, height, height, colour)


def capsule(start, end, width, bottom, top, colour):
    ends = np.concatenate([circle(start, width), circle(end, width)]).astype(np.float32)
    return Solid(cv2.convexHull(ends).reshape(-1, 2).astype(float), bottom, top, colour)


def arm(tip, shoulder, height=20.0, skin=SKIN, sleeve=(90, 60, 40)):
    """A hand whose middle fingertip is at `tip`, reaching from the direction of `shoulder`."""
    tip = np.asarray(tip, float)
    back = (shoulder - tip) / np.linalg.norm(shoulder - tip)
    side = np.array([-back[1], back[0]])
    fingers = [
        capsule(tip + back * lag + side * gap, tip + back * 85 + side * gap * 0.8, 16, height, height + 12, skin)
        for gap, lag in ((-38, 28), (-19, 14), (0, 8), (19, 15), (44, 55))
    ]
    return [
        *fingers,
        capsule(tip + back * 105, tip + back * 135, 80, height + 4, height + 26, skin),
        capsule(tip + back * 150, tip + back * 260, 55, height + 12, height + 45, skin),
        capsule(tip + back * 270, tip + back * 700, 80, height + 25, height + 80, sleeve),
    ]


@dataclass(frozen=True)
class Stage:
    """An empty table. For a knock, `replace` its camera; for a board that is pushed, its camera and `room_camera`."""

    picture: np.ndarray
    size_mm: tuple
    camera: Camera
    room_camera: Camera | None = None
    """What the room around the board is seen through, if the board has moved against it."""
    gutter_mm: float = 0.0
    """The width of the trough between the surface and its frame."""
    frame_mm: float = 40.0
    frame_height_mm: float = 15.0
    frame_colour: tuple = (60, 100, 150)
    shadow_per_mm: tuple = (0.35, 0.25)
    """How far a shadow falls for each millimetre of height."""

    @classmethod
    def of(cls, design, camera=None, **more):
        return cls(design.picture, design.board.size, camera or overhead_camera(design.board.size), **more)

    @cached_property
    def empty(self):
        ground = _ground(self.camera)
        scale = min(
            1.0, 1.5 / self.camera.mm_per_px(np.divide(self.size_mm, 2)) * self.size_mm[0] / self.picture.shape[1]
        )
        picture = cv2.resize(
            self.picture, [round(side * scale) for side in self.picture.shape[1::-1]], interpolation=cv2.INTER_AREA
        )
        at = (ground * np.divide(picture.shape[1::-1], self.size_mm) - 0.5).astype(np.float32)
        surface = cv2.remap(picture, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        cloth = np.random.default_rng(1).normal((120, 125, 130), 14, (160, 160, 3)).clip(0, 255).astype(np.uint8)
        room = (_ground(self.room_camera) if self.room_camera else ground).astype(np.float32) / 12
        image = cv2.remap(cloth, room, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        rim = self.gutter_mm + self.frame_mm
        for margin, height, shade in ((rim, self.frame_height_mm, 1.0), (self.gutter_mm, self.frame_height_mm, 0.6)):
            self._edge(margin, height).paint(image, np.multiply(self.frame_colour, shade))
        self._edge(0, 0).paint(image, surface)
        return image

    def render(self, solids=(), light=1.0, noise=1.5, seed=0):
        return self.expose([solids], light, noise, seed)

    def expose(self, moments, light=1.0, noise=1.5, seed=0):
        """One picture of several lists of solids, blurred together as by an open shutter."""
        total = self._paint(moments[0])
        if len(moments) > 1:
            total = total.astype(np.float32)
            for solids in moments[1:]:
                cv2.accumulate(self._paint(solids), total)
        image = cv2.convertScaleAbs(total, alpha=light / len(moments))
        if noise:
            row = np.random.default_rng(seed).integers(64)
            image = cv2.addWeighted(image, 1, self._grain[row : row + len(image)], noise / 32, -4 * noise)
        return cv2.GaussianBlur(image, (3, 3), 0.5)

    def film(self, script, seconds, fps=30, shutter_s=1 / 120, start_t=0.0, light=1.0, blur_steps=6):
        """Frames of `script(t)`, which gives the solids at that time. Frames in which nothing moves cost little."""
        shown, image = None, None
        for index in range(round(start_t * fps), round((start_t + seconds) * fps)):
            t = index / fps
            ends = [list(script(t - shutter_s)), list(script(t))]
            if image is None or not (_same(ends[0], ends[1]) and _same(ends[1], shown)):
                still = _same(*ends)
                moments = ends[1:] if still else [script(t - lag) for lag in np.linspace(shutter_s, 0, blur_steps)]
                shown, image = ends[1] if still else None, self.expose(moments, light, seed=index)
            yield Frame(image, t, index)

    @cached_property
    def _grain(self):
        width, height = self.camera.size_px
        grain = np.random.default_rng(2).standard_normal((height + 64, width), np.float32) * 32 + 128
        return cv2.cvtColor(grain.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)

    def _edge(self, margin, height):
        corners = bar(np.divide(self.size_mm, 2), self.size_mm[0] + 2 * margin, self.size_mm[1] + 2 * margin)
        sides = [np.linspace(a, b, 24, endpoint=False) for a, b in zip(corners, np.roll(corners, -1, 0), strict=True)]
        return _Cover(self.camera.project(np.concatenate(sides), height), self.camera.size_px)

    def _paint(self, solids):
        image = self.empty.copy()
        solids = sorted(solids, key=lambda solid: solid.top)
        for solid in solids:
            if solid.top > max(solid.bottom, 0):
                _shadow(self.camera, _shape(solid), self.shadow_per_mm).paint(image, (0, 0, 0))
        for solid in solids:
            self._draw(image, solid)
        return image

    def _draw(self, image, solid):
        sides, top = _faces(self.camera, _shape(solid))
        if sides:
            sides.paint(image, np.multiply(solid.colour, 0.65))
        top.paint(image, solid.colour)
        for part in solid.marks:
            self._draw(image, part)


def write_video(
    path, frames, codec="libx264", pixel_format="yuv420p", options=None, rotation=0, metadata=None, transfer=None
):
    """Encode frames at their own times. With `rotation` they are stored turned, and tagged to be shown upright."""
    options = {"preset": "ultrafast", "crf": "18"} if options is None and codec == "libx264" else options or {}
    flags = {"movflags": "faststart+use_metadata_tags"} if str(path).endswith((".mp4", ".mov")) else {}
    with av.open(str(path), "w", options=flags) as container:
        container.metadata.update(metadata or {})
        stream = None
        for frame in frames:
            image = np.ascontiguousarray(np.rot90(frame.bgr, -rotation // 90))
            if stream is None:
                stream = container.add_stream(codec, rate=30, options=options)
                stream.codec_context.height, stream.codec_context.width = image.shape[:2]
                stream.codec_context.pix_fmt = pixel_format
                stream.codec_context.time_base = Fraction(1, 30 if str(path).endswith(".avi") else 6000)
                if transfer:
                    stream.codec_context.color_trc = transfer
                if rotation:
                    stream.set_display_rotation(rotation)
            raw = av.VideoFrame.from_ndarray(image, format="bgr24")
            raw.color_trc = transfer or raw.color_trc
            raw.time_base = stream.codec_context.time_base
            raw.pts = round(frame.t / raw.time_base)
            container.mux(stream.encode(raw))
        container.mux(stream.encode())
    return path


def _ground(camera):
    """The point of the surface that each pixel shows."""
    step = 8
    columns, rows = (np.arange(-1, side // step + 2) for side in camera.size_px)
    coarse = camera.unproject((np.stack(np.meshgrid(columns, rows), -1) + 0.5) * step - 0.5)
    return cv2.resize(coarse, None, fx=step, fy=step)[step:, step:][: camera.size_px[1], : camera.size_px[0]]


def _hull(points):
    return cv2.convexHull(points.astype(np.float32)).reshape(-1, 2)


class _Cover:
    """How much of each pixel a polygon covers."""

    def __init__(self, polygon_px, size_px, opacity=1.0):
        left, top = np.maximum(np.floor(polygon_px.min(0)).astype(int) - 1, 0)
        right, bottom = np.minimum(np.ceil(polygon_px.max(0)).astype(int) + 2, size_px)
        width, height = right - left, bottom - top
        self._box = np.s_[top:bottom, left:right] if width > 0 and height > 0 else None
        if self._box:
            fine = SUPERSAMPLE if width * height < 20_000 else 2
            mask = np.zeros((height * fine, width * fine), np.uint8)
            corners = ((polygon_px - (left, top) + 0.5) * fine - 0.5) * 2**SUBPIXEL_BITS
            cv2.fillPoly(mask, [np.round(corners).astype(np.int32)], 255, shift=SUBPIXEL_BITS)
            self._share = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA) * np.float32(opacity / 255)

    def paint(self, image, paint):
        """`paint` is a colour, or a picture of the same size."""
        if self._box:
            patch = image[self._box]
            paint = cv2.add(np.zeros_like(patch), (*map(float, paint), 0.0)) if len(paint) == 3 else paint[self._box]
            patch[:] = cv2.blendLinear(paint, patch, self._share, 1 - self._share)


def _shape(solid):
    """As a key, so that what lies still is not worked out again for each frame."""
    return np.asarray(solid.outline, float).tobytes(), solid.bottom, solid.top


@lru_cache(SHAPES_KEPT)
def _faces(camera, shape):
    """A solid's sides, if it has any, and its top."""
    outline = np.frombuffer(shape[0]).reshape(-1, 2)
    bottom, top = shape[1:]
    top_px = camera.project(outline, top)
    sides = top > bottom and _Cover(_hull(np.concatenate([top_px, camera.project(outline, bottom)])), camera.size_px)
    return sides, _Cover(top_px, camera.size_px)


@lru_cache(SHAPES_KEPT)
def _shadow(camera, shape, shadow_per_mm):
    outline = np.frombuffer(shape[0]).reshape(-1, 2)
    cast = [outline + np.multiply(shadow_per_mm, max(height, 0)) for height in shape[1:]]
    return _Cover(_hull(camera.project(np.concatenate(cast))), camera.size_px, opacity=0.25)


def _same(solids, others):
    return (
        others is not None
        and len(solids) == len(others)
        and all(
            (a.bottom, a.top, a.colour) == (b.bottom, b.top, b.colour)
            and np.array_equal(a.outline, b.outline)
            and _same(a.marks, b.marks)
            for a, b in zip(solids, others, strict=True)
        )
    )
