"""The shapes that show a play: bases, lines, the carrier's path and the moment that ended it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from calibration.boards.models import MiniFootballBoard
from common.arrays import Floats
from common.doubt import CLOSE_SIGMAS
from common.shapes import CloseUp, Exhibit, Ink, Label, Outline, Shape
from vision.mini_football.gridiron import Gridiron
from vision.mini_football.lineups import Lineup
from vision.mini_football.observations import (
    GOAL_LINE,
    CarryEnd,
    Figure,
    FigureMark,
    Flag,
    IllegalPivot,
    Play,
    PlayEnding,
    Stance,
    opponents,
)
from vision.mini_football.outlines import BaseShape, nearest_points, turned

INKS = {
    FigureMark.CARRIER: Ink.FOCUS,
    FigureMark.FLAGGED: Ink.FOUL,
    FigureMark.ENGAGED: Ink.DOUBT,
    FigureMark.ELIGIBLE: Ink.PATH,
}
CLOSE_UP_LENGTHS = 1.5
MOST_FLAGS_SHOWN = 2
SIDE_LABEL_YARDS = 28
TITLES = {CarryEnd.STOPPED: "Down", CarryEnd.LOST: "Carrier lost from view"}


@dataclass(frozen=True)
class Artist:
    board: MiniFootballBoard

    @property
    def shape(self) -> BaseShape:
        return BaseShape.of(self.board.base.outline)

    def field(self) -> list[Shape]:
        field = self.board.field
        sidelines = [Outline(tuple((x, y) for x in field.end_lines), Ink.BOARD) for y in field.sidelines]
        return [*sidelines, *(self._across(x, Ink.BOARD) for x in field.goal_lines)]

    def figures(self, figures: Sequence[Figure]) -> list[Shape]:
        stances = []
        for figure in figures:
            x, y = ((figure.x, figure.y) - turned(self.shape.origin, math.radians(figure.angle))).tolist()
            stances.append(Stance(x, y, figure.angle, figure.team, figure.fallen, figure.mark))
        tags = (self._tag(stance, figure.note) for stance, figure in zip(stances, figures, strict=True))
        ghosts = (shape for figure in figures if figure.belongs for shape in self._put_back(figure.belongs, figure))
        stopped = any(figure.mark in (FigureMark.ENGAGED, FigureMark.FREE) for figure in figures)
        key = Label(
            (self.board.size[0] / 2, self.board.field.sidelines[0]), "x is engaged; the rest may turn", Ink.DOUBT
        )
        return [*self._bases(stances), *tags, *ghosts, *[key] * stopped]

    def guides(self, lineup: Lineup) -> Iterator[Shape]:
        """Where each coach lines up."""
        formation, grid, line = lineup.formation, lineup.grid, lineup.line
        middle = sum(formation.ball_span) / 2
        if lineup.kind.free_kick:
            receivers = line + formation.house.restraining_gap_yards
            for yards, name in ((line, "kickers"), (receivers, "receivers")):
                yield self._across(grid.x_mm(yards), Ink.LINE)
                yield Label((grid.x_mm(yards), self.board.field.sidelines[yards == line]), name, Ink.LINE)
            return
        yield from self.lines(grid, line, lineup.to_gain)
        for team, way in ((lineup.offence, -1), (opponents(lineup.offence), 1)):
            x = min(max(grid.x_mm(line + way * SIDE_LABEL_YARDS), 0), self.board.size[0])
            yield Label((x, self.board.field.sidelines[0]), f"{team.title()}'s side", Ink.LINE)
        centre = Stance(grid.x_mm(line) - grid.toward * self.shape.length / 2, middle, 90 - 90 * grid.toward, "")
        yield self._base(centre, Ink.LINE)
        if formation.interior and formation.house.placement != "ignore":
            low, high = (man.pose[1] for man in formation.interior[:: len(formation.interior) - 1])
            low, high, deep = (
                low - self.shape.width / 2,
                high + self.shape.width / 2,
                line - formation.house.run_box_yards,
            )
            corners = (line, low), (deep, low), (deep, high), (line, high)
            yield Outline(tuple((grid.x_mm(yards), y) for yards, y in corners), Ink.BOARD)

    def exhibit(self, play: Play) -> Exhibit:
        grid, ending = Gridiron(self.board.field, self.shape, play.toward), play.ending
        shapes = [*self.lines(grid, play.line, play.to_gain)]
        close_ups = [self._flag(play, flag) for flag in play.flags[:MOST_FLAGS_SHOWN]]
        if play.stoppage:
            close_ups.insert(0, self._group(play.stoppage, "At the throw: eligible and engaged", play.stoppage_t))
        close_ups += [self._pivot(pivot) for pivot in play.pivots[:MOST_FLAGS_SHOWN]]
        flags = [f"Flag on {flag.team}: {flag.text}." for flag in play.flags]
        if play.catch and play.catch.yards is not None:
            flags.insert(0, f"The ball was thrown {play.catch.yards:g} yards.")
        if play.inferred:
            flags.append("The ball was not seen: this is read from how the teams lined up next.")
        elif play.others:
            flags.append(f"Who had the ball was worked out from the play: about {play.chance:.0%} likely.")
        if ending is None:
            title = f"{play.play.replace('-', ' ').capitalize()}: {play.result or 'not settled'}"
            shapes += self._bases(play.stoppage or _flagged(play, play.flags))
            return Exhibit(title, " ".join(flags), tuple(shapes), tuple(close_ups))
        if play.path:
            shapes.append(Outline(play.path, Ink.PATH, height=self.board.base.height))
        own = grid if ending.carrier.team == play.offence or ending.end == CarryEnd.RECOVERED else grid.reversed
        close_ups.insert(0, self._moment(ending, own))
        shapes += [*self._bases([ending.carrier, *filter(None, [ending.tackler])]), *close_ups[0].shapes[:1]]
        title = f"{TITLES.get(ending.end) or ending.end.replace('-', ' ').capitalize()} at {ending.spot:.2f}"
        detail, close = _account(play, ending)
        return Exhibit(title, " ".join([detail, *flags]), tuple(shapes), tuple(close_ups), close)

    def lines(self, grid: Gridiron, line: float, to_gain: float | None) -> Iterator[Shape]:
        top, bottom = self.board.field.sidelines
        for yards, name, y in ((line, "scrimmage", top), (to_gain, "to gain", bottom)):
            if yards is not None:
                yield self._across(grid.x_mm(yards), Ink.LINE)
                yield Label((grid.x_mm(yards), y), f"{name} {yards:g}", Ink.LINE)

    def _across(self, x: float, ink: Ink, span: tuple[float, float] | None = None) -> Outline:
        return Outline(tuple((x, y) for y in span or self.board.field.sidelines), ink)

    def _outline(self, stance: Stance) -> Floats:
        return self.shape.at((stance.x, stance.y, math.radians(stance.angle)))

    def _base(self, stance: Stance, ink: Ink) -> Outline:
        return Outline(tuple((x, y) for x, y in self._outline(stance).tolist()), ink, True, self.board.base.height)

    def _bases(self, stances: Sequence[Stance]) -> Iterator[Shape]:
        for stance in stances:
            plain = Ink.DOUBT if stance.fallen else Ink.PIECE
            yield self._base(stance, INKS.get(stance.mark, plain) if stance.mark else plain)

    def _tag(self, stance: Stance, note: str) -> Label:
        """One letter on the base, since a scrum has no room for more. Words go beside the few who need them."""
        words = note or (
            "fallen"
            if stance.fallen
            else stance.mark
            if stance.mark in (FigureMark.CARRIER, FigureMark.ELIGIBLE)
            else ""
        )
        if words:
            ink = INKS.get(stance.mark, Ink.PIECE) if stance.mark else Ink.DOUBT
            return Label((stance.x, stance.y - self.shape.length * 0.75), str(words), ink, self.board.base.height)
        letter, ink = ("x", Ink.DOUBT) if stance.mark == FigureMark.ENGAGED else (stance.team[0].upper(), Ink.PIECE)
        return Label((stance.x, stance.y), letter, ink, self.board.base.height)

    def _put_back(self, place: Stance, now: Stance | Figure) -> Iterator[Shape]:
        """His old outline, and the way to it."""
        yield self._base(place, Ink.PATH)
        yield Outline(((now.x, now.y), (place.x, place.y)), Ink.PATH, height=self.board.base.height)

    def _pivot(self, pivot: IllegalPivot) -> CloseUp:
        group = self._group([pivot.before, pivot.after], f"At the stoppage: {pivot.text}", pivot.frame_t)
        return replace(group, shapes=(self._base(pivot.after, Ink.FOUL), *self._put_back(pivot.before, pivot.after)))

    def _moment(self, ending: PlayEnding, grid: Gridiron) -> CloseUp:
        carrier, reach = ending.carrier, CLOSE_UP_LENGTHS * self.shape.length
        x, y = grid.x_mm(ending.spot), grid.forward_point((carrier.x, carrier.y, math.radians(carrier.angle)))[1]
        span, doubt_mm = (y - reach / 2, y + reach / 2), CLOSE_SIGMAS * ending.sigma * grid.yard_mm
        shapes: list[Shape] = [self._across(x, Ink.FOCUS, span), Label((x, span[0]), f"{ending.spot:.2f}", Ink.FOCUS)]
        shapes += [self._across(x + side * doubt_mm, Ink.DOUBT, (y - reach / 4, y + reach / 4)) for side in (-1, 1)]
        centre, caption = (carrier.x, carrier.y), "The spot, by the base's forward point"
        if ending.tackler:
            near, far = nearest_points(self._outline(carrier), self._outline(ending.tackler))
            shapes.append(Outline(((near[0], near[1]), (far[0], far[1])), Ink.FOUL))
            centre, caption = (near[0], near[1]), f"First contact: gap {max(ending.gap_mm or 0, 0):.1f} mm"
        elif ending.gap_mm is not None:
            caption = f"{abs(ending.gap_mm):.1f} mm {'over' if ending.gap_mm <= 0 else 'short of'} the line"
        return CloseUp(centre, reach, self.board.base.height, caption, (*shapes, *self.field()))

    def _flag(self, play: Play, flag: Flag) -> CloseUp:
        marked = [stance for stance in _flagged(play, [flag]) if stance.mark == FigureMark.FLAGGED]
        return self._group(marked or play.formation, f"At the snap: {flag.foul.replace('-', ' ')}", play.snap_t)

    def _group(self, stances: Sequence[Stance], caption: str, frame_t: float | None) -> CloseUp:
        xs, ys = [stance.x for stance in stances], [stance.y for stance in stances]
        centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        reach = max(max(xs) - min(xs), max(ys) - min(ys)) / 2 + CLOSE_UP_LENGTHS * self.shape.length
        return CloseUp(centre, reach, self.board.base.height, caption, tuple(self._bases(stances)), frame_t)


def _flagged(play: Play, flags: Sequence[Flag]) -> list[Stance]:
    places = {place for flag in flags for place in flag.figures}
    return [
        replace(stance, mark=FigureMark.FLAGGED) if i in places else stance for i, stance in enumerate(play.formation)
    ]


def _account(play: Play, ending: PlayEnding) -> tuple[str, bool]:
    """The spot in words, and whether anything about it is too close to call."""
    text = f"{ending.after_s:.2f} s after the snap; the spot is good to ± {ending.sigma:.2f} yard."
    if (
        play.to_gain is None
        or play.to_gain >= GOAL_LINE
        or ending.carrier.team != play.offence
        or ending.end == CarryEnd.LOST
    ):
        return text, play.alternative is not None
    beyond = ending.spot - play.to_gain
    text += f" {abs(beyond):.2f} yards {'past' if beyond >= 0 else 'short of'} the line to gain."
    return text, play.alternative is not None or abs(beyond) <= CLOSE_SIGMAS * ending.sigma
