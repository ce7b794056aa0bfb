"""A competition: its rules, who is in it, and its fixtures."""

import hashlib
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from common.errors import InputError
from rules.engine import Json

MOST_ENTRANTS = 256
MOST_FIXTURES = 40_000
GAMES_START = "games"
"""The handicap that suits any game: games in hand at the start of a match."""
BOTH = "both"


class Format(StrEnum):
    WINNER_STAYS_ON = "winner-stays-on"
    ROUND_ROBIN = "round-robin"
    KNOCKOUT = "knockout"
    GROUPS = "groups"
    SWISS = "swiss"
    LEAGUE = "league"


ALL_PLAY_ALL = (Format.ROUND_ROBIN, Format.GROUPS, Format.LEAGUE)


class TieBreak(StrEnum):
    HEAD_TO_HEAD = "head-to-head"
    WINS = "wins"
    GAME_DIFFERENCE = "game-difference"
    SCORE_DIFFERENCE = "score-difference"
    SCORED = "scored"
    BUCHHOLZ = "buchholz"
    SONNEBORN_BERGER = "sonneborn-berger"


USUAL_TIE_BREAKS = (TieBreak.HEAD_TO_HEAD, TieBreak.GAME_DIFFERENCE, TieBreak.SCORE_DIFFERENCE, TieBreak.SCORED)
SWISS_TIE_BREAKS = (TieBreak.BUCHHOLZ, TieBreak.SONNEBORN_BERGER, TieBreak.SCORE_DIFFERENCE)


class Presence(StrEnum):
    PRESENT = "present"
    AWAY = "away"
    """Not here for now. Their fixtures wait."""
    WITHDRAWN = "withdrawn"


BestOf = Annotated[int, Field(ge=1, le=25)]
Points = Annotated[int, Field(ge=0, le=100)]


class Rules(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    game: str
    format: Format
    options: Json = Field({}, description="The game's own, as in a log's header.")
    doubles: bool = False
    best_of: BestOf = 1
    knockout_best_of: BestOf | None = Field(None, description="By default, as `best_of`.")
    legs: int = Field(1, ge=1, le=10, description="How often each pair meets, where all play all.")
    finalists: int = Field(0, ge=0, le=64, description="How many of the table go on to a knockout.")
    groups: int = Field(2, ge=2, le=32)
    advance: int = Field(2, ge=1, le=8, description="How many of each group go on.")
    rounds: int = Field(0, ge=0, le=15, description="Of a Swiss. 0 is enough to leave one unbeaten.")
    most_in_a_row: int = Field(0, ge=0, le=100, description="Matches before the winner must queue too; 0 is any.")
    matches_an_evening: int = Field(0, ge=0, le=100, description="For each entrant in a league; 0 is any.")
    win_points: Points = 2
    draw_points: Points = 1
    loss_points: Points = 0
    tie_breaks: tuple[TieBreak, ...] | None = Field(None, max_length=len(TieBreak))
    withdrawals: Literal["forfeit", "strike-out"] = Field(
        "forfeit", description="`strike-out` removes the results of one who leaves with under half played."
    )
    handicap: str | None = Field(None, description="`games`, or one of the game's own.")

    @property
    def stated_tie_breaks(self) -> tuple[TieBreak, ...]:
        usual = SWISS_TIE_BREAKS if self.format is Format.SWISS else USUAL_TIE_BREAKS
        return usual if self.tie_breaks is None else self.tie_breaks

    @property
    def has_knockout(self) -> bool:
        return self.format in (Format.KNOCKOUT, Format.GROUPS) or self.finalists > 0


@dataclass(frozen=True)
class Entrant:
    players: tuple[str, ...]
    id: str
    presence: Presence = Presence.PRESENT
    handicap: int = 0
    departure: int = 0
    """1 for the first to withdraw, and so on. Of two who have both gone, the first to go forfeits."""
    arrival: int = 0
    """How many matches had been decided when they last joined the queue."""


@dataclass(frozen=True, slots=True)
class Fixture:
    """One match between two entrants, of one game or several."""

    id: str
    home: str
    away: str | None
    """None for a bye."""
    round: int
    slot: int = 0
    group: int = 0
    knockout: bool = False
    forfeit: str | None = None
    """The entrant who gave it up, or `BOTH`."""
    elsewhere: bool = False
    """Whether it is being played at another table."""

    @property
    def pair(self) -> tuple[str, ...]:
        return (self.home,) if self.away is None else (self.home, self.away)


@dataclass(frozen=True)
class Competition:
    id: str
    name: str
    date: str
    rules: Rules
    entrants: tuple[Entrant, ...] = ()
    """In the order of their seeding."""
    fixtures: tuple[Fixture, ...] = ()
    closed: bool = False
    kept: tuple[str, ...] = ()
    """The disputes in which the organiser let the knockout stand as it was played."""
    featured: float = 0.0
    """When it was last put on the screens. They show the latest."""

    @cached_property
    def entrants_by_id(self) -> dict[str, Entrant]:
        return {entrant.id: entrant for entrant in self.entrants}

    @cached_property
    def fixtures_by_id(self) -> dict[str, Fixture]:
        return {fixture.id: fixture for fixture in self.fixtures}

    def entrant(self, entrant_id: str) -> Entrant:
        if entrant_id not in self.entrants_by_id:
            raise InputError(f"that player is not in {self.name}; reload the page")
        return self.entrants_by_id[entrant_id]

    def having(self, *presences: Presence) -> list[str]:
        return [entrant.id for entrant in self.entrants if entrant.presence in presences]

    def stage(self, knockout: bool) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.knockout == knockout]

    def fixture_id(self, home: str, away: str | None, meeting: int, knockout: bool = False) -> str:
        """The same two in the same leg or round always have the same id, so their games find it again."""
        identity = self.id, knockout, meeting, sorted((home, away or ""))
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]

    def pairing(self, home: str, away: str | None, round_number: int, slot: int, knockout: bool = False) -> Fixture:
        """With whatever the organiser has said of it, if it is a fixture already."""
        fixture_id = self.fixture_id(home, away, round_number, knockout)
        fixture = self.fixtures_by_id.get(fixture_id) or Fixture(
            fixture_id, home, away, round_number, slot, 0, knockout
        )
        return replace(fixture, slot=slot)
