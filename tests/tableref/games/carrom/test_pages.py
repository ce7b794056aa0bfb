"""Carrom's scoreboard and report."""

from tableref.games.carrom.game import GAME
from tests.rules.test_carrom import DOUBLES, late, strike
from tests.tableref.report.logs import box_score, figures_of, write_log


def scoreboard(options, *events):
    state = GAME.engine.begin(options)
    for event in events:
        state = GAME.engine.apply(state, event).state
    return GAME.scoreboard(state)


def test_the_scoreboard_says_what_goes_back_who_places_it_and_what_the_board_is_worth():
    options = {"sides": DOUBLES, "start": {"white": 8, "black": 6, "score": {"east": 22}}}
    board = scoreboard(options, strike("south", "coloured", "striker", fouls=["push"]))
    assert board.headline == "East to strike"
    assert [side.detail for side in board.sides] == ["White: 9 left, owes 1", "Black: 6 left"]
    assert dict(board.facts) == {
        "Board": "1 of 8, game 1",
        "Queen": "On the board",
        "Worth": "9 to South & North, 9 to East & West",
        "Put back": "the queen, in the centre; 1 white, by East",
        "Foul": "push, striker pocketed",
    }


def test_after_a_change_of_sides_the_headline_names_the_player_and_the_seat():
    board = scoreboard({"points": 5}, {"type": "concede", "side": "north"})
    assert board.headline == "North to break, from the south seat"


def test_the_report_counts_runs_slams_and_queens_by_player_across_a_change_of_sides(tmp_path):
    white_slam = [strike("south", *["white"] * 4), strike("south", "coloured"), strike("south", *["white"] * 5)]
    black_slam = [strike("south"), strike("north"), late("black"), strike("north", "coloured", *["black"] * 8)]
    log = write_log(tmp_path / "match.jsonl", "carrom", white_slam + black_slam, options={"points": 12})
    box = box_score(log)
    assert [box[line] for line in ("White slams", "Black slams", "Queens covered")] == [(1, 0), (1, 0), (2, 0)]
    assert [box[line] for line in ("Strikes", "Own pieces pocketed", "Average run")] == [(5, 1), (18, 0), (9, 0)]
    assert figures_of(log)["Boards"].rows == (
        ("1.1", "South", "South", 12, 3, 9, "White slam"),
        ("2.1", "North", "South", 12, 3, 9, "Black slam"),
    )
