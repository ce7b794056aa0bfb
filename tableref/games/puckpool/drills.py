"""Drills on a PuckPool or carrom board: pots from set positions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import cos, dist, radians

from calibration.boards.models import Board, PuckPoolBoard
from common.shapes import Circle, Ink, Outline, Point
from tableref.games.club_play import Attempt, Drill
from vision.observation import SIDES, Observation
from vision.puckpool.observations import Shot

POSITIONS = {
    "Short pot": (0.22, 0.22),
    "Long pot": (0.42, 0.42),
    "Pot along the side": (0.12, 0.42),
    "Cut from the far side": (0.45, 0.16),
}
"""The puck's spot for the far left pocket, in fractions of the board from that corner. Each has a mirror image."""
ON_THE_SPOT_MM = 40
"""A puck is put down by eye. Its error is measured from where it really lay."""
SHORTEST_RUN_MM = 25
"""A shorter run shows no direction."""
BOUNCE_DEGREES = 12


@dataclass(frozen=True)
class Pot:
    spot: Point
    pocket: Point
    board: PuckPoolBoard

    def measure(self, shot: Observation) -> Attempt | None:
        """The error is how far to the side of the pocket's centre the puck's first straight run points."""
        if not isinstance(shot, Shot):
            return None
        scale = shot.board_size[0] / self.board.size[0]
        spot, pocket = ((x * scale, y * scale) for x, y in (self.spot, self.pocket))
        pucks = (disc for disc in shot.before if disc.kind != "striker")
        puck = min(pucks, key=lambda disc: dist((disc.x, disc.y), spot), default=None)
        if puck is None or dist(start := (puck.x, puck.y), spot) > ON_THE_SPOT_MM:
            return Attempt(hit=False, close=True, note="No puck was seen on the spot")
        reach = 2 * self.board.pockets.diameter
        sunk = [gone for gone in shot.exits if gone.kind == puck.kind and gone.pocket and dist(gone.at, pocket) < reach]
        hit, close = bool(sunk), any(not gone.sure for gone in sunk)
        paths = (path.points for path in shot.paths if path.kind == puck.kind and path.points)
        end = _end_of_first_run(start, min(paths, key=lambda points: dist(points[0], start), default=()))
        if end is None:
            return Attempt(hit, close=close, note="Its line was not seen" if hit else "The puck hardly moved")
        (run_x, run_y), (aim_x, aim_y) = _from(start, end), _from(start, pocket)
        if run_x * aim_x + run_y * aim_y <= 0:
            return Attempt(hit, close=close, note="The puck went away from the pocket")
        run = dist(start, end)
        right = (aim_x * run_y - aim_y * run_x) / run
        sigma = 2**0.5 * puck.sigma * dist(start, pocket) / run
        return Attempt(hit, None, right, sigma, close, at=(end[0] / scale, end[1] / scale))


def drills(board: Board) -> list[Drill]:
    assert isinstance(board, PuckPoolBoard)
    return [_drill(board, side, title, hand) for side in SIDES for title in POSITIONS for hand in ("left", "right")]


def turned(at: Point, board: Board, quarter_turns: int) -> Point:
    """About the board's centre. One quarter turn takes the south side to the west."""
    x, y = at[0] / board.size[0], at[1] / board.size[1]
    for _ in range(quarter_turns % 4):
        x, y = 1 - y, x
    return x * board.size[0], y * board.size[1]


def _drill(board: PuckPoolBoard, side: str, title: str, hand: str) -> Drill:
    (x, y), (width, height) = POSITIONS[title], board.size
    spot, corner = (
        turned(((across if hand == "left" else 1 - across) * width, down * height), board, SIDES.index(side))
        for across, down in ((x, y), (0, 0))
    )
    pocket = min(board.pockets.centres, key=lambda centre: dist(centre, corner))
    target = (
        Circle(spot, board.puck.diameter / 2, Ink.FOCUS),
        Outline((spot, pocket), Ink.PATH),
        Circle(pocket, board.pockets.diameter / 2, Ink.LINE),
    )
    return Drill(
        key=f"{title}-{hand}".lower().replace(" ", "-"),
        title=f"{title}, {hand}",
        place=f"From the {side}",
        instructions="Put one puck on the green spot, and pot it in the marked pocket from your drivelines.",
        target=target,
        measure=Pot(spot, pocket, board).measure,
    )


def _end_of_first_run(start: Point, path: Sequence[Point]) -> Point | None:
    moved = [at for at in path if dist(at, start) >= SHORTEST_RUN_MM]
    for here, after in pairwise(moved):
        (run_x, run_y), (step_x, step_y) = _from(start, here), _from(here, after)
        if run_x * step_x + run_y * step_y < cos(radians(BOUNCE_DEGREES)) * dist(start, here) * dist(here, after):
            return here
    return moved[-1] if moved else None


def _from(start: Point, end: Point) -> Point:
    return end[0] - start[0], end[1] - start[1]
