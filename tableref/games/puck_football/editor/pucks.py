"""The puck: its sizes, measuring them, and the printed crosshair for one that has none."""

from calibration.boards.models import CrosshairPuck
from common.shapes import Circle, Ink, Outline
from tableref.games.editor import Changes, Measure, PaperInsert, PieceKind, Sizing, length
from vision.teaching.discs import find_crosshair, find_window
from vision.teaching.piece_views import PieceView
from vision.teaching.regions import circle
from vision.teaching.silhouettes import HEIGHT_SIGMA_MM, find_height, find_rim

INSERT_SHARE = 0.6
"""Of a solid puck's diameter."""
CHECK_IT = "The crosshair's length decides hangers, so check it with a ruler."
NO_HEIGHT = " Its side does not show from here: type its height, or put it further from under the camera."
UNSEEN = "The crosshair could not be measured. Type its length, or put the puck on a plain part of the table."


def puck_piece(puck: CrosshairPuck) -> PieceKind:
    def height(mm: float) -> Changes:
        on_top = puck.crosshair_height == puck.height
        return {"puck.height": mm, "height_sigma": 0} | ({"puck.crosshair_height": mm} if on_top else {})

    def size(view: PieceView) -> Sizing:
        rim, changes = find_rim(view), Changes()
        window = find_window(view.seen, rim)
        if height_mm := find_height(view, rim, (window or rim).centre):
            changes = height(round(height_mm, 1)) | {"height_sigma": HEIGHT_SIGMA_MM}
        crosshair = find_crosshair(view.seen, window or circle(rim.centre, 0.9 * rim.radius))
        tip_to_tip, angle_deg = crosshair or (min(puck.crosshair, 2 * rim.radius), 0.0)
        sizes = {"diameter": 2 * rim.radius, "window": 2 * window.radius if window else 0, "crosshair": tip_to_tip}
        note = (CHECK_IT if crosshair else UNSEEN) + ("" if height_mm else NO_HEIGHT)
        return Sizing(
            changes | {f"puck.{key}": round(mm, 1) for key, mm in sizes.items()},
            (window or rim).centre,
            angle_deg,
            note,
        )

    measures = [
        length("Diameter", puck.diameter, "puck.diameter"),
        Measure("Height", puck.height, height),
        length("Window", puck.window, "puck.window", help="Across the window or paper insert; 0 if it has neither."),
        length("Crosshair", puck.crosshair, "puck.crosshair", help="From tip to tip. It decides hangers."),
        length("The crosshair's height", puck.crosshair_height, "puck.crosshair_height", help="Above the surface."),
    ]
    arm = puck.crosshair / 2
    hairs = [Outline(((-arm, 0), (arm, 0)), Ink.FOCUS), Outline(((0, -arm), (0, arm)), Ink.FOCUS)]
    rings = [Circle((0, 0), across / 2, Ink.FOCUS) for across in (puck.diameter, puck.window) if across]
    return PieceKind("puck", "Puck", puck.height, measures, [*rings, *hairs], size)


def insert(puck: CrosshairPuck) -> PaperInsert:
    use = f"Stick one on the very middle of a puck {puck.diameter:g} mm across and {puck.height:g} mm high."
    return PaperInsert(max(puck.window or INSERT_SHARE * puck.diameter, puck.crosshair + 2), puck.crosshair, use)
