"""What the camera's observations mean for a match of carrom."""

from collections.abc import Iterator
from dataclasses import replace
from types import MappingProxyType

from rules.carrom import Carrom, wording
from rules.carrom.scoring import board_worth
from rules.carrom.state import COLOURS, KINDS, QUEEN, Phase
from rules.engine import Json
from tableref.games.carrom.readings import StrikeReading, verdict
from tableref.games.carrom.strikes import judge_strike, judge_unseen
from tableref.games.referee import Referee, Verdict
from vision.carrom.observations import CarromDisturbance, CarromPosition, Handling, Strike
from vision.observation import Observation
from vision.puckpool.discs.disc import gap
from vision.puckpool.observations import Cause, Rack, UnseenPlay, count

MOST_JILTED, FURTHEST_JILT_MM = 4, 60.0
"""A hand that moves more pieces than this, or one further, meant to: it may be clearing the board."""
NOT_RACKED = "The pieces are not racked. Rack them, or play on: the board is then taken up as it lies."
GATHERED = "Pieces were moved to the middle by hand, with the board unfinished."


class CarromReferee(Referee[Carrom]):
    observations = (Strike, CarromDisturbance, CarromPosition, UnseenPlay)
    calls = MappingProxyType({"shot": "Strikes", "foul": "Fouls between strikes", "late-drop": "Late drops"})

    def judge(self, state: Carrom, observation: Observation) -> Verdict:
        match observation:
            case _ if state.over:
                return Verdict()
            case Strike() if observation.before:
                return judge_strike(state, observation)
            case UnseenPlay():
                return judge_unseen(state, observation)
            case CarromPosition() if observation.dropped and state.last_strike:
                return _late_drop(state, observation)
            case CarromPosition() if state.phase is Phase.PLAY:
                return _racked_early(state) if observation.racked_again else _check_pieces(state, observation)
            case CarromPosition():
                unracked = observation.first and observation.rack is None
                return Verdict(warnings=(NOT_RACKED,) * unracked + rack_warnings(observation.rack))
            case CarromDisturbance() if state.phase is Phase.PLAY:
                return _judge_disturbance(state, observation)
        return Verdict()


def rack_warnings(rack: Rack | None) -> tuple[str, ...]:
    return tuple(f"The rack is not as Law 41 has it: {fault}." for fault in (rack.faults if rack else ()))


def _late_drop(game: Carrom, position: CarromPosition) -> Verdict:
    sunk = [gone.kind for gone in position.dropped]
    dropped = StrikeReading("It dropped by itself", ({"type": "late-drop", "sunk": sunk},))
    doubt = f"After the strike, {wording.pieces(sunk)} went from a pocket's lip."
    sure = all(gone.sure for gone in position.dropped)
    return verdict(game, dropped, [] if sure else [StrikeReading("It was taken, or is still there", (), doubt)])


def _racked_early(game: Carrom) -> Verdict:
    doubt = "The pieces were racked again before the board was finished."
    behind = sorted(game.teams, key=lambda team: -game.pieces.left[game.colour_of(team)])
    conceded = (
        StrikeReading(
            f"Board to {wording.team(game, winners)}, by {board_worth(game, winners)}",
            ({"type": "concede", "side": game.seat_of(losers)},),
        )
        for losers, winners in zip(behind, reversed(behind), strict=True)
    )
    return verdict(game, StrikeReading("The board is played again", ({"type": "rerack"},), doubt), conceded)


def _check_pieces(game: Carrom, position: CarromPosition) -> Verdict:
    """The count only warns here, since a piece may yet go back. The next strike settles it."""
    warnings, fouls = list(_count_warnings(game, position)), []
    for placed in position.returns:
        kind = placed.piece.kind
        name = "The queen" if kind == QUEEN else f"The {kind} piece"
        if kind == QUEEN or (kind in game.pieces.jumped and (placed.on_centre or kind not in game.pieces.returned)):
            warnings += [f"{name} should cover the centre circle, as far as it is free."] * (not placed.on_centre)
        elif kind in game.pieces.returned and placed.due_fault:
            placer = wording.placer(game, kind)
            foul = _foul(game.seat_of(placer.lower()), "placing")
            fouls.append(
                StrikeReading(f"Foul by {placer}", (foul,), f"{name} was put back {placed.due_fault} (Law 84).")
            )
    return verdict(game, StrikeReading("No foul"), fouls, tuple(warnings))


def _count_warnings(game: Carrom, position: CarromPosition) -> Iterator[str]:
    spare = {kind: count(position.pucks, kind) - game.pieces.remaining[kind] for kind in KINDS}
    if extra := [kind for kind in KINDS for _ in range(spare[kind])]:
        yield f"The board has {wording.pieces(extra)} more than it should. If that was a due, enter the foul."
    if (position.ready or position.removed) and (short := [kind for kind in KINDS for _ in range(-spare[kind])]):
        yield f"Put {wording.pieces(short)} back before the next strike."


def _judge_disturbance(game: Carrom, seen: CarromDisturbance) -> Verdict:
    moved = "A piece" if len(seen.moves) == 1 else "Every piece" if seen.every_puck else f"{len(seen.moves)} pieces"
    seats, nothing = game.options.sides, StrikeReading("No foul")
    if seen.cause is Cause.BOARD:
        return verdict(game, replace(nothing, doubt=f"The board was shaken. {moved} moved."), _earthquakes(game, seen))
    if seen.on_striker or seen.handling is Handling.SETTLING:
        return Verdict()
    likeliest_first = sorted(seats, key=lambda seat: seat != seen.side)
    if seen.handling is Handling.PLACING and any(colour in game.pieces.returned for colour in (*COLOURS, QUEEN)):
        fouls = [_blaming(game, seat, "placing") for seat in likeliest_first]
        return verdict(game, replace(nothing, doubt=f"{moved} moved as another was put back (Law 86)."), fouls)
    fouls = [_blaming(game, seat, "jilt" if seat == game.shooter else "moved-out-of-turn") for seat in likeliest_first]
    furthest = max(gap(move.before, move.after) for move in seen.moves)
    slight = len(seen.moves) <= MOST_JILTED and furthest <= FURTHEST_JILT_MM
    if seen.arranging and not slight:
        return Verdict(warnings=(GATHERED,))
    if seen.side in seats and slight:
        return Verdict(fouls[0].events, None, ("Put what moved back where it lay (Law 134).",))
    shaken = _earthquakes(game, seen) if seen.cause is Cause.UNSEEN else []
    return verdict(game, replace(nothing, doubt=f"{moved} moved, with no strike seen."), [*fouls, *shaken])


def _earthquakes(game: Carrom, seen: CarromDisturbance) -> list[StrikeReading]:
    """The camera cannot see who shook the board, and never ends a board for it by itself."""
    players = {seat: wording.player(game, seat) for seat in game.options.sides}
    minor = [
        StrikeReading(f"{player} shook it: a foul", (_foul(seat, "earthquake"),)) for seat, player in players.items()
    ]
    major = [
        StrikeReading(f"{player} upset the pieces, and loses the board", ({"type": "major-earthquake", "side": seat},))
        for seat, player in players.items()
    ]
    return minor + major * seen.every_puck


def _blaming(game: Carrom, seat: str, kind: str) -> StrikeReading:
    return StrikeReading(f"Foul by {wording.player(game, seat)}", (_foul(seat, kind),))


def _foul(seat: str, kind: str) -> Json:
    return {"type": "foul", "side": seat, "kind": kind}
