"""Instant replays and challenges: what every screen of a table is being shown again, and from which frames."""

import itertools
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from common.arrays import Image
from common.errors import InputError
from rules.engine import IllegalError
from tableref.analysis.exhibits import Exhibits, is_filmed, is_recorded
from tableref.evidence.replays import FilmedPlay, Footage, Replay
from tableref.evidence.stills import encode_jpeg
from tableref.highlights.plays import CalledPlay, play_of
from tableref.live.process import lower_priority
from tableref.live.timekeeper import LEASE_SECONDS, Hold
from tableref.match.history import GameHistory
from tableref.match.ledger import Entry
from tableref.match.match import Outcome
from tableref.review.review import Review
from tableref.review.stepping import Stepper

if TYPE_CHECKING:
    from tableref.live.live_game import LiveGame

SIZE_PX = (1152, 648)
RATE_HZ = 25
JPEG_QUALITY = 80
STILL_SECONDS = 5.0
UNWATCHED_SECONDS = 10.0
"""A replay that no screen has asked for in this time is dropped. Nothing is drawn for it."""
RULING_PREFIX = "challenge:"
"""A ruling on a challenge is requested as `challenge:SIDE:...`, so the log itself says who has lost how many."""
HOLD = "challenge"
SERIALS = itertools.count(1)
PAINTER = ThreadPoolExecutor(1, "replay", lower_priority)


@dataclass
class Challenge:
    name: str
    """Chosen by the screen that made it."""
    side: str
    frame: int = 0
    close: bool = False


@dataclass
class Showing:
    play: CalledPlay
    until: float
    """By `time.monotonic`."""
    challenge: Challenge | None = None
    serial: int = field(default_factory=lambda: next(SERIALS))
    ready: bool = False
    replay: Replay | None = None
    """None where there is only the call's still."""
    frames: range = range(0)
    """Those that a challenge can step through."""
    began: float | None = None
    moment: object = None
    """What was last drawn."""
    image: Image | None = None
    jpeg: bytes = b""
    drawn: int = 0


