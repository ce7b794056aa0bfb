"""From four rough pockets to a camera and the measurements of the board under it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.camera.fitting import Fit, Height, Marks, aimed, fit_camera, usual_camera
from calibration.camera.model import Camera
from calibration.locate.carrom.markings import MARGIN_MM, STATIONS, BaseLines, CarromPlan
from calibration.locate.carrom.pockets import CORNERS, corner_arcs, matching_holes, with_texture
from calibration.locate.carrom.search import PATTERN_PX, symmetry
from common.arrays import Flags, Floats, Image

SIDE_MM = 740.0
"""One picture cannot show a board's size, so every board is measured as if it were the standard one."""
POCKET_MM = 44.5
INSET_MM = POCKET_MM / 2 + 1
"""From the frame to the centre of a standard pocket."""
SIZE_MM = (SIDE_MM, SIDE_MM)
OUT_OF_SQUARE = 0.02
CLEARLY_MORE_REGULAR = 0.04
LINE_ROUNDS = 3
LINE_SIGMA_MM = 0.7
"""Lines are printed, and pockets cut, only about this truly."""
ROUND_POCKET_SIGMA_MM = 1.5
DOUBTFUL_SIGMA_MM = 10.0
POCKET_PX_PER_MM = 0.6
POCKET_RADII_MM = 17.0 * 1.07 ** np.arange(13)
RIM_DEGREES = 250
"""How much of a round pocket's rim is surface, even where it touches both sides of the frame."""
ROUND_SCORE = 0.4
POCKET_SLACK_MM = 6.0


@dataclass(frozen=True)
class CarromSurvey:
    """The state of the measuring. Millimetres are those of `camera`, in which the frame is near 0, not yet on it."""

    camera: Camera
    pockets_px: Floats
    pocket_sigmas_mm: Floats
    inset_mm: float = INSET_MM
    pocket_mm: float = POCKET_MM
    line_marks: Marks | None = None

    @classmethod
    def of_pockets(cls, size_px: tuple[int, int], pockets_px: Floats, sigmas_mm: Floats) -> "CarromSurvey":
        start = aimed(usual_camera(size_px), Marks.of_points(pocket_centres(INSET_MM), pockets_px, 1.0))
        return cls(start, pockets_px, sigmas_mm).refitted()

    @property
    def marks(self) -> Marks:
        sigmas_px = self.pocket_sigmas_mm / self.camera.mm_per_px(np.divide(SIZE_MM, 2))
        pockets = Marks.of_points(pocket_centres(self.inset_mm), self.pockets_px, sigmas_px)
        return pockets if self.line_marks is None else pockets + self.line_marks

    @property
    def pockets_agree(self) -> Flags:
        """Which were seen, and where the rest of the board implies."""
        misses = np.linalg.norm(self.camera.unproject(self.pockets_px) - pocket_centres(self.inset_mm), axis=1)
        return np.asarray((self.pocket_sigmas_mm < DOUBTFUL_SIGMA_MM) & (misses < POCKET_SLACK_MM))

    @property
    def pockets_mm(self) -> Floats:
        """Each where it was seen, since they are not always cut square; one in doubt where the others imply."""
        seen, regular = self.camera.unproject(self.pockets_px), pocket_centres(self.inset_mm)
        return np.asarray(np.clip(np.where(self.pockets_agree[:, None], seen, regular), 0, SIDE_MM))

    def fit(self, height: Height | None = None) -> Fit:
        # From a square start the fit would hold the board square; from this one it finds the shape that it has.
        return fit_camera(self.marks, replace(self.camera, stretch=OUT_OF_SQUARE), SIZE_MM, height)

    def refitted(self) -> "CarromSurvey":
        return replace(self, camera=self.fit().camera)

    def plan(self, bgr: Image) -> CarromPlan:
        return CarromPlan(bgr, self.camera, SIDE_MM)


def pocket_centres(inset_mm: float) -> Floats:
    return np.asarray(SIDE_MM / 2 + CORNERS * (SIDE_MM / 2 - inset_mm))


def pattern_symmetry(plan: CarromPlan) -> float:
    inside = plan.bgr[MARGIN_MM + 20 : -MARGIN_MM - 20, MARGIN_MM + 20 : -MARGIN_MM - 20]
    return symmetry(cv2.resize(inside, (PATTERN_PX, PATTERN_PX), interpolation=cv2.INTER_AREA))


