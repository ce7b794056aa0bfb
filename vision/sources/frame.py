"""One picture of the table, converted only as far as it is needed."""

from functools import cache, cached_property

import cv2
import numpy as np

from common.arrays import Floats, Image
from common.errors import InputError

MAX_PIXELS = 70_000_000
"""The largest picture or video frame: above a 64-megapixel phone's."""
USUAL_HZ = 30
MIN_RATE_HZ = 12
"""Below this, a slide or a throw can begin and end between frames."""
SMALL_WIDTH_PX = 320
"""About 5 mm a pixel on a full table: enough to see a puck move, and cheap enough for every frame."""


class SourceError(InputError):
    """A picture, video or camera cannot be read."""


def check_size(name: object, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise SourceError(f"{name}: {width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels")


@cache
def yuv_matrix(full_range: bool = True, high_definition: bool = False) -> Floats:
    """The affine map from YUV to BGR: that of ITU-R BT.709 for high definition, and else of BT.601."""
    red, blue = (0.2126, 0.0722) if high_definition else (0.299, 0.114)
    luma = np.array([blue, 1 - red - blue, red])
    from_bgr = np.array([luma, ((1, 0, 0) - luma) / (2 - 2 * blue), ((0, 0, 1) - luma) / (2 - 2 * red)])
    to_bgr = np.linalg.inv(from_bgr) * ((1, 1, 1) if full_range else (255 / 219, 255 / 224, 255 / 224))
    return np.column_stack([to_bgr, -to_bgr @ (0 if full_range else 16, 128, 128)])


class Frame:
    """An upright picture with its place in the source. Treat its arrays as read-only."""

    def __init__(self, image: Image, t: float = 0.0, index: int = 0) -> None:
        self._image = image
        self.t = t
        self.index = index

    @property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]

    @cached_property
    def bgr(self) -> Image:
        """Full colour. From a video this costs more than decoding the frame did."""
        return self._image

    @cached_property
    def grey(self) -> Image:
        """Brightness. From a video this is the luma plane itself, which may span only 16 to 235."""
        return cv2.cvtColor(self.bgr, cv2.COLOR_BGR2GRAY)

    @property
    def shrink(self) -> int:
        """How many pixels lie along one pixel of `small`."""
        return max(1, round(max(self.size) / SMALL_WIDTH_PX))

    @cached_property
    def small(self) -> Image:
        """`grey` at about 320 pixels across."""
        return _shrunk(self.grey, self.shrink)

    @cached_property
    def thumbnail(self) -> Image:
        """`grey` at the size of `small`, sampled and not averaged: noisier, but nearly free."""
        step, (width, height) = self.shrink, self.size
        return self.grey[: max(1, height - step + 1) : step, : max(1, width - step + 1) : step].copy()

    @property
    def yuv_to_bgr(self) -> Floats:
        """What `cv2.transform` needs to turn `planes` into `bgr`."""
        return yuv_matrix()

    @property
    def black(self) -> tuple[int, int, int]:
        """In `planes`."""
        return 16 if self.yuv_to_bgr[0, 0] > 1.1 else 0, 128, 128

    @cached_property
    def planes(self) -> tuple[Image, Image, Image]:
        """`grey`, then U and V at the source's own lower resolution, with 128 for no colour. Free from most video."""
        _, red, blue = cv2.split(cv2.cvtColor(_shrunk(self.bgr, 2), cv2.COLOR_BGR2YCrCb))
        return self.grey, blue, red

    @cached_property
    def small_bgr(self) -> Image:
        """Rough colour at the size of `small`, without paying for `bgr`."""
        size = self.small.shape[::-1]
        blue, red = (_shrunk(plane, max(1, plane.shape[1] // size[0])) for plane in self.planes[1:])
        return cv2.cvtColor(cv2.merge([self.small, cv2.resize(red, size), cv2.resize(blue, size)]), cv2.COLOR_YCrCb2BGR)


def _shrunk(picture: Image, step: int) -> Image:
    """The mean of each square of `step` pixels."""
    height, width = picture.shape[0] // step, picture.shape[1] // step
    picture = picture[: height * step, : width * step]
    while step % 2 == 0:  # OpenCV halves several times faster than it averages over any other step.
        step //= 2
        picture = cv2.resize(picture, (width * step, height * step), interpolation=cv2.INTER_AREA)
    if step > 1:
        picture = cv2.blur(picture, (step, step))[step // 2 :: step, step // 2 :: step]
    return picture.copy()
