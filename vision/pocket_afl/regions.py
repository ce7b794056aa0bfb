"""Which parts of a frame to read, given the patches that have come to rest."""

from dataclasses import dataclass

from vision.scene.edge_changes import Patch
from vision.pocket_afl.reader import Box

MARGIN_SIDES = 0.7
"""A die that is the shade of the table may show only its pips as a change."""
MARGIN_SHARE, WIDEST_MARGIN_SMALL_PX = 0.3, 12
"""For a die that is larger than any seen so far."""


@dataclass(frozen=True)
class Region:
    box: Box
    patches: tuple[Patch, ...]

    def overlaps(self, other: "Region") -> bool:
        a, b = self.box, other.box
        return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

    def joined(self, other: "Region") -> "Region":
        a, b = self.box, other.box
        box = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
        return Region(box, self.patches + other.patches)


def regions_around(patches: list[Patch], side_px: float, shrink: int) -> list[Region]:
    """Regions that would overlap become one, so that no die is read twice."""
    regions: list[Region] = []
    for patch in patches:
        margin = round(max(MARGIN_SIDES * side_px, min(MARGIN_SHARE * patch.extent, WIDEST_MARGIN_SMALL_PX) * shrink))
        left, top = patch.left * shrink, patch.top * shrink
        right, bottom = left + patch.width * shrink, top + patch.height * shrink
        region = Region((max(0, left - margin), max(0, top - margin), right + margin, bottom + margin), (patch,))
        while met := next(filter(region.overlaps, regions), None):
            regions.remove(met)
            region = region.joined(met)
        regions.append(region)
    return regions
