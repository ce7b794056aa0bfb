"""The streak of a hard flick, which is too long and faint to be found as a disc of the striker's colour.

Until a puck has moved, the striker is all that slides. So its streak is known by its width alone.
"""

import math

import cv2
import numpy as np

from vision.puckpool.shots.smears import SmearDetection
from vision.scene.foreground import SMEAR_BLUR, Foreground
from vision.scene.masks import dilated
from vision.scene.top_view import BORDER_PX, INSIDE, PIXEL_MM, to_mm

WIDTH_SHARES = (0.6, 1.6)
"""Of the striker's diameter. A faint streak loses its edges, and a bold one gains its shadow."""
LEAST_FILL = 0.6
"""The share of its bounding box that a straight streak fills. One that bends at the frame has no true centre."""


def streak(foreground: Foreground, before: Foreground, radius: float) -> SmearDetection | None:
    """The largest patch that has just come onto the surface, clear of hands and as wide as the striker."""
    free = cv2.subtract(foreground.faintly_new, cv2.max(foreground.halo, dilated(before.new, SMEAR_BLUR[0])))[INSIDE]
    outlines = cv2.findContours(free, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True):
        moments, sides = cv2.moments(outline), cv2.minAreaRect(outline)[1]
        if moments["m00"] * PIXEL_MM**2 < math.pi * radius**2:
            return None
        width = min(sides) * PIXEL_MM / (2 * radius)
        if WIDTH_SHARES[0] < width < WIDTH_SHARES[1] and moments["m00"] > LEAST_FILL * math.prod(sides):
            centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + BORDER_PX
            return SmearDetection(foreground.t, "striker", complex(*to_mm(centre)))
    return None
