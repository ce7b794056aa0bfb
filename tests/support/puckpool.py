"""Acting out a game of PuckPool for the renderer, one move after another."""

import cmath
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from calibration.boards.files import load_design
from calibration.table import Table
from tableref.match.commands import Answer
from tests.support import render
from tests.support.carrom import CarromBoard
from tests.support.refereeing import referee_frames
from tests.support.sliding import Physics, flick, radius_of
from vision.puckpool.discs.disc import Disc
from vision.puckpool.drivelines import FORWARD, Seat
from vision.puckpool.rack import ARMS, POINT
from vision.sources.frame import Frame

ROOT = Path(__file__).parents[2]
COLOURS = {"black": (48, 45, 45), "white": (215, 232, 238), "coloured": (50, 45, 190), "striker": (235, 225, 215)}
RING = (170, 80, 60)
POCKET_DEPTH_MM = 25.0
CARROM = CarromBoard()
SPREAD = (
    ("black", 370 + 400j),
    ("white", 200 + 250j),
    ("coloured", 520 + 220j),
    ("black", 560 + 480j),
    ("white", 100 + 450j),
)
"""A game in progress, with a black puck straight ahead of south."""


@cache
def design(name="puckpool"):
    if name == "carrom":
        return CARROM.table(render.overhead_camera((740, 740))).design
    return load_design(ROOT / ("tableref/boards" if name == "puckpool" else "fixtures/boards") / name)


def rack(board):
    centre, step = complex(*board.size) / 2, board.puck.diameter + 0.1
    pattern = (("black", 1), ("white", 1 + 1j), ("black", POINT.conjugate()), ("white", POINT))
    return [("coloured", centre), *((kind, centre + arm * at * step) for arm in ARMS for kind, at in pattern)]


def seen(kind, at, radius=15.5):
    return Disc(kind=kind, px=(0.0, 0.0), x=at.real, y=at.imag, sigma=0.3, radius=radius)


@dataclass(frozen=True)
class Piece:
    kind: str
    at: complex
    bottom: float = 0.0


@dataclass(frozen=True)
class Moment:
    pieces: tuple
    hand: tuple | None = None
    """The fingertip, and the unit step from it toward the shoulder."""
    shift: complex = 0j
    """How far the board lies from where it began, in the picture."""


