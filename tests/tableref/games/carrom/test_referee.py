"""What the camera's observations come to, with no pictures."""

import pytest

from tableref.match.commands import Answer
from tableref.match.header import Header
from tableref.match.match import Match
from tests.support.carrom_pieces import CENTRE, lawful_rack, piece, spread
from vision.carrom.observations import (
    BasePlacement,
    BoardMark,
    CarromDisturbance,
    CarromPosition,
    Handling,
    Return,
    Strike,
)
from vision.puckpool.observations import (
    Cause,
    Contact,
    Exit,
    Interference,
    Limit,
    Margin,
    Move,
    Placement,
    Rack,
    UnseenPlay,
)

CLEAR = Margin(6.0, 0.3)


class Table:
    """A match, told what the camera saw."""

    def __init__(self, **options):
        self.match, self.t = Match.create(Header("carrom", options)), 0.0

    def see(self, kind, **fields):
        self.t += 5
        self.match.observe(kind(t=self.t, began=self.t - 1, frame=0, frame_t=self.t, **fields))
        return self

    def strike(self, side, *sunk, before=None, margin=CLEAR, touched=True, **more):
        racked = before is None and self.view["phase"] != "play"
        before = lawful_rack() if racked else before or spread(*self.view["remaining"].values())
        fields = {
            "placement": Placement(side, (370, 622), 20.5, Limit.FRONT_LINE, CLEAR),
            "base": BasePlacement(BoardMark.CIRCLE, margin),
            "forward": Margin(80, 0.5),
            "contacts": (Contact(before[0] if touched else None, True, 1.0),),
            "exits": exits(*sunk),
            "rack": Rack() if racked else None,
            "speed": 1500,
            "after": before,
        }
        return self.see(Strike, **fields | more, before=before, placed_frame_t=0, board_size=(740, 740))

    def position(self, pieces=None, **more):
        return self.see(CarromPosition, pucks=pieces or spread(*self.view["remaining"].values()), **more)

    def nudge(self, by=8, cause=Cause.HAND, **more):
        moves = (Move(piece("black", 200 + 200j), piece("black", 200 + 200j + by)),)
        return self.see(CarromDisturbance, cause=cause, moves=moves, pucks=spread(5, 5), before_frame_t=0, **more)

    def answer(self, words):
        index = next(index for index, label in enumerate(self.choices) if words in label)
        self.match.do(Answer(self.match.history.questions[-1].id, index))
        return self

    @property
    def view(self):
        return self.match.history.state.view()

    @property
    def choices(self):
        return [choice["label"] for asked in self.match.history.questions for choice in asked.body["choices"]]

    @property
    def warnings(self):
        return " ".join(self.match.history.observations[-1].body.get("warnings", ()))

    def shows(self, asked=False, **expected):
        assert {key: self.view[key] for key in expected} == expected
        assert bool(self.choices) == asked
        assert not any(call.refused for call in self.match.history.calls)
        return self


def exits(*kinds):
    return tuple(Exit(kind, (23, 23), "north-west", sure=True) for kind in kinds)


def left(black, white, queen=1):
    return {"black": black, "white": white, "coloured": queen}


@pytest.fixture
def table():
    return Table(start={"black": 5, "white": 5})


def test_a_whole_match_needs_no_button_though_the_players_change_sides():
    table = Table(points=20)
    for seat in ("south", "south", "north", "north"):
        table.position(lawful_rack(), rack=Rack(), racked_again=True)
        if table.view["turn"] != seat:
            table.strike(table.view["turn"])
        own = table.match.history.state.colour_at(seat)
        table.strike(seat, own).strike(seat, "coloured").strike(seat, *[own] * 8)
        table.nudge(200, side="north", arranging=True)
    table.shows(winner="south", games={"south": 2, "north": 0})


def test_whoever_breaks_first_won_the_toss():
    Table().strike("north", "white").shows(turn="north", colours={"south": "black", "north": "white"})


def test_a_strike_out_of_turn_never_loses_a_board_unconfirmed(table):
    table.strike("north", "black").shows(asked=True, board=1, turn="north", remaining=left(4, 5))
    assert table.match.history.calls[-1].event["close"]
    table.answer("out of turn").shows(board=2, last_board={"winner": "south", "points": 8})


def test_players_who_forget_to_change_sides_are_not_taken_for_each_other():
    table = Table(points=5, start={"white": 1, "queen": "white"}).strike("south", "white")
    table.strike("north", "white").shows(asked=True, colours={"south": "black", "north": "white"})
    assert table.view["seats"] == {"south": "south", "north": "north"}


@pytest.mark.parametrize("speed", [400, 1500])
def test_passing_the_striker_before_the_break_is_no_strike(speed):
    Table().strike("north", touched=False, speed=speed).shows(turn="south", strokes=0)


def test_a_back_shot_is_a_foul_only_by_house_rule():
    for allowed, fouls in ((True, []), (False, ["backwards"])):
        Table(back_shots=allowed, start={"white": 5}).strike("south", forward=Margin(-30, 1)).shows(last_fouls=fouls)


