"""Tables of many designs, fonts and woods, drawn from a seed and photographed by the test renderer."""

from dataclasses import dataclass, replace
from itertools import pairwise, product

import cv2
import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont
from shapely import affinity

from calibration.boards.files import read_board
from tableref.editor.library import usual_board
from tableref.games.editor import changed
from tests.support.render import Solid, Stage, bar, circle, disc, mark, overhead_camera, placed

SCALE = 3
"""Pixels a millimetre."""
WOODS = [(228, 200, 150), (205, 160, 105), (150, 100, 60), (95, 62, 40), (235, 220, 190), (175, 110, 70)]
GREENS = [(60, 140, 60), (30, 95, 50), (110, 165, 70)]
ENDS = [((175, 35, 40), (35, 65, 160)), ((120, 25, 35), (20, 35, 80)), ((215, 95, 40), (60, 130, 190))]
FILLS = [(245, 240, 225), (25, 25, 30), (240, 205, 60), (90, 90, 100), (250, 150, 60)]
WHITE, BLACK = (245, 245, 240), (22, 20, 20)
SHAPES = ("circle", "box", "hexagon", "rounded", "oval", "octagon")
GAINS = {"run": (1, 2, 3, 4, 5, 6, 7, 9, 12), "pass": (4, 5, 8, 10, 12, 15, 18, 20, 25)}
OTHERS = {
    "run": [
        ({"result": "fumble"}, ("FUMBLE", "FUM")),
        ({"result": "penalty", "yards": -10}, ("HOLDING\n-10", "HOLD\n-10")),
    ],
    "pass": [
        ({"result": "interception"}, ("INT", "PICK")),
        ({"result": "penalty", "yards": -15, "loss_of_down": True}, ("FOUL\n-15", "PERSONAL\nFOUL\n-15")),
    ],
}


