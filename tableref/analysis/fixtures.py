"""Turning a moment of a recording into a test fixture: its frames, its table, and a truth file to correct."""

import json
from itertools import takewhile
from pathlib import Path

from calibration.table_files import save_table
from common.errors import InputError
from rules.engine import Json
from tableref.analysis.recording import Plan, referee_recording
from tableref.evidence.films import write_film
from tableref.evidence.stills import encode_jpeg
from tableref.match.draft import substance
from tableref.moments import rule_on_source
from tableref.pipeline import logged_table
from vision.sources.opening import open_video

JPEG_QUALITY = 95
CLIP_QUALITY = 20
PLACE_AND_TIME = ("x", "y", "spot", "t", "began", "ended")
WORKINGS = ("close", "alternative", "frame")
"""How the referee came to a call. A person could not correct these, so they are no part of the truth."""


def make_fixture(source: Path, at: float | None, seconds: float | None, plan: Plan, stem: Path) -> list[Path]:
    """Save one frame, or with `seconds` a clip from `at`. The truth starts as what the referee saw."""
    media, table_file, truth_file = (
        stem.with_name(stem.name + suffix) for suffix in (".mp4" if seconds else ".jpg", ".table", ".json")
    )
    if taken := [path for path in (media, table_file, truth_file) if path.exists()]:
        raise InputError(f"{taken[0]}: it exists already; give the fixture another name")
    stem.parent.mkdir(parents=True, exist_ok=True)
    seen: Json
    if seconds:
        start = at or 0.0
        frames = takewhile(lambda frame: frame.t <= start + seconds, open_video(source).frames(start))
        write_film(media, frames, CLIP_QUALITY)
        match = referee_recording(media, plan).matches[0]
        table, seen = logged_table(match.header), {"events": [_outcome(call.event) for call in match.history.calls]}
    else:
        moment = rule_on_source(source, plan.setup, at, plan.settings)
        media.write_bytes(encode_jpeg(moment.frames[0].bgr, JPEG_QUALITY))
        line = moment.to_json()
        table, seen = (
            moment.table,
            {"objects": list(map(_outcome, line["objects"])), "call": line["call"] and _outcome(line["call"])},
        )
    if table:
        save_table(table, table_file)
    truth = {"game": plan.setup.game, "file": media.name, "options": plan.options, "settings": plan.settings} | seen
    truth_file.write_text(json.dumps(truth, indent=1) + "\n", "utf-8")
    return [path for path in (media, table_file, truth_file) if path.exists()]


def _outcome(seen: Json) -> Json:
    """Without its workings, or any measurement but a place and a time."""
    kept = {key: value for key, value in substance(seen).items() if key not in WORKINGS}
    return {key: value for key, value in kept.items() if key in PLACE_AND_TIME or not _is_measured(value)}


def _is_measured(value: object) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return isinstance(value, float) if parts is None else any(map(_is_measured, parts))
