"""The evidence for a hanger on a table with no board file. Everything is in pixels."""

from common.doubt import CLOSE_SIGMAS
from common.shapes import Circle, CloseUp, Exhibit, Ink, Label, Outline
from vision.puck_football.close_up import HangerOutcome, HangerRuling

TITLES = {
    HangerOutcome.HANGER: "Hanger",
    HangerOutcome.NO_HANGER: "No hanger",
    HangerOutcome.CANNOT_TELL: "Cannot tell",
}
CLICK_RADIUS_PX = 6
CLOSE_UP_MM = 36


def hanger_exhibit(ruling: HangerRuling) -> Exhibit:
    title, detail = TITLES[ruling.outcome], f"{ruling.reason} {ruling.advice}".strip()
    sketch, marks = ruling.sketch, ruling.marks
    if sketch is None or ruling.margin_mm is None or ruling.sigma_mm is None:
        clicks = (Outline(marks.edge_px, Ink.DOUBT), Circle(marks.puck_px, CLICK_RADIUS_PX, Ink.DOUBT))
        return Exhibit(title, detail, clicks)
    shapes = (
        Outline(sketch.edge, Ink.LINE),
        Outline(sketch.top, Ink.PIECE, closed=True),
        Outline(sketch.foot, Ink.FOCUS, closed=True),
        Outline(sketch.tips[::2], Ink.FOCUS),
        Outline(sketch.tips[1::2], Ink.FOCUS),
    )
    (x, y), reach = sketch.gap[0], CLOSE_UP_MM * sketch.px_per_mm
    margin = (
        Circle((x, y), CLOSE_SIGMAS * ruling.sigma_mm * sketch.px_per_mm, Ink.DOUBT),
        Outline(sketch.gap, Ink.PATH),
        Label((x, y + 0.8 * reach), f"{ruling.margin_mm:+.1f} mm", Ink.PATH),
    )
    view = CloseUp((x, y), reach, caption="The crosshair, put down on the surface", shapes=margin)
    return Exhibit(title, detail, shapes, (view,), close=ruling.outcome is HangerOutcome.CANNOT_TELL)
