"""Reading a formation: who has the ball, which way they play, from where, and what kind of play it is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

from vision.mini_football.coach import CoachInput
from vision.mini_football.formations import PLACE_KICKER_YARDS, Formation, FormationFault, House
from vision.mini_football.gridiron import Gridiron, Man
from vision.mini_football.observations import (
    AWAY,
    GOAL_LINE,
    HOME,
    FigureMark,
    Flag,
    PlayKind,
    PlayResult,
    Stance,
    opponents,
)

LINE_SLACK_YARDS = 3.0
"""Teams that line up further than this from the ball's spot mean another line, and are not offside."""
FREE_KICK_GAP_YARDS = 6.0
SORTED_SHARE = 0.85
"""Two teams face each other if this many stand on their own side of the rest."""
LAST_DOWN = 4
TOUCHBACK_SPOT, BLOCKED_YARDS = 20, 15
SAFETY_KICK = (20, 10)
"""The line of a safety kick, and the gap to the receivers' line."""


@dataclass(frozen=True)
class Situation:
    """What the score sheet expects next."""

    offence: str | None = None
    line: float | None = None
    to_gain: float | None = None
    kickoff: bool = False
    down: int | None = None
    ball_y: float | None = None


@dataclass(frozen=True)
class Dress:
    dark: str = HOME
    """Who wears the darker jersey: `home`, `away` or `offence`."""
    home_toward: int = 1
    """Which way home attacks, as last seen."""
    fixed_ends: bool = False

    def dark_team(self, offence: str | None) -> str:
        return self.dark if self.dark in (HOME, AWAY) else offence or HOME


@dataclass(frozen=True)
class Lineup:
    kind: PlayKind
    offence: str
    offence_dark: bool
    formation: Formation
    to_gain: float | None = None
    note: str = ""
    down: int | None = None

    @property
    def grid(self) -> Gridiron:
        return self.formation.grid

    @property
    def line(self) -> float:
        return self.formation.line

    def team(self, man: Man) -> str:
        return self.offence if man.dark == self.offence_dark else opponents(self.offence)

    def grid_of(self, man: Man) -> Gridiron:
        return self.grid if man.dark == self.offence_dark else self.grid.reversed

    def stance(self, man: Man, mark: FigureMark | None = None) -> Stance:
        x, y, angle = man.pose
        return Stance(round(x, 2), round(y, 2), round(math.degrees(angle) % 360, 1), self.team(man), man.fallen, mark)

    def faults(self, told: CoachInput) -> list[FormationFault]:
        return self.formation.faults(self.kind, self._carrier(told))

    def cautions(self, told: CoachInput) -> list[FormationFault]:
        """What is wrong, but draws no flag under these house rules."""
        warned = self.formation.house.placement == "warn"
        return list(self.formation.misplaced(self.kind, self._carrier(told))) if warned else []

    def _carrier(self, told: CoachInput) -> Man | None:
        return next((man for man in self.formation.offence if man.number == told.carrier), None)

    def flag(self, fault: FormationFault, men: Sequence[Man]) -> Flag:
        team = self.offence if fault.by_offence else opponents(self.offence)
        return Flag(fault.foul, team, fault.text, tuple(i for i, man in enumerate(men) if man in fault.men))


