"""Measuring a logged play again, once the reviewer has tapped what the camera was not told."""

from contextlib import suppress
from dataclasses import dataclass

from common.arrays import Image
from common.errors import InputError
from common.shapes import Point
from tableref.analysis.exhibits import check_recorded
from tableref.evidence.stills import draw_evidence
from tableref.games.vision import Rerun
from tableref.match.commands import Remeasure
from tableref.match.ledger import Entry
from tableref.match.verdicts import observation_body, on_game_clock, rule
from tableref.pipeline import Pipeline, PipelineResult
from tableref.review.review import Review
from vision.sources.frame import SourceError

RUN_ON_S = 1.0


@dataclass(frozen=True)
class Measurement:
    command: Remeasure
    evidence: Image


def rerun_of(review: Review, observation: Entry) -> Rerun | None:
    return None if observation.void else review.exhibits.game_vision.rerun(review.match.observation(observation))


def measure_again(review: Review, observation: Entry, key: str, px: Point) -> Measurement:
    rerun = rerun_of(review, observation)
    if rerun is None or key not in (pointer.key for pointer in rerun.pointers):
        raise InputError("this call cannot be measured again that way")
    check_recorded(review.video, rerun.from_t)
    match, offset_s = review.match, float(observation.body.get("offset", 0))
    with match.lock:
        at = match.history.position_before(observation)
    reference = review.exhibits.reference(review.video, observation.body["frame_t"])
    pipeline = Pipeline(match.header.game, review.exhibits.table, rerun.settings, reference)
    seen = _follow(review, pipeline, at.state, rerun.from_t, observation.body["t"] + offset_s + RUN_ON_S, (key, px))
    timed = on_game_clock(seen.observation, offset_s)
    body = observation_body(timed) | {"offset": offset_s, "tapped": {key: px}} | seen.extra
    ruling = rule(match.header.game, match.referee, at, timed)
    exhibit, camera = pipeline.game_vision.exhibit(timed), pipeline.game_vision.tracker.camera
    evidence = draw_evidence(review.image_at(timed.frame_t), camera, exhibit, "", review.image_at)
    return Measurement(Remeasure(observation.id, body, ruling), evidence)


def _follow(
    review: Review, pipeline: Pipeline, state: object, from_t: float, to_t: float, tap: tuple[str, Point]
) -> PipelineResult:
    seen: list[PipelineResult] = []
    with suppress(SourceError):
        for number, frame in enumerate(review.video.frames(from_t)):
            if frame.t > to_t:
                break
            seen += pipeline.feed(frame, state)
            if number == 0:
                pipeline.game_vision.point(*tap)
    seen += pipeline.finish()
    if not seen:
        raise InputError("the camera sees no play there")
    return seen[0]