class InstantReplay:
    """Pictures are drawn when a screen asks, once for all of them, on a thread that gives way to the camera's."""

    def __init__(self, live_game: "LiveGame") -> None:
        self._game, self._match = live_game, live_game.match
        self._showing: Showing | None = None

    @property
    def showing(self) -> Showing | None:
        with self._match.lock:
            if self._showing and time.monotonic() > self._showing.until:
                self._end()
            return self._showing

    def hear(self, outcome: Outcome) -> None:
        """Listens to the match. A new call or a correction ends a replay, and only its own ruling ends a challenge."""
        history, bodies = self._match.history, [line.body for line in outcome.lines]
        if (showing := self.showing) and showing.challenge:
            if any(body.get("target") == showing.play.id for body in bodies):
                self._end()
        elif history.revision >= min((line.number for line in outcome.lines), default=history.revision + 1):
            self._showing = None
            if (
                self._game.choices.auto_replay
                and bodies[0].get("type") == "observation"
                and "replaces" not in bodies[0]
            ):
                play = play_of(history, history.ledger[bodies[0]["id"]])
                self._showing = Showing(play, time.monotonic() + UNWATCHED_SECONDS) if play.merits else None

    def show(self, call_id: str) -> None:
        self._begin(call_id, None)

    def stop(self) -> None:
        with self._match.lock:
            if self._showing and not self._showing.challenge:
                self._end()

    def challenge(self, name: str, call_id: str, side: str) -> None:
        """The clocks stop at once, and stay stopped for as long as `step` is called every few seconds."""
        left = self.challenges_left()
        if side not in left:
            raise InputError(f"this game has no side {side!r}")
        if left[side] == 0:
            raise IllegalError("That side has no challenges left.")
        self._begin(call_id, Challenge(name, side))

    def step(self, name: str, frame: int, close: bool) -> None:
        with self._match.lock:
            showing = self.showing
            if not (showing and showing.challenge and showing.challenge.name == name):
                raise IllegalError("That challenge is over.")
            showing.challenge.frame, showing.challenge.close = max(0, min(frame, len(showing.frames) - 1)), close
            self._hold(showing)

    def drop(self, name: str) -> None:
        with self._match.lock:
            if self._showing and self._showing.challenge and self._showing.challenge.name == name:
                self._end()

    def challenges_left(self) -> dict[str, int | None]:
        """By side; None with no limit. A challenge is used up only when the call is upheld."""
        history, limit = self._match.history, self._game.choices.challenges
        sides = [side.key for side in history.game.scoreboard(history.state).sides]
        if limit is None:
            return dict.fromkeys(sides)
        lost = _lost_challenges(history)
        return {side: max(0, limit - lost[side]) for side in sides}

    def picture(self, spare_camera: bool) -> tuple[str, bytes] | None:
        """The one that is due, with a stamp that tells it from any other. To spare the camera, the last one again."""
        if (showing := self.showing) is None:
            return None
        return PAINTER.submit(self._draw, showing, spare_camera).result()

    def _begin(self, call_id: str, challenge: Challenge | None) -> None:
        with self._match.lock:
            entry = self._match.history.ledger.get(call_id)
            if entry is None or entry.void:
                raise InputError("That has been withdrawn or settled.")
            if (current := self.showing) and current.challenge:
                raise IllegalError("A challenge is being looked at.")
            play = play_of(self._match.history, entry)
            if play.observation is None:
                raise InputError("The camera did not see that call.")
            showing = self._showing = Showing(play, time.monotonic() + UNWATCHED_SECONDS, challenge)
            if challenge:
                self._hold(showing)
        PAINTER.submit(self._prepare, showing).result()
        if not (challenge or showing.replay or showing.jpeg):
            raise InputError("There is no picture of that call any more.")

    def _hold(self, showing: Showing) -> None:
        showing.until = time.monotonic() + LEASE_SECONDS
        self._game.timekeeper.hold(HOLD, Hold.REVIEW)

    def _end(self) -> None:
        ended, self._showing = self._showing, None
        if ended and ended.challenge:
            self._game.timekeeper.release(HOLD)

    def _prepare(self, showing: Showing) -> None:
        if showing.ready or (seen := showing.play.observation) is None:
            return
        if (filmed := self._filmed(seen)) and (footage := self._footage(filmed)):
            replay = showing.replay = Replay(filmed, footage, SIZE_PX)
            first, last = map(replay.index_at, filmed.span)
            showing.frames = range(first, last + 1)
            if showing.challenge:
                showing.challenge.frame = replay.deciding_index - first
                showing.challenge.close = bool(filmed.deciding)
        else:
            showing.jpeg = self._game.gallery.jpeg(seen.id) or b""
        if not (showing.replay or showing.jpeg or showing.challenge):
            showing.until = 0.0
        showing.ready = True

    def _draw(self, showing: Showing, spare_camera: bool) -> tuple[str, bytes] | None:
        self._prepare(showing)
        replay, challenge, now = showing.replay, showing.challenge, time.monotonic()
        if showing.began is None and not challenge and (replay or showing.jpeg):
            showing.began, showing.until = now, now + (replay.seconds if replay else STILL_SECONDS)
        s = int((now - (showing.began or now)) * RATE_HZ) / RATE_HZ
        moment = (challenge.frame, challenge.close) if challenge else s
        if replay and moment != showing.moment and not (spare_camera and showing.jpeg):
            image = (
                replay.step(showing.frames[moment[0]], moment[1]) if isinstance(moment, tuple) else replay.picture(s)
            )
            if image is not showing.image:
                showing.image, showing.jpeg, showing.drawn = image, encode_jpeg(image, JPEG_QUALITY), showing.drawn + 1
            showing.moment = moment
        return (f'"{showing.serial}-{showing.drawn}"', showing.jpeg) if showing.jpeg else None

    @cached_property
    def _exhibits(self) -> Exhibits:
        return Exhibits(self._match)

    def _filmed(self, seen: Entry) -> FilmedPlay | None:
        if not (is_filmed(seen) and self._exhibits.can_measure):
            return None
        self._exhibits.game_vision  # noqa: B018 - made before the lock is taken, which the camera may be waiting for
        with self._match.lock:
            return self._exhibits.filmed_play(self._match.history.ledger[seen.id])

    def _footage(self, play: FilmedPlay) -> Footage | None:
        """From memory if it is there, and else from the disk."""
        if video := self._game.feed.video:
            return Stepper(video)
        recorder = self._game.camera_loop.recorder if self._game.camera_loop else None
        if recorder and (clip := recorder.clip(*play.span)):
            return clip
        try:
            review = Review(self._match)
            return review.stepper if is_recorded(review.video, play.frame_t) else None
        except InputError:
            return None


def _lost_challenges(history: GameHistory) -> Counter[str]:
    undone = {line.body.get("undoes") for line in history.lines}
    upheld = {str(line.body.get("request")) for line in history.lines if line.body.get("upheld")} - undone
    return Counter(request.split(":")[1] for request in upheld if request.startswith(RULING_PREFIX))