@dataclass
class Players:
    """Each method adds one move to the script; `frames` films them all."""

    pucks: Sequence = SPREAD
    name: str = "puckpool"
    size_px: tuple = (560, 560)
    tilt_deg: float = 0.0
    turn_deg: float = 0.0
    colours: dict = field(default_factory=lambda: dict(COLOURS))
    skin: tuple = render.SKIN
    physics: Physics = field(default_factory=Physics)
    striker: Piece | None = None
    opening_hand: tuple | None = None

    def __post_init__(self):
        self.design, self.board = design(self.name), design(self.name).board
        camera = render.overhead_camera(self.board.size, self.size_px, 1200, self.tilt_deg, self.turn_deg, fill=0.82)
        picture = CARROM.picture if self.design.picture is None else self.design.picture
        self.stage = render.Stage(picture, self.board.size, camera, frame_mm=70.0, frame_colour=(45, 55, 95))
        self.table = Table(self.design, camera)
        self.pucks = [puck if isinstance(puck, Piece) else Piece(*puck) for puck in self.pucks]
        self.shift, self.sunk = 0j, []
        self.t, self._moves, self._stages = 0.0, [], {}
        self.wait(0.3, self.opening_hand)

    def driveline(self, side, along=None, depth=None):
        seat = Seat(self.board, side)
        return complex(*seat.point(along or seat.width / 2, depth or seat.middle_depth))

    def wait(self, seconds, hand=None):
        moment = self._moment(hand)
        return self._add(seconds, lambda _: moment)

    def shoot(self, side, aim, speed=900.0, start=None, **mishaps):
        """Place the striker, by default in the middle of the drivelines, and flick it at a point."""
        start = start or self.driveline(side)
        heading = (aim - start) / abs(aim - start)
        self.striker = Piece("striker", start)
        self.wait(0.35, self._behind_striker(heading))
        return self.send(speed * heading, **mishaps)

    def carry(self, start, velocity, seconds):
        """A hand slides the striker along, and keeps hold of it."""
        self.striker = None
        others, back = self._moment().pieces, 23j

        def moment(t):
            return Moment((*others, Piece("striker", start + velocity * t)), (start + velocity * t + back, 1j))

        self.striker = Piece("striker", start + velocity * seconds)
        return self._add(seconds, moment)

    def pot(self, side, index, pocket, speed=1100.0, **mishaps):
        """Play a puck toward a pocket, counted clockwise from the north-west."""
        at = self.pucks[index].at
        line = complex(*self.board.pockets.centres[pocket]) - at
        touching = radius_of(self.board, "striker") + radius_of(self.board, "puck")
        return self.shoot(side, at - line / abs(line) * touching, speed, **mishaps)

    def send(self, velocity, jumpers=(), riders=(), stopped_at_s=None, hovering=None, rest_s=0.3):
        """Send the striker off from where it lies. A hand may stop it, or one may hover as given throughout."""
        start, hand = self.striker.at, self._behind_striker(velocity / abs(velocity))
        pucks = [(puck.kind, puck.at) for puck in self.pucks]
        run = flick(self.board, pucks, start, velocity, self.physics, jumpers, riders)
        others, shift = tuple(self.sunk), self.shift
        stopper = None
        if stopped_at_s is not None:
            at, then = run.at(stopped_at_s)[0], run.at(stopped_at_s + 0.01)[0]
            way = (then - at) / abs(then - at)
            stopper = (at + way * radius_of(self.board, "striker"), way)

        def moment(t):
            places = run.at(min(t, stopped_at_s or t))
            pieces = [self._piece(run, index, at, t) for index, at in enumerate(places)]
            for index in riders:
                if sum(abs(places[index] - at) < self.board.puck.diameter for at in places) > 1:
                    pieces[index] = replace(pieces[index], bottom=self.board.puck.height)
            leaving = (hand[0] + hand[1] * 900 * t, hand[1]) if t < 0.7 else None
            return Moment((*others, *filter(None, pieces)), stopper or hovering or leaving, shift)

        self._add((stopped_at_s or run.seconds) + 0.01, moment)
        end = moment(100.0).pieces[len(others) :]
        self.striker = next((piece for piece in end if piece.kind == "striker" and piece.bottom == 0), None)
        self.pucks = [piece for piece in end if piece.kind != "striker" and piece.bottom >= 0]
        self.sunk += [piece for piece in end if piece.kind != "striker" and piece.bottom < 0]
        self.rested_t = self.t
        self.wait(rest_s, stopper or hovering)
        self.run = run
        return self

    def reach(self, side, to, change=None, hold_s=0.1):
        """A hand comes in to a point, `change` alters the pieces under it, and it leaves."""
        back = -complex(*FORWARD[side])
        out = to + back * (Seat(self.board, side).depth((to.real, to.imag)) + 90)
        self._sweep(out, to, back)
        if change:
            change()
        self.wait(hold_s, (to, back))
        self._sweep(to, out, back)
        return self.wait(0.3)

    def fetch(self, side):
        at = self.striker.at if self.striker else self.driveline(side)
        return self.reach(side, at + 20 * complex(*FORWARD[side]), lambda: setattr(self, "striker", None))

    def move_puck(self, side, index, to):
        """With `to` None the puck is taken away."""

        def change():
            self.pucks[index : index + 1] = [] if to is None else [Piece(self.pucks[index].kind, to)]

        return self.reach(side, self.pucks[index].at + 25 * complex(*FORWARD[side]), change)

    def add_puck(self, side, kind, at):
        return self.reach(side, at + 25 * complex(*FORWARD[side]), lambda: self.pucks.append(Piece(kind, at)))

    def shake(self, by, slips=()):
        """The board jumps in the picture, and the pucks at the given indices stay behind."""
        self.shift += by
        self.pucks = [replace(puck, at=puck.at - by * (index in slips)) for index, puck in enumerate(self.pucks)]
        return self.wait(0.6)

    def frames(self, fps=30, shutter_s=1 / 120, light=lambda t: 1.0, blur_steps=3, noise=1.5):
        dressed, shown, image = lru_cache(1)(self._dressed), None, None
        for index in range(int(self.t * fps)):
            t = index / fps
            moments = [self._at(max(t - lag, 0)) for lag in np.linspace(shutter_s, 0, blur_steps)]
            if (moments, light(t)) != shown:
                shown, now = (moments, light(t)), moments[-1]
                resting = tuple(piece for piece in now.pieces if piece in moments[0].pieces)
                sliding = [[piece for piece in moment.pieces if piece not in resting] for moment in moments]
                solids = [self._solids(pieces, now.hand) for pieces in (sliding if sliding[-1] else sliding[-1:])]
                image = dressed(now.shift, resting).expose(solids, light(t), noise, index)
            yield Frame(image, t, index)

    def refereed(self, frames=None, **options):
        """The match that the camera keeps. Unless the pucks are racked, it resumes with south to shoot."""
        counts = {kind: sum(piece.kind == kind for piece in self._at(0).pieces) for kind in ("black", "white")}
        options = ({} if min(counts.values()) >= 8 else {"start": counts}) | options
        return referee_frames("puckpool", self.table, frames or self.frames(), {k: v for k, v in options.items() if v})

    def _behind_striker(self, heading):
        return self.striker.at - heading * (radius_of(self.board, "striker") + 3), -heading

    def _dressed(self, shift, resting):
        """A stage with the resting pieces painted on once and for all, which saves most of the rendering."""
        if shift not in self._stages:
            camera = render.knocked(self.stage.camera, (-shift.real, -shift.imag))
            self._stages[shift] = replace(self.stage, camera=camera, room_camera=self.stage.camera)
        stage = self._stages[shift]
        backdrop = stage.render(self._solids(resting, None), noise=0.01)
        stage = copy(stage)
        vars(stage)["empty"] = backdrop
        return stage

    def _piece(self, run, index, at, t):
        since, way = run.left.get(index, (np.inf, None))
        if t < since:
            return Piece(run.kinds[index], at)
        if way == "sunk":
            # The renderer hides nothing behind the surface, so the disc lies where the pocket shows all of it.
            px = self.stage.camera.project(np.array([(at.real, at.imag)]))
            below = complex(*self.stage.camera.unproject(px, -POCKET_DEPTH_MM)[0])
            return Piece(run.kinds[index], below + cmath.rect(3, index), -POCKET_DEPTH_MM)
        return Piece(run.kinds[index], at, 20.0) if t < since + 0.15 else None

    def _sweep(self, start, end, back):
        pieces, shift, seconds = self._moment().pieces, self.shift, max(abs(end - start) / 1500, 0.15)
        self._add(seconds, lambda t: Moment(pieces, (start + (end - start) * t / seconds, back), shift))

    def _moment(self, hand=None):
        return Moment((*self.sunk, *filter(None, [self.striker]), *self.pucks), hand, self.shift)

    def _add(self, seconds, moment):
        self._moves.append((self.t, moment))
        self.t += seconds
        return self

    def _at(self, t):
        began, moment = next(move for move in reversed(self._moves) if move[0] <= t)
        return moment(t - began)

    def _solids(self, pieces, hand):
        solids = []
        for piece in pieces:
            size = self.board.striker if piece.kind == "striker" else self.board.puck
            xy, colour = (piece.at.real, piece.at.imag), self.colours[piece.kind]
            rings = [(0.55, RING), (0.42, colour)] if piece.kind == "striker" else []
            marks = [render.mark(render.circle(xy, size.diameter * k), piece.bottom + size.height, c) for k, c in rings]
            shade = tuple(np.multiply(colour, 0.7 if piece.bottom < 0 else 1))
            solids.append(render.disc(xy, size.diameter, size.height, shade, piece.bottom, marks))
        if hand:
            tip, shoulder = hand[0], hand[0] + 100 * hand[1]
            solids += render.arm((tip.real, tip.imag), np.array((shoulder.real, shoulder.imag)), 6.0, self.skin)
        return solids


def calls(match, *keys):
    """Those fields of each shot and foul."""
    events = (call.event for call in match.history.calls if call.event["type"] != "adjust")
    return [tuple(event.get(key) for key in keys) for event in events]


def observed(match, kind):
    return [match.observation(entry) for entry in match.history.observations if entry.body["kind"] == kind]


def warnings(match):
    return " ".join(warning for entry in match.history.observations for warning in entry.body.get("warnings", ()))


def answer(match, label):
    """Settle the only open question by the choice whose label begins so, and give the question's text."""
    (question,) = match.history.questions
    labels = [choice["label"] for choice in question.body["choices"]]
    match.do(Answer(question.id, next(index for index, text in enumerate(labels) if text.startswith(label))))
    return question.body["text"]
