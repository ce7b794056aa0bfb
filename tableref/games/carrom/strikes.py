"""A strike as the rules hear of it, and what must be set right first if the table and the match disagree."""

import math
from collections.abc import Iterator
from dataclasses import replace

from rules.carrom import Carrom, wording
from rules.carrom.state import COLOURS, PIECES_EACH, QUEEN, Phase, Queen
from rules.engine import Json
from tableref.games.carrom.readings import Events, StrikeReading, adjust, after, verdict
from tableref.games.puckpool.shots import PASS_MM_S, WORTH_ASKING, exit_doubts, exits_of, shot_event, touched_nothing
from tableref.games.referee import Verdict
from vision.carrom.observations import BasePlacement, BoardMark, Strike
from vision.puckpool.discs.disc import Disc, gap
from vision.puckpool.observations import UnseenPlay, count

UNSEEN_SIGMA_MM, UNSEEN_SIGMA_DEG = 10.0, 6.0
"""A placement or a direction that is known no better than this was not seen, and is not judged."""
ON_THE_SPOT_MM = 5.0
OVERLAPPING = 1.5
"""In radii between centres. Pieces that touch are two apart."""
PUSHED = "The striker seems to have been pushed. If it was, change the strike to a foul."
ARM_ACROSS = "The arm seems to have crossed an arrow's line (Law 33). If it did, change the strike to a foul."
PLACEMENT_UNSEEN = "The striker was hidden before the strike, so its placement was not judged."


def judge_strike(game: Carrom, strike: Strike) -> Verdict:
    event, seat = strike_event(strike, game.options.back_shots), strike.placement.side
    warnings = (PUSHED,) * strike.pushed + (ARM_ACROSS,) * strike.arm_across
    warnings += (PLACEMENT_UNSEEN,) * placement_unseen(strike.base)
    if touched_nothing(strike):
        on_turn = seat == game.shooter and (game.phase is Phase.PLAY or strike.rack is not None)
        flicked, fair = strike.speed >= PASS_MM_S and not strike.pushed, "placement" not in event["fouls"]
        if not on_turn and not (flicked and fair and game.phase is Phase.PLAY):
            return Verdict()
        if not on_turn or not (flicked or fair):
            doubt = f"The striker went from the {seat} seat and touched nothing."
            struck = (*_seatings(game, seat)[0].events, event)
            return verdict(
                game, StrikeReading("It was only passed", (), doubt), [StrikeReading("It was a strike", struck)]
            )
    # A striker on a base circle is never far from a foul. One that measures fair is marked, but nobody is stopped.
    event |= {"close": True} if _placement_close(strike.base) or strike.hidden else {}
    return _judge(game, event, strike.before, strike.rack is not None, list(_doubts(strike, event)), warnings)


def judge_unseen(game: Carrom, seen: UnseenPlay) -> Verdict:
    """Pieces moved or went with no strike seen. Between boards that is only the racking."""
    if game.phase is not Phase.PLAY and (seen.rack is None or _gathered(seen)):
        return Verdict()
    moved = (change.before.kind for change in seen.differences if change.before and change.before.kind != "striker")
    event = {
        "type": "shot",
        "side": seen.ready if seen.ready in game.options.sides else game.shooter,
        "first_contact": next(moved, None),
        **exits_of(seen.exits),
        "fouls": [],
    }
    nothing = StrikeReading("There was no strike", (), "Pieces moved, but no strike was seen.")
    return _judge(game, event, seen.before, seen.rack is not None, [nothing], ())


def strike_event(strike: Strike, back_shots: bool = True) -> Json:
    forward, unseen = strike.forward, placement_unseen(strike.base)
    fouls = {
        "backwards": not back_shots and forward.foul and not (forward.close and forward.sigma > UNSEEN_SIGMA_DEG),
        "interference": strike.interference is not None and strike.interference.chance >= 1,
        "placement": strike.base.margin.foul and not unseen,
    }
    return shot_event(strike) | {
        "fouls": [foul for foul, committed in fouls.items() if committed],
        "placement_margin": None if unseen else strike.base.margin.value,
        "contact_chance": round(strike.contacts[0].chance, 2),
    }


def placement_unseen(base: BasePlacement) -> bool:
    return base.margin.sigma >= UNSEEN_SIGMA_MM


def _placement_close(base: BasePlacement) -> bool:
    return base.margin.close and not placement_unseen(base)


def placement_in_words(base: BasePlacement) -> str:
    if placement_unseen(base):
        return "not seen"
    fair, foul = {
        BoardMark.CIRCLE: ("from half covering the", "from either covering or clearing the"),
        BoardMark.ARROW: ("clear of the", "onto the"),
    }.get(base.mark, ("onto the", "off the"))
    return f"{abs(base.margin.value):.1f} ± {base.margin.sigma:.1f} mm {foul if base.margin.foul else fair} {base.mark}"


