"""The ink of dice that have words on their faces."""

import string

import cv2
import numpy as np
from numpy.random import Generator

from common.arrays import Image

FACE_PX = 96
FONTS = (cv2.FontFace("sans"), cv2.FontFace("italic"))


def any_words(rng: Generator) -> Image:
    """Made-up words in one style, for faces 0 to 6."""
    font, weight, width = FONTS[int(rng.random() < 0.25)], int(rng.integers(350, 900)), rng.uniform(0.62, 0.88)
    letters = list(string.ascii_uppercase if rng.random() < 0.5 else string.ascii_lowercase + "ABGHKRST!")
    faces = np.zeros((7, FACE_PX, FACE_PX), np.uint8)
    for face in faces:
        lines = ["".join(rng.choice(letters, rng.integers(2, 10))) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
        widths = np.array([cv2.getTextSize((0, 0), line, (0, 0), font, 20, weight)[2] / 20 for line in lines])
        size = int(FACE_PX * min(width / widths.max(), width / len(lines) / 1.1, rng.uniform(0.2, 0.45)))
        for row, line in enumerate(lines):
            origin = (FACE_PX - widths[row] * size) / 2, FACE_PX / 2 + 1.1 * size * (row + 0.85 - len(lines) / 2)
            cv2.putText(face, line, (int(origin[0]), int(origin[1])), (255,), font, size, weight)
    return faces.astype(np.float32) / 255
