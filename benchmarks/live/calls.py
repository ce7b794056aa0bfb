"""Whether the live table makes the calls that `analyze` does, given every frame of the same recording."""

import difflib
import sys
import time
from dataclasses import dataclass, field, replace

import numpy as np

from benchmarks.live.lockstep import LockstepFeed, playing
from benchmarks.running import print_row, print_table
from tableref.analysis.recording import referee_recording
from tableref.live.feeds import Signal
from tableref.match.play_by_play import marks, name_of
from vision.sources.videos import Video

SAME_SECONDS = 0.2
POLL_SECONDS = 0.2
LATE_SECONDS = 2.0


@dataclass(frozen=True)
class Said:
    """A call with its reasons and marks, or a question."""

    words: str
    video_t: float = field(compare=False)


def calls(recordings, folder, given):
    delay = "Rest to call in the video's time, median", "95th percentile"
    print_table("Recording", "Calls and questions by `analyze`", "The same live", "Others live", "Same score", *delay)
    return all([_compare(recording, folder) for recording in recordings])  # noqa: C419 - each prints its row


def _compare(recording, folder):
    offline = referee_recording(recording.path, replace(recording.plan, split=False)).matches[0].history
    live, called_at = _live(recording, folder / recording.path.stem)
    expected, got = _said(offline), _said(live)
    blocks = difflib.SequenceMatcher(None, expected, got, autojunk=False).get_matching_blocks()
    pairs = [(expected[first + step], got[second + step]) for first, second, size in blocks for step in range(size)]
    same = [pair for pair in pairs if abs(pair[0].video_t - pair[1].video_t) <= SAME_SECONDS]
    paired = {id(said) for pair in same for said in pair}
    for source, all_said in (("analyze", expected), ("live", got)):
        for said in (said for said in all_said if id(said) not in paired):
            print(f"{said.video_t:.2f} s, only {source}: {said.words}", file=sys.stderr)
    scores = [history.game.scoreboard(history.state).sides for history in (offline, live)]
    counts = len(expected), len(same), len(got) - len(same)
    print_row(recording.path.stem, *counts, "yes" if scores[0] == scores[1] else "no", *_delays(recording, called_at))
    return len(expected) == len(same) == len(got)


def _live(recording, folder):
    """The game, and the time of the frame on which each of the camera's calls was made."""
    video = Video(recording.path)
    feed, called_at = LockstepFeed(video.frames()), []
    with playing(folder, feed, recording.plan, previews=False) as live_table:
        match = live_table.live_game.match
        match.listeners.append(lambda outcome: called_at.extend([feed.now()] * bool(outcome.lines[1:])))
        while feed.signal is not Signal.ENDED:
            time.sleep(POLL_SECONDS)
    if feed.taken != len(video.times):
        sys.exit(f"The live table took {feed.taken} of {len(video.times)} frames.")
    return match.history, called_at


def _said(history):
    """By the video's time, since a live game's clock stands still while a question is open."""
    said = []
    for entry in history.ledger.standing():
        call = history.call_of(entry)
        if (call and not entry.keeps_time) or entry.is_open_question:
            notes = (*call.reasons, *marks(call), call.refused or "") if call else entry.choices
            words = " | ".join([name_of(history, entry, entry.body), *filter(None, notes)])
            said.append(Said(words, history.video_time(history.time_of(entry), entry)))
    return said


def _delays(recording, called_at):
    """These leave out the computing, which `latency` includes."""
    rests = [event["t"] for event in recording.events or () if event["type"] != "play"]
    delays = [next((at - t for at in called_at if -SAME_SECONDS < at - t < LATE_SECONDS), np.nan) for t in rests]
    return [f"{each:.2f} s" for each in np.nanpercentile(delays, (50, 95))] if delays else ["", ""]