def _judge(
    game: Carrom,
    event: Json,
    pieces: tuple[Disc, ...],
    racked: bool,
    doubts: list[StrikeReading],
    warnings: tuple[str, ...],
) -> Verdict:
    """The position is settled first, then whose strike it is, then the strike. Each rival differs in one of them."""
    position, *positions = _positions(game, pieces, racked, event["side"])
    if event["side"] not in game.options.sides:
        return _from_an_empty_seat(game, position.events, event)
    seating, *seatings = _seatings(after(game, position.events), event["side"])
    first = position.events + seating.events
    rivals = [
        *(replace(one, events=(*one.events, *_seated(game, one.events, event))) for one in positions),
        *(replace(one, events=(*position.events, *one.events, event)) for one in seatings),
        *(replace(one, events=first + one.events if one.events else ()) for one in doubts),
    ]
    doubt = " ".join(filter(None, (position.doubt, seating.doubt)))
    label = "; ".join(filter(None, (position.label, seating.label))) or f"As called: {_in_brief(event)}"
    called = StrikeReading(label, (*first, event), doubt)
    if game.phase is not Phase.PLAY and game.last_board and not racked and len(pieces) < 2 * PIECES_EACH:
        return verdict(game, StrikeReading("It does not count: the board was over", (), doubt), [called])
    return verdict(game, called, [*rivals, *_missing_queen(game, first, event, pieces)], warnings)


def _seated(game: Carrom, first: Events, event: Json) -> Events:
    return (*_seatings(after(game, first), event["side"])[0].events, event)


def _in_brief(event: Json) -> str:
    return wording.pieces(event["sunk"]) + " pocketed" + ", on a foul" * bool(event["fouls"])


def _positions(game: Carrom, pieces: tuple[Disc, ...], racked: bool, seat: str) -> list[StrikeReading]:
    """What the camera counts is taken as true, so that a disagreement is asked about once and then ends."""
    counts = {colour: min(max(count(pieces, colour), 1), PIECES_EACH) for colour in COLOURS}
    board, ours = (f"{left['black']} black and {left['white']} white" for left in (counts, game.pieces.remaining))
    if game.phase is not Phase.PLAY:
        return (
            [StrikeReading("")] if racked or len(pieces) >= 2 * PIECES_EACH else _joinings(game, counts, pieces, seat)
        )
    queen_back = count(pieces, QUEEN) > game.pieces.remaining[QUEEN]
    if counts == game.pieces.left.as_dict() and not queen_back:
        return [StrikeReading("")]
    changes = _counted(counts) | ({"queen": Queen.ON_BOARD.value} if queen_back else {})
    sent_back = (kind for kind in game.pieces.returned + game.pieces.jumped if kind in COLOURS)
    owed = [colour for colour in sent_back if counts[colour] < game.pieces.left[colour]]
    seen = f"{board}{', with the queen' * queen_back}"
    doubt = f"Before this strike the camera counted {seen}, but the match had {ours}."
    doubt += f" It seems that {wording.pieces(owed)} did not go back." * bool(owed)
    return [StrikeReading(f"The board had {seen}", (adjust(**changes),), doubt), StrikeReading(f"It had {ours}")]


def _counted(counts: dict[str, int]) -> Json:
    """A due that was not paid from the pieces that are down is forgone (Law 87)."""
    return {**counts, "dues": {colour: 0 for colour in COLOURS if counts[colour] < PIECES_EACH}}


def _joinings(game: Carrom, counts: dict[str, int], pieces: tuple[Disc, ...], seat: str) -> list[StrikeReading]:
    """A board that was under way when the camera first saw it: nothing shows whose colour is whose."""
    seat = seat if seat in game.options.sides else game.shooter
    queens = [Queen.ON_BOARD.value] if count(pieces, QUEEN) else sorted(COLOURS, key=counts.__getitem__)
    return [
        StrikeReading(
            f"{wording.team(game, game.team_at(breaker))} on white" + f", the queen to {queen}" * (queen in COLOURS),
            (adjust(breaker=breaker, turn=seat, queen=queen, **_counted(counts)),),
            "The pieces were not racked for this strike, so the board is taken up as it lay.",
        )
        for breaker in (game.breaker, game.seat_after(game.breaker))
        for queen in queens
    ]


