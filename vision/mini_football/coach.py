"""What the camera cannot see, as the coaches tell it: by taps, by flags or in a plays file."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.boards.models import MiniFootballBoard
from calibration.camera.model import Camera
from common.shapes import Point
from vision.mini_football.gridiron import Man
from vision.mini_football.observations import PlayKind, PlayResult
from vision.mini_football.outlines import BaseShape, normals

TAP_REACH_MM = 5.0
"""How far from a base or a body a tap may fall."""
TIME_SLACK_S = 3.0
"""A time read off a video player is only roughly the snap's."""


@dataclass(frozen=True, kw_only=True)
class PlayPlan:
    """What is said of one play. Points are pixels."""

    kind: PlayKind | None = None
    carrier_px: Point | None = None
    """Who has the ball at the snap."""
    catcher_px: Point | None = None
    """Who takes it while the board is stopped."""
    ball_px: Point | None = None
    """Where an onside kick lies."""
    stoppage: int = 1
    """After which burst the ball is thrown."""
    result: PlayResult | None = None
    offence: str | None = None
    line: float | None = None
    at_s: float | None = None


@dataclass(frozen=True)
class CoachInput:
    """A plan, with its pixels turned into figures and places."""

    plan: PlayPlan
    carrier: int | None = None
    catcher: int | None = None
    ball_mm: Point | None = None


class Playbook:
    """Plans in the order of their plays. One with a time waits for it, and is dropped if no play comes then."""

    def __init__(self, plans: Sequence[PlayPlan]) -> None:
        self._plans = deque(plans)

    @property
    def names_everyone(self) -> bool:
        """Whether the next play's carrier is given, so that nobody need watch the hands for him."""
        return bool(self._plans and self._plans[0].carrier_px and self._plans[0].at_s is None)

    def take(self, t: float) -> PlayPlan | None:
        due = [i for i, plan in enumerate(self._plans) if plan.at_s is not None and plan.at_s <= t + TIME_SLACK_S]
        if due:
            nearest = min(due, key=lambda i: abs((self._plans[i].at_s or 0) - t))
            for _ in range(nearest):
                self._plans.popleft()
            plan = self._plans.popleft()
            return plan if (plan.at_s or 0) >= t - TIME_SLACK_S else self.take(t)
        return self._plans.popleft() if self._plans and self._plans[0].at_s is None else None


def man_at(
    px: Point, men: Sequence[Man], camera: Camera, board: MiniFootballBoard, anywhere: bool = False
) -> Man | None:
    """The figure whose base, or else whose body, is at a pixel. `anywhere` takes the nearest, however far."""
    shape = BaseShape.of(board.base.outline)
    ray = camera.unproject(np.tile(px, (6, 1)), np.linspace(board.base.height, board.figure.height, 6))

    def miss_mm(man: Man) -> float:
        outline = shape.at(man.pose)
        off_base = float(((ray[0] - outline) * normals(outline)).sum(1).max())
        return min(off_base, min(math.dist(point, man.xy) for point in ray[1:]))

    nearest = min(men, key=miss_mm, default=None)
    return nearest if nearest and (anywhere or miss_mm(nearest) <= TAP_REACH_MM) else None
