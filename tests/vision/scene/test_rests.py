import cv2
import numpy as np
import pytest

from vision.scene.rests import last_rests, nearest_first, same_rest
from vision.sources.frame import Frame


def scene(t, tremble_px=0.0):
    """Stripes, and a piece that moves during the second second and again from 3 s on."""
    image = np.full((180, 320, 3), 60, np.uint8)
    image[:, ::20] = 220
    cv2.circle(image, (round(40 + 100 * np.clip(t - 1, 0, 1) + 100 * max(t - 3, 0)), 90), 12, (255, 255, 255), -1)
    shift = np.float32([[1, 0, tremble_px * np.sin(40 * t)], [0, 1, 0]])
    return Frame(cv2.warpAffine(image, shift, (320, 180), borderMode=cv2.BORDER_REFLECT), t, round(30 * t))


@pytest.mark.parametrize("tremble_px", [0, 0.4], ids=["mounted", "held in a hand"])
def test_rests_come_latest_first(tremble_px):
    rests = last_rests(scene(index / 30, tremble_px) for index in range(110))
    assert rests[:2] == pytest.approx([2.5, 0.5], abs=0.1)


def test_only_frames_of_the_same_rest_are_pooled():
    frames = nearest_first((scene(index / 30) for index in range(26, 35)), 29)
    assert [frame.index for frame in same_rest(frames, [(40, 90)])] == [29, 28, 30, 27, 26]


def test_motion_far_from_the_pieces_does_not_spoil_a_rest():
    frames = [scene(index / 30) for index in range(29, 35)]
    assert same_rest(frames, [(280, 90)]) == frames
