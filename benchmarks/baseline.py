"""The plain recipe: a homography from the board's four corners, then Hough circles of the pieces' size."""

import cv2
import numpy as np

PX_PER_MM = 1.5
MARGIN_MM = 40
"""A hanger sticks out past the board."""
RADIUS_SLACK = 0.12
VOTES = 18


class Baseline:
    """It is given its best chance: exact corners, and the size of each kind of piece."""

    def __init__(self, table):
        board = table.board
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * board.size
        straight = (corners + MARGIN_MM) * PX_PER_MM
        self.homography = cv2.getPerspectiveTransform(np.float32(table.camera.project(corners)), np.float32(straight))
        self.size_px = [round((side + 2 * MARGIN_MM) * PX_PER_MM) for side in board.size]
        pieces = (getattr(board, kind, None) for kind in ("puck", "defender", "striker"))
        self.radii_px = {piece.diameter / 2 * PX_PER_MM for piece in pieces if piece}

    def centres_mm(self, image):
        grey = cv2.warpPerspective(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), self.homography, self.size_px)
        grey, found = cv2.GaussianBlur(grey, (5, 5), 0), []
        for radius in self.radii_px:
            least, most = round(radius * (1 - RADIUS_SLACK)), round(radius * (1 + RADIUS_SLACK))
            circles = cv2.HoughCircles(grey, cv2.HOUGH_GRADIENT, 1, 1.6 * radius, None, 80, VOTES, least, most)
            found += [] if circles is None else circles.reshape(-1, 3)[:, :2].tolist()
        return np.reshape(found, (-1, 2)) / PX_PER_MM - MARGIN_MM
