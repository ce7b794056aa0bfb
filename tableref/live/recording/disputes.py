"""The seconds of an old recording that are kept when it has to make room."""

import math
from pathlib import Path

from common.errors import InputError
from tableref.live.archive import LOG
from tableref.match.match import Match

UNSEEN_PLAY_SECONDS = 10.0
"""Kept before a disputed call that the camera did not see."""


def disputed_stretches(recording: Path) -> list[tuple[float, float]]:
    """Each call that a person upheld, changed or withdrew, and each open question. All of it if its log is damaged."""
    try:
        history = Match.read(recording.with_name(LOG)).history
        stretches = []
        for entry in history.ledger.entries:
            if entry.is_open_question or (entry.is_event and entry.corrected_by_person):
                seen, t = (history.ledger.group(entry.observation or "") or [entry])[0], history.time_of(entry)
                began, ended = seen.body.get("began", t - UNSEEN_PLAY_SECONDS), seen.body.get("t", t)
                stretches.append((history.video_time(began, seen), history.video_time(ended, seen)))
        return stretches
    except (InputError, TypeError):
        return [(0.0, math.inf)]
