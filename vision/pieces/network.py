"""Running the project's small networks."""

from pathlib import Path

import cv2
import numpy as np

from common.arrays import Image


class Network:
    """An ONNX model in `cv2.dnn`. Not to be shared between threads."""

    def __init__(self, path: Path) -> None:
        # From bytes, because OpenCV cannot open a path with accents on Windows.
        self._net = cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8))

    def __call__(self, batch: Image) -> Image:
        """The batch is of floats: by picture, channel, row and column."""
        self._net.setInput(np.ascontiguousarray(batch))
        return self._net.forward()


def sigmoid(log_odds: Image) -> Image:
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30))))
