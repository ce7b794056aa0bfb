"""Rendered tables to teach, and how far a taught board lies from the true one."""

import json
from contextlib import contextmanager

import numpy as np
import shapely

from calibration.boards.files import load_design
from tableref.editor.board_editor import BoardEditor
from tableref.editor.drafts import Placing
from tests.support.live import eventually, served
from tests.support.recordings import FIXTURES
from tests.support.streams import MjpegCamera
from vision.sources.pictures import read_picture

TEACHING = FIXTURES / "teaching"
TRUTH = json.loads((TEACHING / "truth.json").read_text("utf-8"))
SLIPS_PX = np.array([(2, -1.5), (-1, -2), (2, 2), (-2.5, 1)])
"""Nobody drags a corner exactly."""


def true_board(photo):
    return load_design(FIXTURES / "boards" / TRUTH["empty"][photo]["board"]).board


def rough_corners(photo):
    return (TRUTH["empty"][photo]["corners"] + SLIPS_PX).tolist()


def straightened(home, photo, size=None):
    """An editor in which that table's corners and size have just been confirmed."""
    board_editor, board = BoardEditor(home), true_board(photo)
    board_editor.take_photo(read_picture(TEACHING / f"{photo}.jpg"))
    board_editor.store.amend(board_editor.draft.model_copy(update={"game": board.game}))
    length, width = map(str, size or board.size)
    board_editor.place(Placing(corners=rough_corners(photo), length=length, width=width))
    board_editor.straighten()
    return board_editor


def area(zone):
    return shapely.Point(zone.circle[:2]).buffer(zone.circle[2], 64) if zone.circle else shapely.Polygon(zone.polygon)


def inside(zone):
    """Where a player would tap: a little off the middle, or on a ring's own band."""
    middle = area(zone).centroid
    return middle.x + 3, middle.y - (zone.circle[2] - 11 if zone.result == "ring" else 5)


def outline_miss_mm(zone, taught):
    """From the nearest taught zone that gives the same reading."""
    place = {"id", "circle", "polygon"}
    alike = [each for each in taught.zones if each.model_dump(exclude=place) == zone.model_dump(exclude=place)]
    return min(area(each).boundary.hausdorff_distance(area(zone).boundary) for each in alike)


def line_miss_mm(taught, true):
    """The worst of every line, pocket and dot."""
    marks = {"ends", "field", "pockets", "drivelines"}
    one, other = (dict(_leaves(board.model_dump(include=marks))) for board in (taught, true))
    assert one.keys() == other.keys()
    assert all(one[key] == value for key, value in other.items() if isinstance(value, str))
    return max(abs(one[key] - value) for key, value in other.items() if not isinstance(value, str))


def _leaves(value, path=()):
    if isinstance(value, dict | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, key))
    else:
        yield path, value


@contextmanager
def table_with_a_camera(home, empty_jpeg, **choices):
    """A live table, its address, and a function that changes what its camera shows."""
    with (
        MjpegCamera(empty_jpeg, rate_hz=1) as camera,
        served(home, camera=camera.url, **choices) as (live_table, client),
    ):

        def show(jpeg):
            before = live_table.feed.latest.grey
            camera.play([jpeg])
            eventually(lambda: not np.array_equal(live_table.feed.latest.grey, before))

        eventually(lambda: live_table.feed.latest)
        yield live_table, client.url, show
