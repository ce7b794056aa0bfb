"""Acting out puck football for the test renderer: a puck, defenders, and the hands of the two players."""

import json
import math
from functools import cache

import numpy as np

from calibration.boards.files import load_design
from calibration.table import Table
from tableref.moments import rule_on_source
from tableref.setup.catalogue import BOARDS
from tableref.setup.tables import Setup
from tests.support.recordings import FIXTURES
from tests.support.render import Stage, arm, bar, circle, disc, mark, overhead_camera
from vision.puck_football.targets import beyond_surface

RECORDED = FIXTURES / "puck-football"
STILLS = sorted(path.stem for path in RECORDED.glob("*.jpg"))
DESIGN = load_design(BOARDS / "puck-football")
BOARD = DESIGN.board
CAMERA = overhead_camera(BOARD.size, (1152, 448), height_mm=1300, fill=0.84)
TABLE = Table(DESIGN, CAMERA)
STEEL, BROWN, WHITE, BLACK, GRASS, WOOD = (190,) * 3, (50, 80, 140), (235,) * 3, (30,) * 3, (70, 130, 60), (36, 60, 90)
RED_HOME, BLUE_HOME = (200, 300), (1020, 110)
PASS_12 = (1128, 307)
GRIP_MM = 6
"""How far behind the puck's centre the fingertips are."""


@cache
def stage(camera=CAMERA):
    return Stage.of(DESIGN, camera, gutter_mm=55)


def puck(xy, angle=20.0, cap=BROWN, rim=STEEL, windowed=True, lift=0.0):
    size, off = BOARD.puck, beyond_surface(BOARD, xy) > 0
    bottom = lift - 14 * (off and not lift)
    top = bottom + size.height
    column, row = np.clip(np.divide(xy, BOARD.size), 0, 0.999) * DESIGN.picture.shape[1::-1]
    paint = WOOD if off else tuple(0.85 * DESIGN.picture[int(row), int(column)])
    ink = BLACK if max(paint if windowed else cap) > 90 else WHITE
    marks = [
        mark(circle(xy, 0.84 * size.diameter), top, cap),
        *([mark(circle(xy, size.window), top, paint)] if windowed else []),
        *(mark(bar(xy, size.crosshair, 1.2, angle + turn), top, ink) for turn in (0, 90)),
    ]
    return disc(xy, size.diameter, size.height, rim, bottom, marks)


def defender(xy, colour=BLACK):
    return disc(xy, BOARD.defender.diameter, BOARD.defender.height, colour)


class Track:
    """Where something is over time: x, y and how far it is lifted."""

    def __init__(self, xy):
        self.keys = [(0.0, np.array([*xy, 0.0]), None)]

    @property
    def end(self):
        return self.keys[-1][1]

    def go(self, start_t, seconds, place, ease=lambda share: share * share * (3 - 2 * share)):
        self.keys += [(start_t, self.end, ease), (start_t + seconds, np.array(place, float), ease)]

    def at(self, t):
        for (t0, start, _), (t1, end, ease) in zip(self.keys, self.keys[1:], strict=False):
            if t < t1:
                return start + (end - start) * ease(max(0.0, t - t0) / (t1 - t0))
        return self.end


class Play:
    """Each step follows the one before, and returns the play."""

    def __init__(self, xy=RED_HOME, defenders=(), **look):
        self.t, self.rests = 0.1, []
        self._look, self._defenders = look, [Track(place) for place in defenders]
        self._puck = Track(xy)
        self._hands = {"red": Track((-320, 205)), "blue": Track((1540, 205))}

    def __call__(self, t):
        x, y, lift = self._puck.at(t)
        solids = [puck((x, y), lift=lift, **self._look), *(defender(each.at(t)[:2]) for each in self._defenders)]
        for team, hand in self._hands.items():
            x, y, lift = hand.at(t)
            if -300 < x < 1520:
                solids += arm((x, y), (x - 800 * _forward(team), y + 60), BOARD.puck.height + lift)
        return solids

    def wait(self, seconds):
        self.t += seconds
        return self

    def reach(self, team, lift=0.0, past_mm=-GRIP_MM):
        x, y, _ = self._puck.end
        self._hands[team].go(self.t, 0.3, (x + past_mm * _forward(team), y, lift))
        return self.wait(0.3)

    def hover(self, team):
        """The palm hides the puck."""
        return self.reach(team, lift=30, past_mm=110)

    def carry(self, team, xy, seconds, lift=0.0):
        self._puck.go(self.t, seconds, (*xy, lift))
        self._hands[team].go(self.t, seconds, (xy[0] - GRIP_MM * _forward(team), xy[1], lift))
        return self.wait(seconds)

    def withdraw(self, team):
        """The hand leaves while the next step is acted."""
        self._hands[team].go(self.t, 0.4, self._hands[team].keys[0][1])
        return self

    def slide(self, team, xy, push_mm=110.0, seconds=0.8):
        """The hand speeds the puck up over `push_mm`, and friction stops it at `xy`."""
        start, stop = self._puck.end, np.array([*xy, 0.0])
        distance = math.dist(start, stop)
        release, push_s = start + (stop - start) * push_mm / distance, seconds * push_mm / (distance - push_mm)
        self._puck.go(self.t, push_s, release, lambda share: share**2)
        self._hands[team].go(self.t, push_s, release - (GRIP_MM * _forward(team), 0, 0), lambda share: share**2)
        self._puck.go(self.t + push_s, seconds, stop, _slowing)
        self.wait(push_s + 0.1).withdraw(team).wait(seconds - 0.1)
        self.rests.append(self.t)
        return self

    def rebound(self, xy, defender_xy, seconds=0.5):
        """Instead of coming to rest the puck hits the first defender, 60 % of the way through its time."""
        start_t = self._puck.keys[-2][0]
        hit_t = start_t + 0.6 * (self.t - start_t)
        self._puck.keys[-1] = (hit_t, self._puck.at(hit_t), lambda share: _slowing(0.6 * share) / _slowing(0.6))
        self._puck.go(hit_t, seconds, (*xy, 0), _slowing)
        self._defenders[0].go(hit_t, seconds + 0.2, (*defender_xy, 0), _slowing)
        self.t = self.rests[-1] = hit_t + seconds
        return self

    def play(self, team, xy, aim_s=0.9, **how):
        return self.reach(team).wait(aim_s).slide(team, xy, **how).wait(0.4)

    def film(self, fps=15, start_t=0.0, end_t=None, on=None, **how):
        return (on or stage()).film(self, (end_t or self.t) - start_t, fps, start_t=start_t, blur_steps=3, **how)


def _slowing(share):
    return 1 - (1 - share) ** 2


def _forward(team):
    return 1 if team == "red" else -1


def recorded(name):
    """A fixture's truth, and the set-up that its picture or clip is refereed with."""
    truth = json.loads((RECORDED / f"{name}.json").read_text())
    board = FIXTURES / "boards" / truth["board"]
    return truth, Setup(board if board.is_dir() else "puck-football", camera_height=truth["camera_height"])


@cache
def recorded_still(name):
    """The real pipeline's ruling on a fixture's picture, calibrated from that picture."""
    return rule_on_source(RECORDED / f"{name}.jpg", recorded(name)[1])
