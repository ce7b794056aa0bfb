from functools import cache

import cv2
import numpy as np
import pytest

from calibration.table import Table
from tests.calibration.scenes import design_of, stage_of
from tests.support.render import arm, disc
from vision.scene.motion import Stillness
from vision.sources.frame import Frame
from vision.stabilise.handheld import Stabiliser, laid_onto
from vision.stabilise.registration import gap_px

SIZE, FPS = (960, 540), 10


@cache
def stage():
    return stage_of("puck-football", size_px=SIZE)


def steadied(frames, table=None):
    frames = list(frames)
    return map(Stabiliser(frames[0], table), frames)


def view(x, y, degrees=0.0, zoom=1.0):
    matrix = np.vstack([cv2.getRotationMatrix2D((480, 270), degrees, zoom), (0, 0, 1)])
    matrix[:2, 2] += x, y
    return matrix


def shake(t):
    return view(9 * np.sin(5 * t), 6 * np.sin(8 * t), np.sin(3 * t), 1 + 0.01 * np.sin(2 * t))


def filmed(seconds, moved=lambda t: np.eye(3), solids=lambda t: (), light=lambda t: 1.0):
    for index in range(round(seconds * FPS)):
        t = index / FPS
        image = stage().render(solids(t), light(t), seed=index)
        yield Frame(cv2.warpPerspective(image, moved(t), SIZE, borderMode=cv2.BORDER_REFLECT), t, index)


def sweeping_arm(t):
    return arm((200 + 250 * t, 100), np.array((600, 900)))


@pytest.mark.parametrize(
    "scene",
    [
        {"solids": sweeping_arm, "light": lambda t: 1.0 if t < 0.15 or t > 2 else 0.3},
        {"moved": lambda t: shake(np.clip(t - 1, 0, 0.8))},
    ],
    ids=["an arm and a lamp", "one knock"],
)
def test_a_mounted_cameras_frames_pass_untouched(scene):
    frames = list(filmed(4, **scene))
    assert all(after is before for before, after in zip(frames, steadied(frames), strict=True))


def test_a_hand_held_video_is_held_to_a_fraction_of_a_pixel_under_an_arm():
    table = Table(design_of("puck-football"), stage().camera)
    laid = list(steadied(filmed(2, shake, sweeping_arm), table))
    assert max(gap_px(frame.homography, shake(frame.t), SIZE) for frame in laid[1:]) < 0.15


def test_a_resting_puck_in_a_hand_held_video_is_still_and_where_it_was():
    puck = [disc((1000, 300), 44, 10, (240, 240, 240))]
    stillness = Stillness()
    *_, (still_s, last) = ((stillness.update(it), it) for it in steadied(filmed(1.5, shake, lambda t: puck)))
    assert still_s > 1.2
    assert cv2.absdiff(last.bgr, stage().render(puck))[140:400, 100:860].mean() < 6


def test_a_camera_that_is_picked_up_mid_game_is_noticed():
    *_, last = steadied(filmed(4.5, lambda t: shake(max(t - 1, 0))))
    assert gap_px(last.homography, shake(last.t - 1), SIZE) < 0.15


def test_the_table_is_found_again_after_the_lens_was_covered():
    def moved(t):
        return shake(t) if t < 0.8 else view(110, -40, 12)

    *_, last = steadied(filmed(2, moved, light=lambda t: 0.0 if 0.5 < t < 1 else 1.0))
    assert gap_px(last.homography, moved(2), SIZE) < 0.15


def test_any_one_frame_can_be_laid_onto_the_first():
    first, far = Frame(stage().render()), view(-90, 50, -20, 0.85)
    laid = laid_onto(first, Frame(cv2.warpPerspective(stage().render(seed=1), far, SIZE), 61.0, 1830))
    assert gap_px(laid.homography, far, SIZE) < 0.15
    assert (laid.t, laid.index) == (61.0, 1830)
    assert laid_onto(first, Frame(np.zeros_like(first.bgr))) is None