def most_regular(surveys: list[CarromSurvey], bgr: Image) -> CarromSurvey:
    """The first, unless another makes the print clearly more symmetrical."""
    if len(surveys) == 1:
        return surveys[0]
    symmetries = [pattern_symmetry(survey.plan(bgr)) for survey in surveys]
    symmetries[0] += CLEARLY_MORE_REGULAR
    return surveys[int(np.argmax(symmetries))]


def along_the_lines(survey: CarromSurvey, bgr: Image) -> CarromSurvey:
    """Bring the camera on to the base lines, for as long as that makes the board look more regular."""
    plan = survey.plan(bgr)
    best, least_symmetry = survey, pattern_symmetry(plan) - 0.02
    for _ in range(LINE_ROUNDS):
        if (lines := plan.base_lines()) is None:
            break
        survey = replace(survey, line_marks=_line_marks(plan, lines)).refitted()
        plan = survey.plan(bgr)
        if (reached := pattern_symmetry(plan)) > least_symmetry:
            best, least_symmetry = survey, reached - 0.02
    return best


def on_round_pockets(survey: CarromSurvey, bgr: Image) -> CarromSurvey:
    """Measure the pockets' size and centres, if they are round and clear. Others stay as they were given."""
    view = cv2.resize(
        survey.plan(bgr).bgr, None, fx=POCKET_PX_PER_MM, fy=POCKET_PX_PER_MM, interpolation=cv2.INTER_AREA
    )
    reach_px = round((MARGIN_MM + 110) * POCKET_PX_PER_MM)
    arcs = corner_arcs(with_texture(view), reach_px, (POCKET_RADII_MM * POCKET_PX_PER_MM).tolist(), RIM_DEGREES)
    for holes in matching_holes(arcs, len(view), POCKET_SLACK_MM * POCKET_PX_PER_MM):
        centres, radius = (holes.centres + 0.5) / POCKET_PX_PER_MM - MARGIN_MM, holes.radius / POCKET_PX_PER_MM
        clear = holes.scores > ROUND_SCORE
        if clear.sum() >= 2 and np.median(np.linalg.norm(centres - pocket_centres(survey.inset_mm), axis=1)) < radius:
            inset = SIDE_MM / 2 - float(np.abs(centres[clear] - SIDE_MM / 2).mean())
            pockets_px = np.where(clear[:, None], survey.camera.project(centres), survey.pockets_px)
            sigmas = np.where(clear, ROUND_POCKET_SIGMA_MM, survey.pocket_sigmas_mm + abs(inset - survey.inset_mm))
            return CarromSurvey(survey.camera, pockets_px, sigmas, inset, 2 * radius, survey.line_marks).refitted()
    return survey


def to_the_frame(survey: CarromSurvey, bgr: Image) -> CarromSurvey:
    """Rescale so that the surface runs from 0 to the standard side. If its edge does not show, it meets the pockets."""
    touching = survey.inset_mm - survey.pocket_mm / 2
    frame = survey.plan(bgr).frame_mm(touching - 16, touching + 6)
    frame = touching - 1 if frame is None else frame
    scale = SIDE_MM / (SIDE_MM - 2 * frame)
    lines = survey.line_marks and replace(survey.line_marks, xy_mm=(survey.line_marks.xy_mm - frame) * scale)
    x, y, height = survey.camera.position_mm
    camera = replace(survey.camera, position_mm=((x - frame) * scale, (y - frame) * scale, height * scale))
    inset, pocket = (survey.inset_mm - frame) * scale, survey.pocket_mm * scale
    return replace(survey, camera=camera, inset_mm=inset, pocket_mm=pocket, line_marks=lines)


def _line_marks(plan: CarromPlan, lines: BaseLines) -> Marks:
    along, back = STATIONS * SIDE_MM, np.full(len(STATIONS), lines.back_mm)
    wanted = np.array([plan.place(side, along, back) for side in range(4)])[lines.seen]
    seen, onward = (
        plan.camera.project(np.array([plan.place(side, along + step, lines.offsets_mm[side]) for side in range(4)]))
        for step in (0, 1)
    )
    tangents = (onward - seen)[lines.seen]
    normals = tangents[:, ::-1] * (1, -1) / np.linalg.norm(tangents, axis=1, keepdims=True)
    sigma_px = LINE_SIGMA_MM / plan.camera.mm_per_px(np.divide(SIZE_MM, 2))
    # How far in the lines lie was itself read through this camera, so only their straightness and symmetry count.
    return replace(Marks.of_edges(wanted, seen[lines.seen], normals, sigma_px), adrift=np.ones(len(wanted)))
