"""Four downs to gain ten yards, as both kinds of American football count them."""

from dataclasses import dataclass

from rules.fields import Fields

GOAL_LINE = 100
MIDFIELD = 50
END_ZONE_YARDS = 10
TOUCHBACK_SPOT = 20
SAFETY_KICK_SPOT = 20
YARDS_TO_GAIN = 10
DOWNS = 4
ORDINALS = ("1st", "2nd", "3rd", "4th")

TOUCHDOWN_POINTS = 6
FIELD_GOAL_POINTS = 3
SAFETY_POINTS = 2
PAT_POINTS = 1
CONVERSION_POINTS = 2

POSITION_KEYS = ("spot", "down", "to_go")


@dataclass(frozen=True)
class Series:
    """A set of downs. Yards count from the own goal line of the team in possession."""

    spot: int
    down: int
    line_to_gain: int

    @property
    def to_go(self) -> int:
        return self.line_to_gain - self.spot

    @property
    def out_of_downs(self) -> bool:
        return self.down > DOWNS

    def moved_to(self, spot: int, *, uses_down: bool) -> "Series":
        if spot >= self.line_to_gain:
            return first_down(spot)
        return Series(spot, self.down + 1 if uses_down else self.down, self.line_to_gain)

    def set_from(self, fields: Fields) -> "Series":
        """As `start` or an adjustment leaves it. What is not named stays, but goal to go does not travel."""
        spot = fields.whole("spot", self.spot, 1, GOAL_LINE - 1)
        to_goal = GOAL_LINE - spot
        usual = YARDS_TO_GAIN if self.line_to_gain == GOAL_LINE and spot != self.spot else self.to_go
        to_go = fields.whole("to_go", min(usual, to_goal), 1, to_goal)
        return Series(spot, fields.whole("down", self.down, 1, DOWNS), spot + to_go)


def first_down(spot: int) -> Series:
    return Series(spot, 1, min(spot + YARDS_TO_GAIN, GOAL_LINE))


def yard_line(spot: int, team: str, opponents: str) -> str:
    """`the Blue 31`, for Red's spot 69."""
    if spot == MIDFIELD:
        return "midfield"
    return f"the {team.title()} {spot}" if spot < MIDFIELD else f"the {opponents.title()} {GOAL_LINE - spot}"


def down_and_distance(series: Series, team: str, opponents: str) -> str:
    """`2nd and 4 at the Blue 31`."""
    distance = "goal" if series.line_to_gain == GOAL_LINE else series.to_go
    return f"{ORDINALS[series.down - 1]} and {distance} at {yard_line(series.spot, team, opponents)}"


def yards_in_words(yards: int) -> str:
    return f"{yards} yard" if abs(yards) == 1 else f"{yards} yards"


def gain_in_words(yards: int) -> str:
    if yards == 0:
        return "no gain"
    return f"a {'gain' if yards > 0 else 'loss'} of {yards_in_words(abs(yards))}"
