"""Pocket AFL's box score, scoring by quarter and dice fairness."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import erfc, exp, pi, sqrt

from rules.pocket_afl import PocketAfl
from rules.pocket_afl.dice import FACES, DieName, Effect
from tableref.games.figures import FAINT, Bars, Cell, ChartSeries, Figure, ReportTable
from tableref.games.records import Appearance, Played, Record, Stat, Statistics, bars_by_player, both_sides

NUMBERS = range(1, FACES + 1)
FEWEST_ROLLS = 30
"""The chi-squared test needs five rolls expected on each face."""
SUSPICIOUS = 0.01
"""Several dice are tested at once, so the usual 5 % would accuse a fair one in many games."""
SHOTS = {Effect.GOAL: "Goal", Effect.BEHIND: "Behind", Effect.CONTEST: "Smothered", Effect.TURNOVER: "On the full"}


def count(record: Record[PocketAfl], team: str) -> Counter[str]:
    counts = Counter(goals=record.last.goals[team], behinds=record.last.behinds[team])
    counts["scoring_shots"] = counts["goals"] + counts["behinds"]
    counts["rerolls"] = sum(play.event["type"] == "reroll" and play.after.team == team for play in record.plays)
    for roll in _standing_rolls(record):
        own, effect, die = roll.before.team == team, _effect(roll), roll.before.due
        counts["rolls"] += own
        counts["turnovers"] += own and effect is Effect.TURNOVER
        counts["shots"] += own and die is DieName.FORWARD
        counts["marks"] += own and die is DieName.PASS and effect is Effect.KEEP
        counts["contests"] += die is DieName.CONTEST
        counts["contests_won"] += die is DieName.CONTEST and roll.after.team == team
    return counts


def of_game(record: Record[PocketAfl]) -> list[Figure]:
    return [_by_quarter(record), *of_player(both_sides(record))]


def of_player(appearances: Sequence[Appearance[PocketAfl]]) -> Sequence[Figure]:
    def shots(record: Record[PocketAfl], team: str) -> list[str]:
        own = (roll for roll in _standing_rolls(record) if roll.before.team == team)
        return [SHOTS[_effect(roll)] for roll in own if roll.before.due is DieName.FORWARD]

    return bars_by_player("Shots at goal", appearances, list(SHOTS.values()), shots)


def dice_fairness(records: Sequence[Record[PocketAfl]]) -> list[Figure]:
    """A roll that was cancelled was still thrown, so it counts here."""
    dice: dict[str, Counter[int]] = {}
    for roll in (play for record in records for play in record.plays if play.event["type"] == "roll"):
        colour = roll.measured.get("colour")
        name = f"{colour} die" if isinstance(colour, str) else f"{roll.before.due} die"
        dice.setdefault(name.capitalize(), Counter())[int(roll.event["face"])] += 1
    if not dice:
        return []
    every: Counter[int] = sum(dice.values(), Counter())
    series = ChartSeries("All dice", FAINT, tuple(every[number] for number in NUMBERS))
    rows = [_fairness_row("All dice", every), *(_fairness_row(*die) for die in sorted(dice.items()) if len(dice) > 1)]
    note = (
        "Chance is how often a fair die would be at least this uneven (a chi-squared test). "
        "Dice go by their colour where the camera saw them."
    )
    return [
        Bars(
            "Faces rolled",
            tuple(map(str, NUMBERS)),
            (series,),
            "The line is a fair die's average.",
            every.total() / FACES,
        ),
        ReportTable("Dice fairness", ("", "Rolls", *map(str, NUMBERS), "Chance", "Verdict"), tuple(rows), note),
    ]


def chance_if_fair(counts: Sequence[int]) -> float:
    """The upper tail of chi-squared with five degrees of freedom, which has a closed form."""
    expected = sum(counts) / FACES
    x = sum((count - expected) ** 2 for count in counts) / expected
    return erfc(sqrt(x / 2)) + sqrt(2 * x / pi) * exp(-x / 2) * (1 + x / 3)


def _fairness_row(name: str, faces: Counter[int]) -> tuple[Cell, ...]:
    counts = [faces[number] for number in NUMBERS]
    if faces.total() < FEWEST_ROLLS:
        return name, faces.total(), *counts, None, "Too few to tell"
    chance = chance_if_fair(counts)
    shown = "under 0.1%" if chance < 0.001 else f"{chance:.1%}"
    return name, faces.total(), *counts, shown, "Looks uneven" if chance < SUSPICIOUS else "No sign of bias"


def _standing_rolls(record: Record[PocketAfl]) -> list[Played[PocketAfl]]:
    rolls = []
    for play in record.plays:
        if play.event["type"] == "roll":
            rolls.append(play)
        elif play.event["type"] == "reroll":
            rolls.pop()
    return rolls


def _effect(roll: Played[PocketAfl]) -> Effect:
    return roll.before.face(int(roll.event["face"])).effect


def _by_quarter(record: Record[PocketAfl]) -> ReportTable:
    ends = {play.before.quarter: play.after for play in record.plays} | {record.last.quarter: record.last}

    def scores(team: str) -> Iterator[str]:
        return (f"{end.goals[team]}.{end.behinds[team]} ({end.score[team]})" for _, end in sorted(ends.items()))

    rows = tuple((side.label, *scores(side.key)) for side in record.sides)
    columns = ("", *(f"Q{quarter}" for quarter in sorted(ends)))
    return ReportTable("Score at each break", columns, rows, "Goals, behinds and points so far.")


STATISTICS = Statistics(
    stats=(
        Stat("goals", "Goals"),
        Stat("behinds", "Behinds"),
        Stat("accuracy_percent", "Accuracy", ("goals", "scoring_shots"), percent=True),
        Stat("shots", "Shots at goal"),
        Stat("marks", "Marks"),
        Stat("contest_percent", "Contests won", ("contests_won", "contests"), percent=True),
        Stat("turnovers", "Turnovers"),
        Stat("rolls", "Rolls"),
        Stat("rerolls", "Rerolls"),
    ),
    count=count,
    of_game=of_game,
    of_player=of_player,
    of_all=dice_fairness,
)
