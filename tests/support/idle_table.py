"""A table on which nobody plays: hands, lamps, knocks and odd things, staged over a frame of a game's demo."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from tableref.match.header import Header
from tableref.match.match import Match
from tableref.pipeline import Pipeline
from tableref.setup.tables import Setup
from tests.support.live import demo
from tests.support.render import Solid, arm, bar, circle, overhead_camera
from vision.sources.frame import Frame
from vision.sources.videos import Video

RATE_HZ = 12
OPENING_S = 3.0
AT_REST_S = {"puck-football": 3.8, "pocket-afl": 1.9}
"""When a piece lies in view, in the demos that open without one."""
CLOTH_MM = (560, 315)
"""What the camera sees of a game that has no board."""
SKINS = ((130, 160, 215), (150, 185, 235), (75, 110, 165), (45, 65, 100))
SHADOW_PER_MM, SHADE = np.array((0.35, 0.25)), 0.7
SUBPIXEL_BITS = 4
THINGS = {
    "mug": lambda turn: (circle((0, 0), 82), 95),
    "coaster": lambda turn: (circle((0, 0), 100), 4),
    "bottle cap": lambda turn: (circle((0, 0), 29), 7),
    "coin": lambda turn: (circle((0, 0), 23), 2),
    "phone": lambda turn: (bar((0, 0), 147, 71, turn), 8),
    "card": lambda turn: (bar((0, 0), 88, 63, turn), 1),
    "pen": lambda turn: (bar((0, 0), 140, 9, turn), 9),
    "eraser": lambda turn: (bar((0, 0), 34, 19, turn), 10),
}
MOST_THINGS = 3
PIECE_ROOM_MM = 20


@dataclass
class Room:
    """What lasts from one disturbance to the next."""

    things: list = field(default_factory=list)
    light: np.ndarray = field(default_factory=lambda: np.ones(3))
    side_lamp: float = 0.0
    """How much brighter one end of the picture is than its middle."""
    shift_px: np.ndarray = field(default_factory=lambda: np.zeros(2))


class IdleTable:
    """No piece is ever moved. Each disturbance is a generator of the solids that are in the air at each frame."""

    def __init__(self, game, seed, lines_px=540):
        path, self.about = demo(game)
        first = Video(path).frame_at(AT_REST_S.get(game, 0)).bgr
        scale = min(1.0, lines_px / len(first))
        self.game, self.picture = game, cv2.resize(first, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        setup = Setup(self.about["board"], camera_height=self.about.get("camera_height"), chosen_game=game)
        self.table = setup.table_in([Frame(self.picture)], path)
        self.size_mm = np.array(self.table.board.size if self.table else CLOTH_MM)
        self.camera = self.table.camera if self.table else overhead_camera(CLOTH_MM, self.picture.shape[1::-1], fill=1)
        self.settings = {key: value for key, value in self.about["settings"].items() if key != "carrier"}
        self.doing = "nothing"
        self.pieces = ()
        """Nothing is put down on top of these."""
        self._chance, self._room = np.random.default_rng(seed), Room()
        grain = self._chance.normal(128, 1.5, (len(self.picture) + 16, *self.picture.shape[1:]))
        self._grain = grain.round().astype(np.uint8)

    def frames(self, seconds):
        """One disturbance after another, with a second or few of calm between."""
        index, acts = 0, (self._point, self._wave, self._put, self._put, self._take, self._lamp, self._knock)
        moments = self._calm(OPENING_S)
        while index < seconds * RATE_HZ:
            for image in moments:
                yield Frame(image, index / RATE_HZ, index)
                index += 1
            moments = self._filmed(acts[self._chance.integers(len(acts))]())

    def _filmed(self, act):
        yield from map(self._render, act)
        yield from self._calm(self._chance.uniform(1, 3))

    def _calm(self, seconds):
        pictures = [self._render(()) for _ in range(3)]
        return (pictures[index % 3] for index in range(round(seconds * RATE_HZ)))

    def _point(self):
        self.doing = "a hand points, or rests on the table"
        spot, hand = self._spot(), self._hand(self._chance.uniform(2, 60))
        yield from self._reach(hand, spot)
        yield from (hand(spot + self._chance.normal(0, 0.5, 2)) for _ in self._steps(0.3, 3))
        yield from self._reach(hand, spot, back=True)

    def _wave(self):
        self.doing = "a hand sweeps over the table"
        start, end, hand = self._spot(), self._spot(), self._hand(self._chance.uniform(40, 160))
        yield from self._reach(hand, start)
        yield from (hand(start + (end - start) * share) for share in self._steps(0.3, 1.2))
        yield from self._reach(hand, end, back=True)

    def _put(self):
        if len(self._room.things) == MOST_THINGS:
            yield from self._take()
            return
        name = self._chance.choice(list(THINGS))
        outline, height = THINGS[name](self._chance.uniform(0, 180))
        self.doing, spot = f"the {name} is put down", self._free_spot(np.hypot(*outline.T).max() + PIECE_ROOM_MM)
        colour = tuple(self._chance.uniform(20, 240, 3 if self._chance.random() < 0.5 else 1) * np.ones(3))

        def thing(xy):
            return Solid(outline + xy, 0, height, colour)

        hand = self._hand(height)
        yield from self._reach(lambda xy: [thing(xy), *hand(xy)], spot)
        self._room.things.append((name, spot, thing))
        yield from self._reach(hand, spot, back=True)

    def _take(self):
        if not self._room.things:
            yield from self._put()
            return
        name, spot, thing = self._room.things[0]
        self.doing, hand = f"the {name} is taken away", self._hand(thing(spot).top)
        yield from self._reach(hand, spot)
        del self._room.things[0]
        yield from self._reach(lambda xy: [thing(xy), *hand(xy)], spot, back=True)

    def _lamp(self):
        room, warmth = self._room, self._chance.uniform(-0.12, 0.12)
        light = self._chance.uniform(0.55, 1.1) * np.array((1 - warmth, 1, 1 + warmth))
        side, before = self._chance.uniform(-0.3, 0.3), (room.light, room.side_lamp)
        switched = self._chance.random() < 0.6
        self.doing = "a lamp is switched" if switched else "a lamp is dimmed"
        for share in [1] if switched else self._steps(0.5, 2):
            room.light, room.side_lamp = (
                old + (new - old) * share for old, new in zip(before, (light, side), strict=True)
            )
            yield ()

    def _knock(self):
        self.doing = "the camera is knocked"
        rest, swing = self._chance.uniform(-4, 4, 2), self._chance.uniform(-6, 6, 2)
        for share in self._steps(0.3, 1):
            self._room.shift_px = rest + swing * (1 - share) * math.cos(share * 14)
            yield ()

    def _hand(self, height_mm):
        turn = self._chance.uniform(0, 2 * math.pi)
        self._away = np.array((math.cos(turn), math.sin(turn)))
        skin, sleeve = SKINS[self._chance.integers(len(SKINS))], tuple(self._chance.uniform(20, 220, 3))

        def hand(xy):
            *parts, sleeved = arm(xy, xy + self._away, height_mm, skin, sleeve)
            beyond = np.where((sleeved.outline - xy) @ self._away > 500, self.size_mm.max(), 0)[:, None] * self._away
            return [*parts, Solid(sleeved.outline + beyond, sleeved.bottom, sleeved.top, sleeve)]

        return hand

    def _reach(self, hand, spot, back=False):
        for share in self._steps(0.5, 1.1):
            yield hand(spot + self._away * self.size_mm.max() * 1.3 * (share if back else 1 - share) ** 2)

    def _steps(self, least_s, most_s):
        count = round(self._chance.uniform(least_s, most_s) * RATE_HZ)
        return np.linspace(0, 1, count + 1)[1:]

    def _spot(self):
        return self.size_mm * self._chance.uniform(0.08, 0.92, 2)

    def _free_spot(self, room_mm):
        room_px = room_mm / self.camera.mm_per_px(self.size_mm / 2)
        while True:
            spot = self._spot()
            if all(math.dist(self.camera.project(spot), piece.px) > room_px for piece in self.pieces):
                return spot

    def _render(self, in_air):
        room, image = self._room, self.picture.copy()
        for layer in ([thing(spot) for _, spot, thing in room.things], in_air):
            self._paint(image, layer)
        height, width = image.shape[:2]
        if room.shift_px.any():
            image = cv2.warpAffine(
                image, np.c_[np.eye(2), room.shift_px], (width, height), borderMode=cv2.BORDER_REFLECT
            )
        if room.side_lamp:
            row = np.outer(1 + room.side_lamp * np.linspace(-1, 1, width), room.light) * 128
            image = cv2.multiply(image, cv2.repeat(row.round().astype(np.uint8)[None], height, 1), scale=1 / 128)
        top = self._chance.integers(16)
        return cv2.addWeighted(image, 1, self._grain[top : top + height], 1, -128)

    def _paint(self, image, solids):
        if not solids:
            return
        shade = np.zeros(image.shape[:2], np.uint8)
        for solid in solids:
            cast = [solid.outline + SHADOW_PER_MM * height for height in (solid.bottom, solid.top)]
            self._fill(shade, self._pixels(np.concatenate(cast), 0), 255)
        cv2.copyTo(cv2.convertScaleAbs(image, alpha=SHADE), shade, image)
        for solid in sorted(solids, key=lambda solid: solid.top):
            bottom, top = (self._pixels(solid.outline, height) for height in (solid.bottom, solid.top))
            self._fill(image, np.concatenate([bottom, top]), np.multiply(solid.colour, 0.65).tolist())
            self._fill(image, top, solid.colour)

    def _pixels(self, points_mm, height_mm):
        """By a lens with no distortion, since a real one's formula folds over far outside the picture."""
        return self._pinhole.project(points_mm, height_mm)

    @cached_property
    def _pinhole(self):
        return replace(self.camera, distortion=(0.0,) * 4)

    @staticmethod
    def _fill(image, pixels, colour):
        hull = cv2.convexHull((pixels * 2**SUBPIXEL_BITS).round().astype(np.int32))
        cv2.fillConvexPoly(image, hull, colour, cv2.LINE_AA, SUBPIXEL_BITS)


@dataclass(frozen=True)
class FalseCall:
    t: float
    during: str
    event: dict | None
    """None for a question alone."""
    marked: bool


def false_calls(idle_table, frames):
    """Each is judged as the game's first, so that no earlier question marks it and no clock has run out."""
    game = idle_table.game
    match = Match.create(Header(game, idle_table.about["options"], idle_table.settings, live=True))
    pipeline = Pipeline(game, idle_table.table, idle_table.settings)
    for frame in frames:
        if opening := frame.t < OPENING_S:
            idle_table.pieces = tuple(pipeline.game_vision.tracker.pieces)
        for seen in pipeline.feed(frame, match.history.state):
            offset_s = 0.0 if opening else seen.observation.began - OPENING_S
            outcome = match.observe(seen.observation, offset_s=offset_s, doubt=seen.doubt, dry_run=not opening)
            bodies = [] if opening else [line.body for line in outcome.lines[1:]]
            asked = any(body["type"] == "question" for body in bodies)
            events = [body for body in bodies if body["type"] != "question"]
            for event in events or [None] * asked:
                yield FalseCall(frame.t, idle_table.doing, event, asked or bool(event.get("close")))
