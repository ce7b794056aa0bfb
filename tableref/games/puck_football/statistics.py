"""Puck football's box score, drive chart and map of where slides stopped."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from calibration.boards.models import PuckFootballBoard, Zone
from rules.downs import GOAL_LINE
from rules.fields import Fields
from rules.puck_football import PuckFootball
from rules.puck_football.plays import score_reading
from rules.puck_football.readings import Lane, SlideReading, SlideResult
from rules.puck_football.slides import counted_reading
from rules.puck_football.state import Declaration, Phase
from tableref.games import drives
from tableref.games.drives import DriveEnding, Snap
from tableref.games.figures import FAINT, FOUL, GRASS, PAPER, Area, Dot, Drawing, Figure, Part, Stroke, Words, box
from tableref.games.puck_football.game import describe
from tableref.games.records import Appearance, Played, Record, Stat, Statistics, bars_by_player, both_sides, point

TURNOVERS = {SlideResult.FUMBLE: DriveEnding.FUMBLE, SlideResult.INTERCEPTION: DriveEnding.INTERCEPTION}
TROUGH_MM = 60
LABEL_MM = 15
STOP_RADIUS_MM = 7


def count(record: Record[PuckFootball], team: str) -> Counter[str]:
    snaps = _snaps(record)
    counts = drives.count_snaps(snaps, team)
    counts["penalties"] = sum(snap.kind == "penalty" and (snap.team == team) == (snap.yards <= 0) for snap in snaps)
    for slide in _slides(record, team):
        reading = _reading(slide)
        counts["slides"] += 1
        counts["hangers"] += reading.scoring_hanger
        counts["on_target"] += reading.scoring_hanger or reading.result in (SlideResult.GAIN, SlideResult.RING)
    return counts


def of_game(record: Record[PuckFootball]) -> list[Figure]:
    return [*drives.drive_chart(record, _snaps(record)), *of_player(both_sides(record))]


def of_player(appearances: Sequence[Appearance[PuckFootball]]) -> list[Figure]:
    def results(record: Record[PuckFootball], team: str) -> list[str]:
        return [_reading(slide).result.title() for slide in _slides(record, team)]

    categories = [result.title() for result in SlideResult]
    return [*_slide_maps(appearances), *bars_by_player("What slides came to", appearances, categories, results)]


def _slides(record: Record[PuckFootball], team: str) -> list[Played[PuckFootball]]:
    return [play for play in record.plays if play.event["type"] == "slide" and play.before.slider == team]


def _reading(slide: Played[PuckFootball]) -> SlideReading:
    return counted_reading(slide.before, Fields(slide.event, "a slide"))[0]


def _snaps(record: Record[PuckFootball]) -> list[Snap]:
    snaps: list[Snap] = []
    kind = ""
    for play in record.plays:
        if play.event["type"] == "slide" and play.before.phase is Phase.SCRIMMAGE:
            reading = _reading(play)
            kind = "pass" if (play.before.declared or reading.lane) == Lane.PASS else "run"
            snaps.append(_snap(play, reading, kind))
        elif play.event["type"] == "decline":
            declined = snaps.pop()
            snaps.append(replace(declined, kind=kind, reached=declined.series.spot, uses_down=True, text="Declined"))
    return snaps


def _snap(slide: Played[PuckFootball], reading: SlideReading, kind: str) -> Snap:
    before = slide.before
    after = score_reading(before, reading).state
    snap = Snap(before.slider, before.series, kind, before.series.spot, f"{before.situation}: {describe(slide.event)}")
    if before.declared in (Declaration.PUNT, Declaration.FIELD_GOAL):
        field_goal = DriveEnding.MISSED_FIELD_GOAL if after.score == before.score else DriveEnding.FIELD_GOAL
        return replace(
            snap, kind="kick", turnover_or_kick=DriveEnding.PUNT if before.declared is Declaration.PUNT else field_goal
        )
    spot = after.series.spot if after.slider == before.slider else GOAL_LINE - after.series.spot
    snap = replace(snap, reached={Phase.TRY: GOAL_LINE, Phase.FREE_KICK: 0}.get(after.phase, spot))
    if reading.result is SlideResult.PENALTY:
        return replace(snap, kind="penalty", uses_down=reading.loss_of_down)
    return replace(snap, turnover_or_kick=TURNOVERS.get(reading.result))


def _slide_maps(appearances: Sequence[Appearance[PuckFootball]]) -> Iterator[Drawing]:
    """One for each different board that a camera measured slides on."""
    boards = [record.board for record, _ in appearances if isinstance(record.board, PuckFootballBoard)]
    for board in (board for index, board in enumerate(boards) if board not in boards[:index]):
        on_it = [(record, side) for record, side in appearances if record.board == board]
        stops = [
            Dot(at, STOP_RADIUS_MM, side.colour, tip=f"{side.label}: {describe(slide.event)}")
            for record, side in on_it
            for slide in _slides(record, side.key)
            if (at := point(slide.measured))
        ]
        if stops:
            corners = (-TROUGH_MM, 0), (board.size[0] + TROUGH_MM, board.size[1])
            key = tuple({side.label: side.colour for _, side in on_it}.items())
            note = "Each slide that the camera saw, at the cross hair or where the puck was last in view."
            yield Drawing("Where slides stopped", corners, (*_board(board), *stops), note, key, wide=True)


def _board(board: PuckFootballBoard) -> Iterator[Part]:
    length, width = board.size
    yield Area(box(-TROUGH_MM, 0, length + TROUGH_MM, width), "#e4e7eb")
    yield Area(box(0, 0, length, width), "#f6f1e7")
    yield Area(box(board.ends[0].goal, 0, board.ends[1].goal, width), GRASS)
    for end in board.ends:
        yield Stroke(((end.release, 0), (end.release, width)), PAPER, 1.5)
    for zone in board.zones:
        yield from _zone(zone)


def _zone(zone: Zone) -> Iterator[Part]:
    bad = zone.result not in ("gain", "ring")
    if zone.circle:
        x, y, radius = zone.circle
        yield Dot((x, y), radius, PAPER, FAINT)
        at = x, y - max(0.0, radius - 0.7 * LABEL_MM)
    else:
        corners = zone.polygon or ((0, 0),)
        yield Area(corners, "#fdeef2" if bad else PAPER, FAINT)
        at = sum(x for x, _ in corners) / len(corners), sum(y for _, y in corners) / len(corners)
    label = zone.punt or zone.yards or zone.result[:3].upper()
    yield Words(at, str(label), LABEL_MM, FOUL if bad else FAINT)


STATISTICS = Statistics(
    stats=(
        *drives.STATS,
        Stat("slides", "Slides"),
        Stat("on_target_percent", "On a good target", ("on_target", "slides"), percent=True),
        Stat("hangers", "Hangers"),
    ),
    count=count,
    of_game=of_game,
    of_player=of_player,
)
