"""Miniature football's box score, yards, drive chart and play diagrams."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.downs import GOAL_LINE
from rules.fields import Fields
from rules.mini_football import MiniFootball
from rules.mini_football.marking import CARRY_ENDS, SACKS, mark, read_carry
from rules.mini_football.state import Phase
from tableref.games import drives
from tableref.games.drives import DriveEnding, Snap
from tableref.games.figures import INK, PAPER, Cell, Dot, Drawing, Figure, FigureGroup, Part, ReportTable, Stroke
from tableref.games.mini_football.game import describe, period_name
from tableref.games.records import Appearance, Played, Record, Stat, Statistics, bars_by_player, both_sides
from vision.mini_football.observations import FigureMark, Play

MOST_YARDS = (-1, 0, 4, 9, 19)
GAINS = ("A loss", "No gain", "1 to 4", "5 to 9", "10 to 19", "20 or more")
HALF_WIDTH_YARDS = 27
VIEW_YARDS = 72
BASE_RADIUS_YARDS = 1.3
LINE_TO_GAIN = "#f2c200"


def count(record: Record[MiniFootball], team: str) -> Counter[str]:
    plays = list(_standing(record))
    counts = drives.count_snaps(_snaps(record), team)
    passes = [
        play.event["end"]
        for play in plays
        if _is_down(play, "play") and play.before.team == team and play.event["kind"] == "pass"
    ]
    counts["sacks"] = sum(end in SACKS for end in passes)
    counts["throws"] = len(passes) - counts["sacks"]
    counts["completions"] = sum(end in CARRY_ENDS for end in passes)
    counts["penalties"] = sum(_offender(play) == team for play in plays)
    return counts


def of_game(record: Record[MiniFootball]) -> list[Figure]:
    diagrams = tuple(
        _diagram(record, play, play.seen) for play in record.plays if _was_filmed(play) and isinstance(play.seen, Play)
    )
    note = "The line-up at the snap and the ball's path, with the offence going right."
    return [
        _score_by_period(record),
        *of_player(both_sides(record)),
        *drives.drive_chart(record, _snaps(record)),
        *([FigureGroup("Play diagrams", diagrams, note)] if diagrams else []),
    ]


def of_player(appearances: Sequence[Appearance[MiniFootball]]) -> Sequence[Figure]:
    def gains(record: Record[MiniFootball], team: str) -> list[str]:
        own = (snap for snap in _snaps(record) if snap.team == team and snap.kind in ("run", "pass"))
        return [GAINS[bisect_left(MOST_YARDS, snap.yards)] for snap in own]

    return bars_by_player("Plays, by yards gained", appearances, GAINS, gains)


def _standing(record: Record[MiniFootball]) -> Iterator[Played[MiniFootball]]:
    """Without the free plays that are undecided, or that an accepted penalty wiped out."""
    held = None
    for play in record.plays:
        if play.after.decision and play.after.flag and not play.before.decision:
            held = play
            continue
        if held and play.event["type"] == "choose" and play.event["choice"] == "decline":
            yield held
        yield play


def _is_down(play: Played[MiniFootball], *types: str) -> bool:
    return play.event["type"] in types and play.before.phase is Phase.SCRIMMAGE


def _offender(play: Played[MiniFootball]) -> str | None:
    if play.event["type"] == "penalty" and not play.event.get("play_on"):
        return str(play.event["team"])
    accepted = play.event["type"] == "choose" and play.event["choice"] == "accept" and play.before.flag
    return play.before.defence if accepted else None


def _snaps(record: Record[MiniFootball]) -> Iterator[Snap]:
    for play in _standing(record):
        game, event = play.before, play.event
        half = (game.period - 1) * 2 // game.options.periods
        snap = Snap(game.team, game.series, "kick", game.series.spot, f"{game.situation}: {describe(event)}", half=half)
        if _is_down(play, "play"):
            yield _carried(replace(snap, kind=event["kind"]), play)
        elif _is_down(play, "punt"):
            yield replace(snap, turnover_or_kick=DriveEnding.PUNT)
        elif _is_down(play, "field-goal"):
            good = event["result"] == "good"
            yield replace(snap, turnover_or_kick=DriveEnding.FIELD_GOAL if good else DriveEnding.MISSED_FIELD_GOAL)
        elif game.down and _offender(play):
            yield replace(snap, kind="penalty", reached=play.after.series.spot, uses_down=False)


def _carried(snap: Snap, play: Played[MiniFootball]) -> Snap:
    if play.event["end"] in ("incomplete", "interception"):
        return replace(snap, turnover_or_kick=DriveEnding.INTERCEPTION if play.event["end"] == "interception" else None)
    carry = read_carry(Fields(play.event, "a play"), snap.team, (*CARRY_ENDS, *SACKS))
    if carry.lost:
        return replace(snap, reached=mark(carry.spot), turnover_or_kick=DriveEnding.FUMBLE)
    return replace(snap, reached=GOAL_LINE if carry.spot >= GOAL_LINE else 0 if carry.spot <= 0 else mark(carry.spot))


def _score_by_period(record: Record[MiniFootball]) -> ReportTable:
    periods: dict[str, Counter[str]] = {}
    for play in record.plays:
        scored = {side.key: play.after.score[side.key] - play.before.score[side.key] for side in record.sides}
        periods.setdefault(period_name(play.before), Counter()).update(scored)
    rows: list[tuple[Cell, ...]] = [
        (side.label, *(scored[side.key] for scored in periods.values()), side.score) for side in record.sides
    ]
    return ReportTable("Score by period", ("", *periods, "Total"), tuple(rows))


def _was_filmed(play: Played[MiniFootball]) -> bool:
    return play.event["type"] in ("play", "kickoff", "punt") and isinstance(play.seen, Play) and bool(play.seen.diagram)


def _diagram(record: Record[MiniFootball], play: Played[MiniFootball], seen: Play) -> Drawing:
    top, bottom = -HALF_WIDTH_YARDS, HALF_WIDTH_YARDS
    parts: list[Part] = [*drives.field(top, bottom), *drives.yard_numbers(bottom - 2.5, 3)]
    parts.append(Stroke(((seen.line, top), (seen.line, bottom)), INK, dashed=True))
    if play.before.down:
        gain = play.before.series.line_to_gain
        parts.append(Stroke(((gain, top), (gain, bottom)), LINE_TO_GAIN, 2))
    colours = {side.key: side.colour for side in record.sides}
    for stance, at in zip(seen.formation, seen.diagram, strict=False):
        parts.append(
            Dot(
                at,
                BASE_RADIUS_YARDS,
                colours.get(stance.team, INK),
                INK if stance.mark is FigureMark.CARRIER else PAPER,
            )
        )
    if seen.track:
        parts += [Stroke(seen.track, INK, 2), Dot(seen.track[-1], BASE_RADIUS_YARDS * 0.7, INK)]
    along = [x for x, _ in (*seen.diagram, *seen.track)]
    middle, reach = (min(along) + max(along)) / 2, max(VIEW_YARDS, max(along) - min(along) + 6) / 2
    title = f"{record.side(play.before.team).label}: {describe(play.event)}"
    return Drawing(title, ((middle - reach, top), (middle + reach, bottom)), tuple(parts), play.before.situation)


STATISTICS = Statistics(
    stats=(
        *drives.STATS,
        Stat("completion_percent", "Passes completed", ("completions", "throws"), percent=True),
        Stat("sacks", "Times sacked"),
    ),
    count=count,
    of_game=of_game,
    of_player=of_player,
)
