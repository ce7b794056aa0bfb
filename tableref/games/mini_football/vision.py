"""Miniature football's view of one table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from calibration.boards.models import MiniFootballBoard
from calibration.table import Table
from common.errors import InputError
from common.shapes import Exhibit, Shape
from rules.engine import Json
from rules.mini_football.state import MiniFootball, Phase
from tableref.games.mini_football.pictures import Artist
from tableref.games.mini_football.plans import SNAP_KINDS, opening_plan, pixel, read_plays
from tableref.games.mini_football.settings import FIRST_PLAY, SETTINGS
from tableref.games.vision import GameVision, Pointer, Rerun, StillReading
from vision.mini_football.formations import House
from vision.mini_football.lineups import Dress, Situation
from vision.mini_football.observations import AWAY, HOME, Figure, FigureMark, Play, PlayKind
from vision.mini_football.tracker import PlayTracker
from vision.observation import Activity, Observation, Piece
from vision.sources.frame import Frame

LIMITS = {
    "neutral_zone": 10,
    "line_depth": 10,
    "pivots": 11,
    "stoppages": 11,
    "automatic_pitch": 10,
    "hash_gap": 1,
    "run_box": 50,
}
SNAP_POINTERS = (
    Pointer("carrier", "Ball carrier"),
    Pointer("passer", "Quarterback, for a pass"),
    Pointer("punter", "Punter"),
    Pointer("kicker", "Place kicker"),
)
KICKOFF_POINTERS = (Pointer("carrier", "Returner"), Pointer("ball", "The ball, for an onside kick"))
CATCHER = Pointer("catcher", "Who took the ball")
HOME_FIGURE = Pointer("home_figure", "Any home figure, to set the teams")


def _house(settings: Mapping[str, Any]) -> House:
    for key, most in LIMITS.items():
        if not 0 <= (settings[key] or 0) <= most:
            raise InputError(f"--{key.replace('_', '-')} is from 0 to {most}, not {settings[key]:g}")
    return House(
        settings["neutral_zone"],
        settings["line_depth"],
        settings["stacking"],
        pivots=int(settings["pivots"]),
        stoppages=math.inf if settings["stoppages"] is None else settings["stoppages"],
        turn_and_burn=settings["turn_and_burn"],
        pitch_lengths=settings["automatic_pitch"],
        sticks=settings["passing"] == "sticks",
        hash_gap=settings["hash_gap"] if settings["ball_spot"] == "hashes" else 0,
        run_box_yards=settings["run_box"],
        placement=settings["placement"],
    )


class MiniFootballVision(GameVision[MiniFootball]):
    def __init__(self, table: Table[MiniFootballBoard], settings: Mapping[str, Any]) -> None:
        self._table, self._artist = table, Artist(table.board)
        given = {key: value for key, value in settings.items() if value is not None}
        self._settings = {option.key: option.default for option in SETTINGS} | given
        self._kickoff = False

    @cached_property
    def tracker(self) -> PlayTracker:  # type: ignore[override]
        """Built only when frames come: the evidence for an old log needs neither the networks nor the plays file."""
        settings, goal = self._settings, self._settings["home_goal"]
        for key in (*SNAP_KINDS, "catcher", "ball", "home_figure"):
            self._check_on_field(pixel(settings, key), f"--{key.replace('_', '-')}")
        house = _house(settings)
        dress = Dress(settings["dark"], -1 if goal == "high" else 1, fixed_ends=goal != "auto")
        opening, plans = opening_plan(settings), read_plays(Path(settings["plays"])) if settings["plays"] else []
        if opening and plans and not (opening.carrier_px or opening.kind):
            first = replace(plans[0], offence=plans[0].offence or opening.offence, line=plans[0].line or opening.line)
            opening, plans = None, [first, *plans[1:]]
        return PlayTracker(self._table, house, dress, opening, plans, pixel(settings, "home_figure"))

    def look(self, frames: Sequence[Frame]) -> StillReading:
        """With a line of scrimmage given, the call is on the formation."""
        self.tracker.expect(Situation(self._settings["offence"]))
        self.tracker.feed(frames[0])
        figures, call, lines = self.tracker.pieces, None, []
        counts = ", ".join(f"{sum(figure.team == team for figure in figures)} {team}" for team in (HOME, AWAY))
        detail = f"{sum(figure.fallen for figure in figures)} fallen."
        if self._settings["line"] is not None and figures:
            lineup, flags = self.tracker.lineup(), self.tracker.flags()
            call = {
                "flags": [
                    {"foul": flag.foul, "team": flag.team, "text": flag.text, "figures": flag.figures} for flag in flags
                ]
            }
            detail = " ".join(f"Flag on {flag.team}: {flag.text}." for flag in flags) or "The formation is legal."
            lines = list(self._artist.lines(lineup.grid, lineup.line, None))
        else:
            figures = [replace(figure, mark=None, note="") for figure in figures]
        return StillReading(tuple(figures), Exhibit(counts, detail, (*lines, *self._artist.figures(figures))), call)

    def exhibit(self, observation: Observation) -> Exhibit:
        assert isinstance(observation, Play)
        return self._artist.exhibit(observation)

    def piece_shapes(self, pieces: Sequence[Piece]) -> Sequence[Shape]:
        lineup = self.tracker.line_up_at()
        guides = (
            self._artist.guides(replace(lineup, kind=PlayKind.KICKOFF) if self._kickoff else lineup) if lineup else ()
        )
        return [*guides, *self._artist.figures([piece for piece in pieces if isinstance(piece, Figure)])]

    def board_shapes(self) -> Sequence[Shape]:
        return self._artist.field()

    def brief(self, state: MiniFootball) -> None:
        tracker, options = self.tracker, state.options
        self._kickoff = state.phase in (Phase.TOSS, Phase.CHOICE, Phase.KICKOFF)
        to_gain = state.series.spot + state.to_go if state.to_go else None
        tracker.expect(Situation(state.possession, state.spot, to_gain, state.phase is Phase.KICKOFF, state.down))
        setup_s = float(options.offence_setup_seconds or math.inf), float(options.defence_setup_seconds or math.inf)
        tracker.house = replace(tracker.house, restraining_gap_yards=options.restraining_gap, setup_s=setup_s)

    def pointers(self) -> Sequence[Pointer]:
        tracker = self.tracker
        if tracker.activity == Activity.MOVING:
            return ()
        if not (tracker.down and tracker.stopped):
            return (*(KICKOFF_POINTERS if self._kickoff else SNAP_POINTERS), HOME_FIGURE)
        if self._kickoff and tracker.lineup().kind.free_kick:
            return (CATCHER, *KICKOFF_POINTERS)
        return (CATCHER,) if tracker.down.told.carrier is not None else (CATCHER, *SNAP_POINTERS)

    def rerun(self, observation: Observation) -> Rerun:
        """Everyone is tapped where he stands at the snap, and keeps his identity from there."""
        assert isinstance(observation, Play)
        play, table = observation, self._table
        settings: Json = {
            key: value for key, value in self._settings.items() if key not in FIRST_PLAY and value is not None
        }
        settings["offence"] = play.offence
        if play.play.free_kick:
            return Rerun(KICKOFF_POINTERS, play.snap_t, settings)
        settings["line"] = play.line
        named = [(stance.x, stance.y) for stance in play.formation if stance.mark == FigureMark.CARRIER]
        if not named or play.play not in (PlayKind.PASS, PlayKind.PUNT):
            return Rerun(SNAP_POINTERS, play.snap_t, settings)
        key = "passer" if play.play == PlayKind.PASS else "punter"
        settings[key] = table.camera.project(named[0], table.board.base.height).tolist()
        return Rerun((CATCHER, *SNAP_POINTERS), play.snap_t, settings)

    def point(self, key: str, px: tuple[float, float]) -> None:
        self._check_on_field(px, "that tap")
        if self.tracker.activity == Activity.MOVING:
            raise InputError("wait until the board is switched off")
        if key in SNAP_KINDS:
            self.tracker.name_carrier(px, SNAP_KINDS[key])
            return
        taps = {
            "catcher": self.tracker.name_catcher,
            "ball": self.tracker.place_ball,
            "home_figure": self.tracker.name_home,
        }
        if key not in taps:
            raise InputError(f"{key!r} is not something to tap in miniature football")
        taps[key](px)

    def _check_on_field(self, px: tuple[float, float] | None, name: str) -> None:
        if px is None:
            return
        board, camera = self._table.board, self._table.camera
        margin = board.figure.height
        in_picture = all(-1 <= at <= side for at, side in zip(px, camera.size_px, strict=True))
        if not in_picture or not all(
            -margin <= at <= side + margin for at, side in zip(camera.unproject(px), board.size, strict=True)
        ):
            raise InputError(f"{name}: pixel {px[0]:.0f},{px[1]:.0f} is not on the field")