@dataclass(frozen=True)
class NextSnap:
    """How the teams lined up after a down."""

    fronts: dict[bool, float]
    """Of the dark team and the light one, each in its own yards."""

    @classmethod
    def of(cls, men: Sequence[Man], grid: Gridiron) -> "NextSnap | None":
        toward = facing(men)
        if toward is None:
            return None
        dark, light = (fronts[len(fronts) // 4] for fronts in _team_fronts(men, replace(grid, toward=toward)))
        return cls({True: dark, False: light})

    def kick_result(self, kick: Lineup) -> PlayResult | None:
        """Only a good field goal is followed by a kickoff, but any try is: that has no down."""
        if kick.down is None:
            return None
        if GOAL_LINE - sum(self.fronts.values()) >= FREE_KICK_GAP_YARDS:
            return PlayResult.GOOD
        taken_over = self.fronts[not kick.offence_dark]
        for result, spot in (
            (PlayResult.MISSED, max(TOUCHBACK_SPOT, GOAL_LINE - kick.line + PLACE_KICKER_YARDS)),
            (PlayResult.BLOCKED, GOAL_LINE - kick.line + BLOCKED_YARDS),
        ):
            if abs(taken_over - spot) <= LINE_SLACK_YARDS:
                return result
        return None


def facing(men: Sequence[Man]) -> int | None:
    """Which way the dark team attacks, if the teams stand apart as they do before a snap."""
    dark = [man.dark for man in sorted(men, key=lambda man: man.pose[0])]
    if len(set(dark)) < 2:
        return None
    for toward in (1, -1):
        if sum(dark[::toward][: sum(dark)]) >= SORTED_SHARE * sum(dark):
            return toward
    return None


def read_lineup(
    men: Sequence[Man], told: CoachInput, situation: Situation, dress: Dress, house: House, grid: Gridiron
) -> Lineup:
    plan = told.plan
    carrier = next((man for man in men if man.number == told.carrier), None)
    expected = plan.offence or situation.offence
    dark_team = dress.dark_team(expected)
    dark_toward = None if dress.fixed_ends else facing(men)
    dark_grid = replace(grid, toward=dark_toward or dress.home_toward * (1 if dark_team == HOME else -1))
    kind = plan.kind or (PlayKind.KICKOFF if _kicking_off(men, dark_grid, situation, told) else PlayKind.RUN)
    if carrier and (plan.kind or not kind.free_kick) and kind != PlayKind.KICKOFF:
        dark = carrier.dark
    else:
        dark = expected == dark_team if expected else _dark_has_ball(men, dark_grid, kind)
    by_kit = dark_team if dark else opponents(dark_team)
    offence = plan.offence or (by_kit if dress.dark in (HOME, AWAY) else expected or HOME)
    notes = [f"the carrier wears {by_kit}'s kit; swap the teams if that is wrong"] if by_kit != offence else []
    toward = dark_toward * (1 if dark else -1) if dark_toward else dress.home_toward * (1 if offence == HOME else -1)
    grid = replace(grid, toward=toward)
    sides = [man for man in men if man.dark == dark], [man for man in men if man.dark != dark]
    known = situation if situation.offence == offence else Situation()
    line = _line(sides[0], grid, known.line, kind) if plan.line is None else plan.line
    if kind.free_kick and line == SAFETY_KICK[0]:
        house = replace(house, restraining_gap_yards=SAFETY_KICK[1])
    to_gain = known.to_gain if known.line == line else None
    formation = Formation(*sides, grid, line, house, situation.ball_y)
    if not (plan.kind or carrier or kind.free_kick) and (
        formation.kick != PlayKind.PUNT or known.down in (LAST_DOWN, None)
    ):
        kind = formation.kick or kind
    return Lineup(kind, offence, dark, formation, to_gain, "; ".join(notes), known.down)


def _fronts(men: Sequence[Man], grid: Gridiron) -> list[float]:
    return sorted((grid.front(man) for man in men), reverse=True)


def _team_fronts(men: Sequence[Man], dark_grid: Gridiron) -> tuple[list[float], list[float]]:
    """The dark team's forward points and the light team's, foremost first, each in its own yards."""
    return _fronts([m for m in men if m.dark], dark_grid), _fronts([m for m in men if not m.dark], dark_grid.reversed)


def _kicking_off(men: Sequence[Man], dark_grid: Gridiron, situation: Situation, told: CoachInput) -> bool:
    """Only a free kick leaves a wide gap between full teams."""
    dark, light = _team_fronts(men, dark_grid)
    if told.plan.line is not None or not dark or not light:
        return situation.kickoff and told.plan.line is None
    strays = 2 if situation.kickoff and min(len(dark), len(light)) > 4 else 0  # Shadows, or men in the wrong kit.
    wide = GOAL_LINE - dark[strays] - light[strays] >= FREE_KICK_GAP_YARDS - 2 * situation.kickoff
    return wide and (situation.kickoff or told.carrier is None)


def _dark_has_ball(men: Sequence[Man], dark_grid: Gridiron, kind: PlayKind) -> bool:
    """Kickers start from their own half, and an offence has the more men on the line."""
    dark, light = _team_fronts(men, dark_grid)
    if not dark or not light:
        return bool(dark)
    if kind.free_kick:
        return dark[0] < light[0]
    return dark[0] - median(dark) <= light[0] - median(light)


def _line(offence: Sequence[Man], grid: Gridiron, expected: float | None, kind: PlayKind) -> float:
    """The expected line, unless the offence has plainly lined up elsewhere. One man ahead of the rest is offside."""
    fronts = _fronts(offence, grid)
    if not fronts:
        return expected or GOAL_LINE / 2
    seen = fronts[len(fronts) // 4]
    if expected is not None and (kind.free_kick or abs(seen - expected) <= LINE_SLACK_YARDS):
        return expected
    return min(max(math.ceil(seen - 0.25), 1), GOAL_LINE - 1)
