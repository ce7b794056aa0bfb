"""What changes from moment to moment: the clocks, the camera, and anything that the players should be told."""

from collections.abc import Iterator
from dataclasses import asdict

from rules.engine import Json
from tableref.live.evening import Evening
from tableref.live.feeds import SAY_BEHIND_SECONDS, Feed, Signal
from tableref.live.sitting import Sitting
from vision.frame import MIN_RATE_HZ
from vision.observation import Activity


def status_view(evening: Evening) -> Json:
    feed, sitting = evening.feed, evening.sitting
    lookout = sitting.lookout if sitting else None
    return {
        "camera": _camera_view(feed),
        "activity": lookout.activity if lookout else Activity.WAITING,
        "clocks": _clocks_view(sitting) if sitting else [],
        "held": bool(sitting and sitting.counts and sitting.timekeeper.held and not sitting.over),
        "pointers": [asdict(pointer) for pointer in lookout.pointers] if lookout else [],
        "overlay": {name: layer.version for name, layer in lookout.layers.items()} if lookout else {},
        "notices": [{"tone": tone, "text": text} for tone, text in _notices(sitting)] if sitting else [],
    }


def _clocks_view(sitting: Sitting) -> list[Json]:
    """A video's time ends with the video."""
    ended = sitting.feed.signal is Signal.ENDED
    return [asdict(clock) | {"running": clock.running and not ended} for clock in sitting.timekeeper.clocks()]


def _camera_view(feed: Feed) -> Json:
    return {
        "name": feed.name,
        "signal": feed.signal,
        "problem": feed.problem,
        "size": feed.latest.size if feed.latest else None,
        "fps": round(feed.rate_hz),
        "dropped": feed.dropped,
    }


def _notices(sitting: Sitting) -> Iterator[tuple[str, str]]:
    yield from _camera_notices(sitting)
    if sitting.problem:
        yield "bad", sitting.problem
    if sitting.recording_problem:
        yield "warn", f"Recording has stopped: {sitting.recording_problem}. The game goes on."
    yield from (("warn", warning) for warning in _loose_warnings(sitting))


def _camera_notices(sitting: Sitting) -> Iterator[tuple[str, str]]:
    feed, lookout = sitting.feed, sitting.lookout
    if feed.signal is Signal.LOST:
        yield "bad", f"The camera is lost ({feed.problem or 'its picture has stalled'}). The keypad still works."
    elif feed.problem:
        yield "bad", feed.problem
    if feed.signal is not Signal.LIVE:
        return
    if lookout is None:
        yield "warn", "The camera is not set up for this game, and makes no calls. See Menu, Set up."
    elif lookout.problem:
        yield "bad", lookout.problem
    elif lookout.blind:
        yield "bad", f"The camera makes no calls: {lookout.blind}."
    elif feed.behind:
        effect = "the video plays slowly" if feed.video else "calls come late, and plays may be missed"
        yield "warn", f"This computer is falling behind the picture: {effect}."
    elif lookout.recorder and lookout.analysed_t - lookout.recorder.skipped_t < SAY_BEHIND_SECONDS:
        yield "warn", "This computer is busy: the recording is skipping frames. The calls use them all."
    elif 0 < feed.rate_hz < MIN_RATE_HZ and not feed.video:
        yield "warn", "The camera sends too few frames a second, and plays may be missed. More light often helps."


def _loose_warnings(sitting: Sitting) -> list[str]:
    """Those of a resumed log until play goes on, and those of the latest sight if no call came of it to carry them."""
    match = sitting.match
    last = match.story.lines[-1].body if match.story.lines else {}
    unplayed = len(match.story.lines) == sitting.lines_at_start
    return [*(match.warnings[-1:] if unplayed else ()), *(last.get("warnings", ()) if "seen" in last else ())]