@dataclass(frozen=True)
class DrawnTable:
    board: object
    picture: np.ndarray
    stage: Stage
    """Its millimetres begin `margin_mm` outside the surface."""
    margin_mm: float
    seed: int

    @property
    def corners_px(self):
        return self.stage.camera.project(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self.board.size + self.margin_mm)

    @property
    def pieces(self):
        """A few, lying apart."""
        board, (long, wide) = self.board, self.board.size
        if hasattr(board, "base"):
            return [Solid(placed(board.base.outline, (x, 150), x), 0, 4.5, (30, 30, 210)) for x in (300, 420, 560)]
        xy, puck = (0.3 * long, 0.25 * wide), board.puck
        hairs = [mark(bar(xy, puck.crosshair, 1.2, angle), puck.height, BLACK) for angle in (20, 110)]
        window = mark(circle(xy, puck.window), puck.height, WHITE)
        defender = disc((0.66 * long, 0.8 * wide), board.defender.diameter, board.defender.height, (30, 30, 200))
        return [disc(xy, puck.diameter, puck.height, (170, 170, 170), marks=[window, *hairs]), defender]

    def photo(self, solids=()):
        """Under a lamp to one side, and compressed."""
        moved = [_moved(solid, self.margin_mm) for solid in solids]
        image, rng = self.stage.render(moved, noise=2.5), np.random.default_rng(self.seed)
        light = cv2.resize(rng.uniform(0.65, 1.05, (2, 3)), image.shape[1::-1], interpolation=cv2.INTER_CUBIC)
        lit = (image * light[..., None] * rng.uniform(0.88, 1.0, 3)).clip(0, 255).astype(np.uint8)
        return cv2.imdecode(cv2.imencode(".jpg", lit, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_COLOR)


def _moved(solid, by):
    return replace(solid, outline=solid.outline + by, marks=tuple(_moved(mark, by) for mark in solid.marks))


class Painter:
    def __init__(self, rng, size_mm, font):
        self.rng, self.font = rng, font
        self.image = Image.fromarray(wood(rng, size_mm))
        self.pen = ImageDraw.Draw(self.image)

    def fill(self, area, colour):
        self.pen.polygon([tuple(xy) for xy in shapely.get_coordinates(area.exterior) * SCALE - 0.5], colour)

    def write(self, text, at, box_mm, colour, quarter_turns=0):
        font = ImageFont.truetype(self.font, 80) if self.font else ImageFont.load_default(80)
        ink = Image.new("L", (900, 400))
        ImageDraw.Draw(ink).multiline_text((450, 200), text, 255, font, "mm", align="center", stroke_width=1)
        ink = ink.crop(ink.getbbox())
        shrink = SCALE * min(box_mm[0] / ink.width, box_mm[1] / ink.height)
        ink = ink.resize([round(side * shrink) for side in ink.size], Image.LANCZOS).rotate(
            90 * quarter_turns, expand=1
        )
        self.image.paste(colour, [round(at[axis] * SCALE - ink.size[axis] / 2) for axis in (0, 1)], ink)


def pick(rng, items):
    return items[rng.integers(len(items))]


def wood(rng, size_mm):
    size_px = [round(side * SCALE) for side in size_mm]
    grain = sum(
        cv2.resize(rng.normal(0, depth, cells).astype(np.float32), size_px, interpolation=cv2.INTER_CUBIC)
        for depth, cells in ((0.035, (25, 4)), (0.03, (160, 12)))
    )
    return cv2.convertScaleAbs(cv2.merge([(1 + grain) * level for level in pick(rng, WOODS)]))


def _target(shape, x, y, radius):
    disc = shapely.Point(x, y).buffer(radius, 32)
    box = shapely.box(x - radius, y - radius, x + radius, y + radius)
    turns = np.radians(np.arange(6) * 60 if shape == "hexagon" else np.arange(8) * 45 + 22.5)
    regular = shapely.Polygon(np.column_stack([np.cos(turns), np.sin(turns)]) * radius + (x, y))
    shapes = {"circle": disc, "box": box, "rounded": box.buffer(-9).buffer(9), "oval": affinity.scale(disc, 0.82, 1)}
    return shapes.get(shape, regular)


def puck_football_table(seed, font=None, size_px=(1920, 1080)):
    rng = np.random.default_rng(seed)
    long, wide = int(rng.integers(1150, 1500)), int(rng.integers(400, 480))
    depth, kick = round(long * rng.uniform(0.22, 0.27)), round(wide * rng.uniform(0.28, 0.33))
    paint, goal = Painter(rng, (long, wide), font), long - depth
    bare, turned, colours = rng.random() < 0.3, rng.random() < 0.6, pick(rng, ENDS)
    line = BLACK if bare and np.mean(paint.image) > 130 else WHITE
    if not bare or rng.random() < 0.5:
        paint.fill(shapely.box(depth, 0, goal, wide), pick(rng, GREENS))
    for x in np.linspace(depth, goal, 11)[1:-1]:
        paint.fill(shapely.box(x - 1, 0, x + 1, wide), line)
    paint.write("HOME", (long / 2, wide / 2), (110, 50), colours[0])
    cuts = [0, (wide - kick) / 2, (wide + kick) / 2, wide]
    lanes = dict(zip(("run", "kick", "pass")[:: pick(rng, (1, -1))], pairwise(cuts), strict=True))
    plan = list(_planned_targets(rng, lanes, goal + 35, long - 8))
    rim_mm, turn, lane_lines = pick(rng, (0, 1.5, 2.5)), pick(rng, (3, 3, 0)), rng.random() < 0.75
    ring = (long - depth * rng.uniform(0.35, 0.5), wide / 2, kick / 2 - 6)
    ends, zones = [], []
    for name, colour, matrix in (
        ("blue", colours[1], (1, 0, 0, 1, 0, 0)),
        ("red", colours[0], (-1, 0, 0, -1, long, wide) if turned else (-1, 0, 0, 1, long, 0)),
    ):

        def here(area, matrix=matrix):
            return affinity.affine_transform(area, matrix)

        def middle(area):
            return here(area).centroid.coords[0]

        facing = turn + 2 * (name == "red" and (turned or turn == 3))
        if not bare:
            paint.fill(here(shapely.box(goal, 0, long, wide)), colour)
        paint.fill(here(shapely.box(goal, 0, goal + 3, wide)), colour if bare else line)
        for y in cuts[1:3] * lane_lines:
            paint.fill(here(shapely.box(goal, y - 1, long, y + 1)), line)
        for lane, (low, high) in lanes.items() if lane_lines else ():
            paint.write(lane.upper(), middle(shapely.Point(goal + 18, (low + high) / 2)), (60, 14), line, facing | 1)
        for lane, area, keys, text, fill in plan:
            paint.fill(here(area), line if rim_mm else fill)
            paint.fill(here(area).buffer(-rim_mm, join_style="mitre"), fill)
            room = np.sqrt(area.area) * np.array((0.78, 0.4 + 0.16 * text.count("\n")))
            paint.write(
                text, middle(area), room * (1, 0.9)[text[0] == "+"], BLACK if sum(fill) > 380 else WHITE, facing
            )
            zones.append({"end": name, "lane": lane, **keys, "polygon": here(area).exterior.coords[:-1]})
        for share, punt, fill in zip((1, 0.66, 0.33), (40, 50, 60), (FILLS[2], FILLS[3], FILLS[0]), strict=True):
            area = shapely.Point(ring[:2]).buffer(ring[2] * share, 32)
            paint.fill(here(area), line if rim_mm else fill)
            paint.fill(here(area).buffer(-rim_mm), fill)
            label = shapely.Point(ring[0] - ring[2] * (share - 0.165) * (punt < 60), ring[1])
            paint.write(str(punt), middle(label), (16, 10), BLACK, facing | 1)
            keys = {"result": "ring", "punt": punt, "field_goal": punt - 5, "circle": (*middle(area), ring[2] * share)}
            zones.append({"end": name, "lane": "kick", **keys})
        edge, line_x, release = (middle(shapely.Point(x, 0))[0] for x in (long, goal, goal - (goal - depth) / 10))
        spans = {lane: here(shapely.box(0, low, 1, high)).bounds[1::2] for lane, (low, high) in lanes.items()}
        ends.append({"name": name, "edge": edge, "goal": line_x, "release": release, "lanes": spans})
    keys = usual_board("puck-football").model_dump() | {"size": (long, wide), "ends": ends}
    board = read_board(keys | {"zones": [zone | {"id": str(index)} for index, zone in enumerate(zones)]}, "drawn")
    return _staged(rng, board, paint, 45, size_px, seed)


def _planned_targets(rng, lanes, front, back):
    shape, rows = pick(rng, SHAPES), int(rng.integers(3, 5))
    for lane in ("run", "pass"):
        low, high = lanes[lane]
        pitch = (back - front) / rows, (high - low - 8) / 2
        worths = [(keys, pick(rng, texts)) for keys, texts in OTHERS[lane]]
        worths += [({"result": "gain", "yards": yards}, f"+{yards}") for yards in rng.permutation(GAINS[lane]).tolist()]
        for index, (row, column) in zip(rng.permutation(2 * rows), product(range(rows), range(2)), strict=True):
            x, y = front + (row + 0.5) * pitch[0], low + 4 + (column + 0.5) * pitch[1]
            yield lane, _target(shape, x, y, min(pitch) / 2 - rng.uniform(2.5, 5)), *worths[index], pick(rng, FILLS)


def mini_football_table(seed, font=None, size_px=(1920, 1080)):
    rng = np.random.default_rng(seed)
    yard, wide, rim = rng.uniform(6.5, 9.5), int(rng.integers(420, 600)), int(rng.integers(16, 30))
    long = round(120 * yard + 2 * rim)
    paint, green, xs = Painter(rng, (long, wide), font), pick(rng, GREENS), np.linspace(rim, long - rim, 25)
    paint.fill(shapely.box(0, 0, long, wide), green)
    paint.fill(shapely.box(rim, rim, long - rim, wide - rim).buffer(rng.uniform(3, 9), join_style="mitre"), WHITE)
    paint.fill(shapely.box(rim, rim, long - rim, wide - rim), green)
    for colour, (left, right), word in zip(pick(rng, ENDS), (xs[:3:2], xs[-3::2]), ("HOME", "AWAY"), strict=True):
        paint.fill(shapely.box(left, rim, right, wide - rim), colour)
        paint.write(word, ((left + right) / 2, wide / 2), (250, 40), WHITE, 1)
    for index, x in enumerate(xs[2:-2]):
        paint.fill(shapely.box(x - 1, rim, x + 1, wide - rim), WHITE)
        if index % 2 == 0 and 0 < index < 20:
            paint.write(f"{5 - abs(10 - index) // 2} 0", (x, wide * 0.82), (40, 20), WHITE)
    field = {"goal_lines": xs[[2, -3]].tolist(), "end_lines": (rim, long - rim), "sidelines": (rim, wide - rim)}
    board = changed(usual_board("mini-football"), {"size": (long, wide), "field": field})
    return _staged(rng, board, paint, 0, size_px, seed)


def _staged(rng, board, paint, trough_mm, size_px, seed):
    """In a wooden trough, or with none, in a frame."""
    margin = trough_mm or 18
    surface, outer = np.asarray(paint.image)[..., ::-1], tuple(np.add(board.size, 2 * margin).tolist())
    plan, at = wood(rng, outer)[..., ::-1].copy(), margin * SCALE
    height, width = surface.shape[:2]
    plan[at - 4 : at + height + 14, at - 4 : at + width + 9] //= 2
    plan[at : at + height, at : at + width] = surface
    view = {"tilt_deg": rng.uniform(-12, 12), "turn_deg": rng.uniform(-5, 5), "k1": rng.uniform(-0.15, 0.02)}
    camera = overhead_camera(outer, size_px, rng.uniform(0.7, 1.1) * outer[0], fill=rng.uniform(0.82, 0.95), **view)
    stage = Stage(plan, outer, camera, frame_mm=22, frame_colour=pick(rng, WOODS)[::-1])
    return DrawnTable(board, surface, stage, margin, seed)
