"""Which parts of a frame to read, given the patches that have come to rest."""

from vision.pocket_afl.crops import Box
from vision.scene.edge_changes import Patch

MARGIN_SIDES = 0.7
"""A die that is the shade of the table may show only its pips as a change."""


def boxes_around(patches: list[Patch], side_px: float, shrink: int) -> list[Box]:
    """Boxes that would overlap become one, so that no die is read twice."""
    boxes: list[Box] = []
    for patch in patches:
        margin = round(MARGIN_SIDES * side_px)
        left, top = patch.left * shrink, patch.top * shrink
        right, bottom = left + patch.width * shrink, top + patch.height * shrink
        box = max(0, left - margin), max(0, top - margin), right + margin, bottom + margin
        while met := next((other for other in boxes if _overlap(box, other)), None):
            boxes.remove(met)
            box = min(box[0], met[0]), min(box[1], met[1]), max(box[2], met[2]), max(box[3], met[3])
        boxes.append(box)
    return boxes


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
