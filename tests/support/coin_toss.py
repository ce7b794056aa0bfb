"""A small game from outside tableref's packages: a bright coin lands left or right, and scores for that side."""

from collections import Counter
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np

from tableref import plugins as kit

SIDES = ("left", "right")


@dataclass(frozen=True)
class Tally:
    target: int
    left: int = 0
    right: int = 0
    now: float = 0

    @property
    def winner(self):
        return next((side for side in SIDES if getattr(self, side) >= self.target), None)

    @property
    def over(self):
        return self.winner is not None

    def view(self):
        return {"score": {"left": self.left, "right": self.right}, "winner": self.winner}


def land(tally, event):
    side = event.choice("side", SIDES)
    return kit.because(f"A point to {side.title()}.", replace(tally, **{side: getattr(tally, side) + 1}))


def scoreboard(tally):
    sides = tuple(kit.Side(side, side.title(), "teal", getattr(tally, side)) for side in SIDES)
    return kit.Scoreboard(sides, f"First to {tally.target}", over=tally.over, winner=tally.winner)


GAME = kit.Game(
    name="coin-toss",
    title="Coin toss",
    engine=kit.Rulebook(
        opening=lambda options: Tally(options.only("target").whole("target", 5, low=1)),
        pass_time=lambda tally, t: kit.Step(replace(tally, now=t)),
        rules={"toss": land},
        set_by_hand=lambda tally, changes: kit.Step(replace(tally, left=changes.whole("left", tally.left))),
    ),
    scoreboard=scoreboard,
    actions=lambda tally: [kit.Action(it, "Toss", {"type": "toss", "side": it}) for it in SIDES if not tally.over],
    adjustable=lambda tally: [kit.Option("left", "Left's points", kit.Kind.NUMBER, tally.left)],
    describe=lambda event: f"It lands {event.get('side')}",
    rulebook=(("The game", "Toss the coin onto your half."),),
)


@dataclass(frozen=True, kw_only=True)
class Landing(kit.Observation):
    kind = "landing"
    px: tuple[float, float]
    width_px: int


class CoinReferee(kit.Referee):
    observations = (Landing,)
    calls = MappingProxyType({"toss": "Tosses"})

    def judge(self, state, observation):
        return kit.Verdict(({"type": "toss", "side": SIDES[2 * observation.px[0] > observation.width_px]},))


def coins(frame):
    rows, columns = np.nonzero(frame.grey > 200)
    return (kit.Piece(kind="coin", px=(float(columns.mean()), float(rows.mean()))),) if len(rows) else ()


class CoinTracker(kit.Tracker):
    activity, pieces, camera, board_lost = kit.Activity.WAITING, (), None, False

    def feed(self, frame):
        before, self.pieces = self.pieces, coins(frame)
        when = {"t": frame.t, "began": frame.t, "frame": frame.index, "frame_t": frame.t}
        return [Landing(**when, px=coin.px, width_px=frame.size[0]) for coin in self.pieces if not before]

    def finish(self):
        return ()


class CoinVision(kit.GameVision):
    def __init__(self):
        self.tracker = CoinTracker()

    def look(self, frames):
        found = coins(frames[-1])
        return kit.StillReading(found, kit.Exhibit("The coin", "", self.piece_shapes(found)))

    def exhibit(self, observation):
        return kit.Exhibit("The coin", "", (kit.Circle(observation.px, 12, kit.Ink.FOCUS),))

    def piece_shapes(self, pieces):
        return tuple(kit.Circle(piece.px, 12, kit.Ink.PIECE) for piece in pieces)


class CoinToss(kit.GamePlugin):
    name = "coin-toss"
    board_kind = None

    def descriptor(self):
        return GAME

    def rule_options(self):
        return (kit.Option("target", "The score that wins", kit.Kind.NUMBER, 5),)

    def presets(self):
        return (kit.Preset("quick", "First to two", {"target": 2}),)

    def referee(self, settings, live):
        return CoinReferee(settings, live)

    def vision(self, table, settings):
        return CoinVision()

    def statistics(self):
        def count(record, side):
            return Counter(landed=sum(play.event.get("side") == side for play in record.plays))

        return kit.Statistics((kit.Stat("landed", "Coins landed"),), count, lambda _: (), lambda _: ())
