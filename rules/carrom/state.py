"""A match of carrom at one moment. Players and teams go by their starting seats, wherever they sit now."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction

from rules.engine import Json
from rules.teams import PerTeam, each, opponent

SIDES = ("south", "east", "north", "west")
BLACK, WHITE = COLOURS = ("black", "white")
QUEEN = "coloured"
STRIKER = "striker"
KINDS = (*COLOURS, QUEEN)
PIECES_EACH = 9
ALL_NINE, NO_DUES, NEITHER = each(COLOURS, PIECES_EACH), each(COLOURS, 0), each(COLOURS, False)


class Phase(StrEnum):
    BREAK = "break"
    PLAY = "play"
    TOSS = "toss"
    OVER = "over"


class Queen(StrEnum):
    ON_BOARD = "board"
    PENDING = "pending"
    COVERED_BY_BLACK = BLACK
    COVERED_BY_WHITE = WHITE


@dataclass(frozen=True)
class Options:
    sides: tuple[str, ...]
    points: int
    boards: int
    best_of: int
    queen_points: int
    queen_cutoff: int
    change_sides: bool
    back_shots: bool
    striker_ends_turn: bool


@dataclass(frozen=True)
class Pieces:
    """The board being played, racked by default. Whatever must go back counts as being back."""

    left: PerTeam[int] = ALL_NINE
    dues: PerTeam[int] = NO_DUES
    opened: PerTeam[bool] = NEITHER
    queen: Queen = Queen.ON_BOARD
    returned: tuple[str, ...] = ()
    """What the latest strike, and any foul since, has sent back out of the pockets."""
    jumped: tuple[str, ...] = ()
    """What the latest strike sent off the board."""

    @property
    def remaining(self) -> dict[str, int]:
        return {**self.left.as_dict(), QUEEN: int(self.queen is Queen.ON_BOARD)}


@dataclass(frozen=True)
class StrikeEvent:
    seat: str
    touched: bool
    sunk: tuple[str, ...]
    off_board: tuple[str, ...]
    fouls: tuple[str, ...]

    @property
    def cost(self) -> int:
        return bool(self.fouls) + (STRIKER in self.sunk)


@dataclass(frozen=True)
class BoardResult:
    winner: str
    points: int


@dataclass(frozen=True)
class Carrom:
    options: Options
    score: PerTeam[int]
    games: PerTeam[int]
    board: int = 1
    phase: Phase = Phase.BREAK
    pieces: Pieces = Pieces()
    shooter: str = ""
    """The seat on turn."""
    breaker: str = ""
    strokes: int = 0
    moves: int = 0
    """How many seats along everyone has moved."""
    sides_changed: bool = False
    """Whether they have done so since the last board."""
    first_breaker: int = 0
    """The number of the player who broke the match's first board."""
    last_board: BoardResult | None = None
    last_fouls: tuple[str, ...] = ()
    last_strike: "tuple[Carrom, StrikeEvent] | None" = None
    """If the latest event was a strike: the match before it, and the strike, which a late drop may yet change."""
    winner: str | None = None
    ended_by: str | None = None
    now: Fraction = Fraction(0)

    @property
    def over(self) -> bool:
        return self.phase is Phase.OVER

    @property
    def under_way(self) -> bool:
        """Whether a board has begun, so that there is a turn and the teams have colours."""
        return self.phase in (Phase.BREAK, Phase.PLAY)

    @property
    def teams(self) -> tuple[str, str]:
        return self.score.teams

    @property
    def game_number(self) -> int:
        return sum(self.games.values) + 1

    def seat_after(self, seat: str, places: int = 1) -> str:
        sides = self.options.sides
        return sides[(sides.index(seat) + places) % len(sides)]

    def seat_of(self, player: str) -> str:
        return self.seat_after(player, self.moves)

    def player_at(self, seat: str) -> str:
        return self.seat_after(seat, -self.moves)

    def team_at(self, seat: str) -> str:
        return self.teams[self.options.sides.index(self.player_at(seat)) % 2]

    def opponents_at(self, seat: str) -> str:
        return opponent(self.teams, self.team_at(seat))

    def players_of(self, team: str) -> tuple[str, ...]:
        return self.options.sides[self.teams.index(team) :: 2]

    def colour_of(self, team: str) -> str:
        return WHITE if team == self.team_at(self.breaker) else BLACK

    def colour_at(self, seat: str) -> str:
        return self.colour_of(self.team_at(seat))

    def team_playing(self, colour: str) -> str:
        return self.team_at(self.breaker) if colour == WHITE else self.opponents_at(self.breaker)

    def breaker_in_turn(self) -> str:
        """The seat of the player whose turn it is to break this board."""
        first = self.options.sides[self.first_breaker]
        return self.seat_of(self.seat_after(first, self.game_number + self.board - 2))

    def racked(self, breaker: str, phase: Phase = Phase.BREAK) -> "Carrom":
        return replace(
            self, phase=phase, pieces=Pieces(), breaker=breaker, shooter=breaker, strokes=0, last_strike=None
        )

    def view(self) -> Json:
        pieces, last = self.pieces, self.last_board
        return {
            "phase": self.phase.value,
            "turn": self.shooter if self.under_way else None,
            "breaker": self.breaker if self.under_way else None,
            "strokes": self.strokes,
            "colours": {team: self.colour_of(team) for team in self.teams} if self.under_way else None,
            "remaining": pieces.remaining,
            "queen": pieces.queen.value,
            "dues": pieces.dues.as_dict(),
            "opened": pieces.opened.as_dict(),
            "board": self.board,
            "score": self.score.as_dict(),
            "games": self.games.as_dict(),
            "seats": {player: self.seat_of(player) for player in self.options.sides},
            "last_board": last and {"winner": last.winner, "points": last.points},
            "last_fouls": list(self.last_fouls),
            "winner": self.winner,
            "ended_by": self.ended_by,
        }
