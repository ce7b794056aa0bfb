"""Acting out a game of PuckPool for the renderer, one move after another."""

import cmath
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from calibration.board_files import load_design
from calibration.table import Table
from tests.support import render
from tests.support.sliding import Physics, flick, radius_of
from vision.frame import Frame
from vision.puckpool.drivelines import FORWARD, Seat
from vision.puckpool.rack import ARMS, POINT

ROOT = Path(__file__).parents[2]
COLOURS = {"black": (48, 45, 45), "white": (215, 232, 238), "coloured": (50, 45, 190), "striker": (235, 225, 215)}
RING = (170, 80, 60)
POCKET_DEPTH_MM = 25.0


@cache
def design(name="puckpool"):
    return load_design(ROOT / ("tableref/boards" if name == "puckpool" else "fixtures/boards") / name)


def rack(board):
    centre, step = complex(*board.size) / 2, board.puck.diameter + 0.1
    pattern = (("black", 1), ("white", 1 + 1j), ("black", POINT.conjugate()), ("white", POINT))
    return [("coloured", centre), *((kind, centre + arm * at * step) for arm in ARMS for kind, at in pattern)]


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

    pucks: list
    name: str = "puckpool"
    size_px: tuple = (560, 560)
    tilt_deg: float = 0.0
    turn_deg: float = 0.0
    colours: dict = field(default_factory=lambda: dict(COLOURS))
    skin: tuple = render.SKIN
    physics: Physics = field(default_factory=Physics)

    def __post_init__(self):
        self.design, self.board = design(self.name), design(self.name).board
        camera = render.overhead_camera(self.board.size, self.size_px, 1200, self.tilt_deg, self.turn_deg, fill=0.82)
        self.stage = render.Stage.of(self.design, camera, frame_mm=70.0, frame_colour=(45, 55, 95))
        self.table = Table(self.design, camera)
        self.pucks = [puck if isinstance(puck, Piece) else Piece(*puck) for puck in self.pucks]
        self.striker, self.shift, self.sunk = None, 0j, []
        self.t, self._moves, self._stages = 0.0, [], {}
        self.wait(0.3)

    def driveline(self, side, along=None, depth=None):
        seat = Seat(self.board, side)
        return complex(*seat.point(along or seat.width / 2, depth or seat.middle_depth))

    def wait(self, seconds, hand=None):
        moment = self._moment(hand)
        return self._add(seconds, lambda _: moment)

    def shoot(self, side, start, aim, speed=1200.0, jumpers=(), stopped_at_s=None, hand_stays=False, rest_s=0.35):
        """Place the striker and flick it at a point. A hand may stop it, or the shooter's may stay over the board."""
        heading = (aim - start) / abs(aim - start)
        hand = (start - heading * (radius_of(self.board, "striker") + 3), -heading)
        self.striker = Piece("striker", start)
        self.wait(0.3, hand)
        pucks = [(puck.kind, puck.at) for puck in self.pucks]
        run = flick(self.board, pucks, start, speed * heading, self.physics, jumpers)
        others, shift = tuple(self.sunk), self.shift
        stopper = None
        if stopped_at_s is not None:
            at, then = run.at(stopped_at_s)[0], run.at(stopped_at_s + 0.01)[0]
            way = (then - at) / abs(then - at)
            stopper = (at + way * radius_of(self.board, "striker"), way)

        def moment(t):
            places = run.at(min(t, stopped_at_s or t))
            pieces = [self._piece(run, index, at, t) for index, at in enumerate(places)]
            leaving = (hand[0] + hand[1] * (0 if hand_stays else 900 * t), hand[1]) if t < 0.7 or hand_stays else None
            return Moment((*others, *filter(None, pieces)), stopper or leaving, shift)

        self._add((stopped_at_s or run.seconds) + 0.01, moment)
        end = moment(100.0).pieces[len(others) :]
        self.striker = next((piece for piece in end if piece.kind == "striker" and piece.bottom == 0), None)
        self.pucks = [piece for piece in end if piece.kind != "striker" and piece.bottom == 0]
        self.sunk += [piece for piece in end if piece.kind != "striker" and piece.bottom < 0]
        self.rested_t = self.t
        self.wait(rest_s, stopper or (hand if hand_stays else None))
        return run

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
            return Piece(run.kinds[index], at + cmath.rect(4, index), -POCKET_DEPTH_MM)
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