def _seatings(game: Carrom, seat: str) -> list[StrikeReading]:
    """The camera never ends a board for a strike out of turn: more often it has missed something itself."""
    if seat == game.shooter or game.phase is Phase.TOSS or seat not in game.options.sides:
        return [StrikeReading("")]
    player, due = wording.player(game, seat), wording.player(game, game.shooter)
    forfeited = StrikeReading(f"{player} struck out of turn, and loses the board (Law 51)")
    if game.phase is Phase.PLAY or game.strokes:
        uncovered = {"queen": Queen.ON_BOARD.value} if game.pieces.queen is Queen.PENDING else {}
        passed = (adjust(turn=seat, **uncovered),)
        return [StrikeReading(f"The turn had passed to {player}", passed, f"It was {due}'s turn."), forfeited]
    breaks = StrikeReading(f"{player} has the break", (adjust(breaker=seat),))
    if game.last_board is None and game.shooter == game.breaker:
        return [breaks]  # The toss decides the first break.
    sides = game.options.sides
    reseated = adjust(seat=game.seat_after(game.seat_of(sides[0]), sides.index(seat) - sides.index(game.shooter)))
    moved = StrikeReading(f"{due} broke, and sits at the {seat} seat", (reseated,))
    stayed = game.sides_changed and seat == game.seat_after(game.shooter, -1)
    likeliest, other = (moved, breaks) if stayed else (breaks, moved)
    return [replace(likeliest, doubt=f"It was {due}'s break, from the {game.shooter} seat."), other, forfeited]


def _missing_queen(game: Carrom, first: Events, event: Json, pieces: tuple[Disc, ...]) -> Iterator[StrikeReading]:
    """A queen on its own red circle is easily overlooked, so its absence is asked about only if it decides a board."""
    if game.phase is Phase.PLAY and game.pieces.remaining[QUEEN] > count(pieces, QUEEN):
        left = after(game, first).pieces.left
        if any(event["sunk"].count(colour) >= left[colour] for colour in COLOURS):
            for colour in COLOURS:
                doubt = "The match had the queen on the board, but the camera did not see it."
                yield StrikeReading(
                    f"The queen had been covered by {colour}", (*first, adjust(queen=colour), event), doubt
                )


def _from_an_empty_seat(game: Carrom, first: Events, event: Json) -> Verdict:
    seat, player = event["side"], wording.player(game, game.shooter)
    misplaced = _toggled(event | {"side": game.shooter, "fouls": []}, "placement")
    advice = f"If someone sits at the {seat} seat, start the match with that seat among its sides."
    nothing = StrikeReading("It was no strike", (), f"A strike came from the {seat} seat, where nobody plays.")
    return verdict(game, nothing, [StrikeReading(f"{player} played it: a foul", (*first, misplaced))], (advice,))


def _doubts(strike: Strike, event: Json) -> Iterator[StrikeReading]:
    unsure = {
        "placement": _placement_close(strike.base) and strike.base.margin.foul,
        "backwards": strike.forward.close,
        "interference": strike.interference is not None and strike.interference.chance < 1,
    }
    reasons = {
        "placement": f"The striker lay {placement_in_words(strike.base)}: too close to call.",
        "backwards": "The camera could not tell whether the striker went forwards.",
        "interference": "A hand hid the striker while it was still moving.",
    }
    for foul in (foul for foul, close in unsure.items() if close):
        label = f"No {foul} foul" if foul in event["fouls"] else f"Foul: {foul}"
        yield StrikeReading(label, (_toggled(event, foul),), reasons[foul])
    for contact in (contact for contact in strike.contacts[1:] if contact.chance >= WORTH_ASKING):
        touched = event | {"first_contact": contact.puck and contact.puck.kind}
        yield StrikeReading(
            f"It touched {'one' if contact.puck else 'none'}", (touched,), "It may have touched no piece."
        )
    for kind, why in _doubtful_survivors(strike):
        pocketed = event | {"sunk": [*event["sunk"], kind]}
        yield StrikeReading(_in_brief(pocketed).capitalize(), (pocketed,), why)
    for doubt in exit_doubts(strike, event):
        label, reason = (
            text.replace("A coloured puck", "The queen").replace("puck", "piece")
            for text in (doubt.label, doubt.reason)
        )
        yield StrikeReading(label, (doubt.event,), reason)


def _doubtful_survivors(strike: Strike) -> Iterator[tuple[str, str]]:
    """Pieces that seem to be on the board still, but lie where print can pass for one."""
    middle = (strike.board_size[0] / 2, strike.board_size[1] / 2)
    for piece in (piece for piece in strike.after if piece.kind != "striker"):
        if any(was.kind == piece.kind and gap(was, piece) < ON_THE_SPOT_MM for was in strike.before):
            continue
        if piece.kind == QUEEN and math.dist((piece.x, piece.y), middle) < ON_THE_SPOT_MM:
            yield QUEEN, "The queen seems to have stopped just on the centre circle, which looks much like it."
        elif any(other is not piece and gap(piece, other) < OVERLAPPING * piece.radius for other in strike.after):
            yield piece.kind, "Two pieces seem to overlap, so one of them may not be there."


def _toggled(event: Json, foul: str) -> Json:
    return event | {"fouls": sorted({*event["fouls"]} ^ {foul})}


def _gathered(seen: UnseenPlay) -> bool:
    """Whether the rack is still whole: no piece has gone, or moved by more than its own width."""
    moves = [(it.before, it.after) for it in seen.differences if it.before and it.before.kind != "striker"]
    return all(now and gap(was, now) < 2 * was.radius for was, now in moves)
