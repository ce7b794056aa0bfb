"""The camera and its calibration, as the players have set them up."""

from typing import Any

from calibration.table import Table
from common.arrays import Image
from common.errors import InputError
from common.shapes import Point
from tableref.live.choices import Choices
from tableref.live.feeds import CameraFeed, Feed, VideoFeed
from tableref.live.phone import PhoneFeed
from tableref.live.preview import full_picture
from tableref.setup.catalogue import landmarks
from tableref.setup.tables import Setup
from vision.sources.cameras import PHONE
from vision.sources.frame import Frame
from vision.sources.opening import open_video


def found_by_pockets(board: str | None) -> bool:
    return landmarks(board) == "pockets"


def open_feed(choices: Choices) -> Feed:
    if choices.video:
        return VideoFeed(open_video(choices.video))
    if choices.camera == PHONE:
        return PhoneFeed()
    return CameraFeed(choices.camera) if choices.camera else Feed()


def snapshot(feed: Feed) -> Image:
    feed.await_picture()
    if feed.latest is None:
        raise InputError(feed.problem or "there is no picture from a camera yet")
    return full_picture(feed.latest)


def fit(choices: Choices, feed: Feed, points: tuple[Point, ...] | None = None) -> Table[Any] | None:
    """Find the board in the present picture, starting from four points on it if they are given."""
    if choices.board is None:
        raise InputError("choose a board first")
    corners, pockets = (None, points) if found_by_pockets(choices.board) else (points, None)
    setup = Setup(choices.board, None, choices.camera_height, corners, pockets)
    return setup.table_in([Frame(snapshot(feed))], "the camera")