def test_a_doubt_is_asked_only_if_it_changes_the_ruling(table):
    table.strike("south", "white", forward=Margin(0.1, 1)).shows()
    table.strike("south", "white", margin=Margin(-0.2, 0.5)).shows(asked=True, turn="north", remaining=left(5, 5))
    table.answer("No placement").shows(turn="south", remaining=left(5, 3))


def test_a_placement_that_measures_barely_fair_is_marked_but_stops_nobody(table):
    table.strike("south", "white", margin=Margin(0.9, 0.8)).shows(turn="south")
    assert table.match.history.calls[-1].event["close"]


def test_a_striker_that_only_passes_under_a_hand_costs_nothing_unless_the_players_say_so(table):
    table.strike("south", "white", interference=Interference((420, 115), 0.7)).shows(asked=True, remaining=left(5, 4))
    table.answer("Foul: interference").shows(remaining=left(5, 6), turn="north")
    table.strike("north", interference=Interference((420, 115), 1.0)).shows(last_fouls=["interference"])


def test_a_due_that_goes_back_is_no_foul_and_one_misplaced_is_asked_about(table):
    due = piece("white", CENTRE + 50)
    table.strike("south", "striker").position(spread(5, 5), ready="north")
    assert table.warnings == "Put 1 white back before the next strike."
    table.position(returns=(Return(due, False, None),)).nudge(side="north", handling=Handling.SETTLING)
    table.shows(remaining=left(5, 6), last_fouls=["striker-sunk"])
    table.position(returns=(Return(due, False, "9 mm beyond the outer circle"),)).shows(
        asked=True, remaining=left(5, 6)
    )
    table.answer("Foul by North").shows(remaining=left(6, 6), last_fouls=["placing"])


def test_a_queen_put_back_off_its_circle_is_only_warned_of(table):
    table.strike("south", "coloured").strike("south")
    table.position(returns=(Return(piece("coloured", CENTRE + 40), False, None),)).shows(queen="board")
    assert "The queen should cover the centre circle" in table.warnings


def test_a_due_that_never_goes_back_is_asked_about_once(table):
    table.strike("south", "striker").strike("north", "black", before=spread(5, 5))
    assert "1 white did not go back" in table.match.history.questions[0].body["text"]
    table.strike("north", before=spread(4, 5)).shows(asked=True, remaining=left(4, 5))
    assert len(table.match.history.questions) == 1


def test_a_queen_that_is_not_seen_is_asked_about_only_when_it_decides_the_board():
    table = Table(start={"black": 3, "white": 2}).strike("south", "white", before=spread(3, 2, 0)).shows()
    table.strike("south", "white", before=spread(3, 1, 0)).answer("covered by white")
    table.shows(last_board={"winner": "south", "points": 6})


def test_a_queen_that_seems_to_stop_on_the_centre_circle_may_have_been_pocketed(table):
    table.strike("south", after=(*spread(5, 5, 0), piece("coloured", CENTRE + 3))).shows(asked=True, queen="board")
    table.answer("The queen pocketed").shows(queen="pending", turn="south")


def test_of_two_pieces_that_seem_to_overlap_one_may_have_been_pocketed(table):
    after = (*spread(5, 3), piece("white", 341 + 362j), piece("white", 347 + 345j))
    table.strike("south", after=after).answer("1 white pocketed").shows(remaining=left(5, 4))


def test_a_late_drop_changes_the_last_strike(table):
    table.strike("south").position(spread(5, 4), dropped=exits("white")).shows(turn="south", remaining=left(5, 4))


def test_a_jilt_costs_a_piece_but_a_piece_carried_away_is_asked_about(table):
    table.nudge(side="north").shows(remaining=left(6, 5), last_fouls=["moved-out-of-turn"])
    table.nudge(200, side="north").shows(asked=True, remaining=left(6, 5))


def test_racking_an_unfinished_board_asks_who_had_it(table):
    table.position(lawful_rack(), rack=Rack(), racked_again=True).shows(asked=True, phase="break", board=1)
    table.answer("Board to North").shows(score={"south": 0, "north": 8}, board=2)


def test_a_board_that_is_joined_halfway_asks_whose_colour_is_whose():
    table = Table().strike("north", "white", before=spread(6, 4)).shows(asked=True, remaining=left(6, 3))
    table.answer("North on white").shows(turn="north", colours={"south": "black", "north": "white"})


def test_knocking_the_leftovers_about_between_boards_does_not_count():
    table = Table(start={"white": 1, "black": 4, "queen": "white"}).strike("south", "white")
    table.strike("north", "black", before=spread(4, 0, 0)).shows(asked=True, phase="break", board=2)


def test_a_strike_that_was_not_seen_is_entered_marked(table):
    table.see(
        UnseenPlay, differences=(), before=spread(5, 5), after=spread(5, 4), exits=exits("white"), before_frame_t=0
    )
    table.shows(asked=True, remaining=left(5, 4)).answer("no strike").shows(remaining=left(5, 5))
