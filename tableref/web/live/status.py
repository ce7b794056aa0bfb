"""What changes from moment to moment: the clocks, the camera, and anything that the players should be told."""

from collections.abc import Iterator
from dataclasses import asdict

from rules.engine import Json
from tableref.live.feeds import SAY_BEHIND_SECONDS, Feed, Signal
from tableref.live.live_game import LiveGame
from tableref.live.live_table import LiveTable
from tableref.web.live.replay_routes import replay_view
from vision.observation import Activity
from vision.sources.frame import MIN_RATE_HZ


def status_view(live_table: LiveTable) -> Json:
    feed, live_game = live_table.feed, live_table.live_game
    camera_loop = live_game.camera_loop if live_game else None
    return {
        "camera": _camera_view(feed),
        "activity": camera_loop.activity if camera_loop else Activity.WAITING,
        "clocks": _clocks_view(live_game) if live_game else [],
        "held": bool(live_game and live_game.counts and live_game.timekeeper.held and not live_game.over),
        "pointers": [asdict(pointer) for pointer in camera_loop.pointers] if camera_loop else [],
        "overlay": {name: layer.version for name, layer in camera_loop.layers.items()} if camera_loop else {},
        "replay": replay_view(live_game) if live_game else None,
        "notices": [{"tone": tone, "text": text} for tone, text in _notices(live_game)] if live_game else [],
    }


def _clocks_view(live_game: LiveGame) -> list[Json]:
    """A video's time ends with the video."""
    ended = live_game.feed.signal is Signal.ENDED
    return [asdict(clock) | {"running": clock.running and not ended} for clock in live_game.timekeeper.clocks()]


def _camera_view(feed: Feed) -> Json:
    return {
        "name": feed.name,
        "signal": feed.signal,
        "problem": feed.problem,
        "size": feed.latest.size if feed.latest else None,
        "fps": round(feed.rate_hz),
        "format": feed.format,
        "dropped": feed.dropped,
    }


def _notices(live_game: LiveGame) -> Iterator[tuple[str, str]]:
    yield from _camera_notices(live_game)
    if live_game.problem:
        yield "bad", live_game.problem
    if live_game.recording_problem:
        yield "warn", f"Recording has stopped: {live_game.recording_problem}. The game goes on."
    if aside := live_game.match.set_aside:
        yield "warn", f"Another program replaced this game's log. The game goes on; its file is kept as {aside.name}."
    yield from (("warn", live_game.match.history.named(warning)) for warning in _loose_warnings(live_game))


def _camera_notices(live_game: LiveGame) -> Iterator[tuple[str, str]]:
    feed, camera_loop = live_game.feed, live_game.camera_loop
    if feed.signal is Signal.LOST:
        yield "bad", f"The camera is lost ({feed.problem or 'its picture has stalled'}). The keypad still works."
    elif feed.problem:
        yield "bad", feed.problem
    if feed.signal is not Signal.LIVE:
        return
    if camera_loop is None:
        yield "warn", "The camera is not set up for this game, and makes no calls. See Menu, Set up."
    elif camera_loop.problem:
        yield "bad", camera_loop.problem
    elif camera_loop.blind:
        yield "bad", f"The camera makes no calls: {camera_loop.blind}."
    elif feed.behind:
        effect = "the video plays slowly" if feed.video else "calls come late, and plays may be missed"
        yield "warn", f"This computer is falling behind the picture: {effect}."
    elif camera_loop.recorder and camera_loop.analysed_t - camera_loop.recorder.skipped_t < SAY_BEHIND_SECONDS:
        yield "warn", "This computer is busy: the recording is skipping frames. The calls use them all."
    elif 0 < feed.rate_hz < MIN_RATE_HZ and not feed.video:
        yield "warn", "The camera sends too few frames a second, and plays may be missed. More light often helps."
    if camera_loop and not camera_loop.blind:
        yield from (("warn", f"Calls may be wrong or missed: {advice}.") for advice in camera_loop.advice)


def _loose_warnings(live_game: LiveGame) -> list[str]:
    """Those of a resumed log until play goes on, and those of the latest sight if no call came of it to carry them."""
    match = live_game.match
    last = match.history.lines[-1].body if match.history.lines else {}
    unplayed = len(match.history.lines) == live_game.lines_at_start
    return [*(match.warnings[-1:] if unplayed else ()), *(last.get("warnings", ()) if "seen" in last else ())]
