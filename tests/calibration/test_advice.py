import cv2
import pytest

from calibration.advice import accuracy, picture_advice
from calibration.table import Table
from tests.calibration.scenes import design_of, recorded, stage_of


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda image: image // 4, "too dark"),
        (lambda image: image // 30, "black"),
        (lambda image: cv2.circle(image.copy(), (960, 540), 130, (255, 255, 255), -1), "glare"),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 3.5), "out of focus"),
    ],
)
def test_each_fault_of_the_picture_is_named_alone(spoil, words):
    image, design, _, camera = recorded("wide-lens-arm-checked-cloth")
    assert picture_advice(image, Table(design, camera)) == ()
    (advice,) = picture_advice(spoil(image), Table(design, camera))
    assert words in advice


@pytest.mark.parametrize(
    ("camera", "words"), [({"fill": 1.3}, "out of view"), ({"fill": 0.4}, "small"), ({"tilt_deg": 45}, "tilted")]
)
def test_each_fault_of_the_mounting_is_named(camera, words):
    stage = stage_of("puckpool", **camera)
    assert words in " ".join(picture_advice(stage.render(), Table(design_of("puckpool"), stage.camera)))


def test_more_pixels_promise_more_accuracy():
    cameras = (stage_of("puckpool", size_px=size).camera for size in ((640, 360), (1920, 1080)))
    coarse, fine = (accuracy(Table(design_of("puckpool"), camera)) for camera in cameras)
    assert coarse.typical_mm > 2.5 * fine.typical_mm
