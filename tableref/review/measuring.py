"""Measuring a logged play again, once the reviewer has tapped what the camera was not told."""

from contextlib import suppress
from dataclasses import dataclass

from calibration.arrays import Image
from calibration.errors import InputError
from tableref.evidence import draw_evidence
from tableref.games.eyes import Rerun
from tableref.match.commands import Remeasure
from tableref.match.ledger import Entry
from tableref.match.verdicts import observation_body, on_game_clock, rule
from tableref.pipeline import Pipeline, Seen
from tableref.review.case import Case
from vision.frame import SourceError
from vision.observation import Point

RUN_ON_S = 1.0


@dataclass(frozen=True)
class Measurement:
    command: Remeasure
    evidence: Image


def rerun_of(case: Case, observation: Entry) -> Rerun | None:
    return None if observation.void else case.exhibits.eyes.rerun(case.match.observation(observation))


def measure_again(case: Case, observation: Entry, key: str, px: Point) -> Measurement:
    rerun = rerun_of(case, observation)
    if rerun is None or key not in (pointer.key for pointer in rerun.pointers):
        raise InputError("this call cannot be measured again that way")
    match, offset_s = case.match, float(observation.body.get("offset", 0))
    with match.lock:
        at = match.story.position_before(observation)
    reference = case.exhibits.reference(case.video, observation.body["frame_t"])
    pipeline = Pipeline(match.header.game, case.exhibits.table, rerun.settings, reference)
    seen = _follow(case, pipeline, at.state, rerun.from_t, observation.body["t"] + offset_s + RUN_ON_S, (key, px))
    timed = on_game_clock(seen.observation, offset_s)
    body = observation_body(timed) | {"offset": offset_s, "tapped": {key: px}} | seen.extra
    ruling = rule(match.story.game, match.referee, at, timed)
    exhibit, camera = pipeline.eyes.exhibit(timed), pipeline.eyes.tracker.camera
    evidence = draw_evidence(case.image_at(timed.frame_t), camera, exhibit, "", case.image_at)
    return Measurement(Remeasure(observation.id, body, ruling), evidence)


def _follow(case: Case, pipeline: Pipeline, state: object, from_t: float, to_t: float, tap: tuple[str, Point]) -> Seen:
    seen: list[Seen] = []
    with suppress(SourceError):
        for number, frame in enumerate(case.video.frames(from_t)):
            if frame.t > to_t:
                break
            seen += pipeline.feed(frame, state)
            if number == 0:
                pipeline.eyes.point(*tap)
    seen += pipeline.finish()
    if not seen:
        raise InputError("the camera sees no play there")
    return seen[0]
