"""Each game's numbers, against short games that are easy to add up."""

import pytest
from scipy.stats import chisquare

from tableref.games.figures import Stroke, Words
from tableref.games.pocket_afl.statistics import chance_if_fair
from tableref.match.header import Header
from tableref.match.match import Match
from tests.rules.playing import assert_shows
from tests.tableref.report.logs import box_score, case_log, figures_of, season_of, tipped_dots, write_log
from vision.mini_football.observations import CarryEnd, Play, PlayEnding, PlayKind, Stance


@pytest.fixture
def log(tmp_path):
    return tmp_path / "game.jsonl"


def slide(lane, result, **more):
    return {"type": "slide", "lane": lane, "result": result, **more}


def captions(drive_chart):
    return [part.text for part in drive_chart.parts if isinstance(part, Words) and part.anchor != "middle"]


def test_a_whole_game_of_puck_football_adds_up(log):
    expected = {"First downs": (3, 3), "Running yards": (23, 0), "Passing yards": (107, 77), "Field goals": (1, 0)}
    assert_shows(box_score(case_log(log, "whole casual game")), **expected, Punts=(0, 1), Penalties=(0, 1))
    assert captions(figures_of(log)["Drive chart"]) == [
        *("Field goal", "7 plays, 51 yd", "Punt", "4 plays, -8 yd", "Touchdown", "1 play, 67 yd"),
        *("Touchdown", "4 plays, 75 yd", "Unfinished", "3 plays, 12 yd"),
    ]


def test_a_declined_penalty_is_a_play_for_no_gain(log):
    assert_shows(box_score(case_log(log, "declined holding on fourth down")), Penalties=(0, 0), Runs=(1, 0))
    assert captions(figures_of(log)["Drive chart"]) == ["Downs", "1 play, 0 yd"]


def test_a_close_call_counts_as_it_was_ruled(log):
    assert box_score(case_log(log, "competitive close call takes the fumble"))["Turnovers"] == (1, 0)


def test_a_slide_keeps_its_place_on_the_map_when_its_call_is_overturned(log):
    events = [
        slide("run", "hanger", id="a", x=1215, y=60),
        {"type": "amend", "target": "a", "event": slide("run", "miss")},
    ]
    (stop,) = tipped_dots(figures_of(write_log(log, "puck-football", events))["Where slides stopped"])
    assert (stop.centre, stop.tip) == ((1215, 60), "Red: Run, no target")
    assert box_score(log)["Hangers"] == (0, 0)


def test_a_keypad_game_has_charts_but_no_map(log):
    assert set(figures_of(case_log(log, "whole casual game"))) == {
        *("Box score", "Score over time", "Drive chart", "What slides came to")
    }


def test_a_whole_game_of_puckpool_adds_up(log):
    expected = {"Shots": (8, 11), "Fair pots": (4, 7), "Pot rate": ("50%", "64%"), "Fouls": (2, 1)}
    assert_shows(box_score(case_log(log, "whole game with fouls on both sides")), **expected)
    assert figures_of(log)["Fouls"].categories == ("Coloured on the full", "Opponent sunk", "Striker sunk")


@pytest.mark.parametrize(
    ("side", "x", "y"), [("south", 300, 900), ("west", 100, 300), ("north", 700, 100), ("east", 900, 700)]
)
def test_the_shot_map_is_seen_from_the_shooters_side(log, side, x, y):
    shot = {
        "type": "shot",
        "side": side,
        "first_contact": None,
        "striker": {"x": x, "y": y},
        "board_size": [1000, 1000],
    }
    figures = figures_of(write_log(log, "puckpool", [shot], options={"sides": ["south", "west", "north", "east"]}))
    (shot_map,) = (figure for title, figure in figures.items() if title.startswith("Shot map"))
    assert side.title() in shot_map.title
    assert [dot.centre for dot in tipped_dots(shot_map)] == [(30, 90)]


def test_a_whole_game_of_miniature_football_adds_up(log):
    expected = {"Running yards": (13, 52), "Passing yards": (22, 37), "Passes completed": ("33%", "100%")}
    assert_shows(box_score(case_log(log, "whole game by play count")), **expected)
    assert figures_of(log)["Score by period"].rows == (("Home", 0, 3, 0, 0, 3), ("Away", 0, 0, 7, 0, 7))


def test_a_free_play_counts_only_if_the_penalty_is_declined(log):
    accepted = box_score(case_log(log, "accepting wipes out an interception, and the play counts"))
    assert_shows(accepted, Turnovers=(0, 0), Penalties=(0, 1))
    declined = box_score(case_log(log, "declining keeps the touchdown"))
    assert_shows(declined, **{"Touchdown drives": (1, 0)}, Penalties=(0, 0))


def test_a_filmed_play_has_a_diagram(log):
    carrier = Stance(200, 200, 0, "home")
    ending = PlayEnding(end=CarryEnd.TACKLE, after_s=2, spot=26.5, sigma=0.05, carrier=carrier, frame=90, frame_t=3)
    track = ((14.0, 0.0), (26.5, 4.0))
    seen = {"formation": (carrier,), "diagram": track[:1], "track": track, "ending": ending}
    with Match.create(Header("mini-football", {"start": {}}), log) as match:
        match.observe(
            Play(t=3, began=1, frame=90, frame_t=3, play=PlayKind.RUN, offence="home", toward=1, line=20, **seen)
        )
    (diagram,) = figures_of(log)["Play diagrams"].drawings
    assert diagram.title == "Home: Run, tackle at spot 26.5"
    assert track in [part.points for part in diagram.parts if isinstance(part, Stroke)]


def test_pocket_afl_is_scored_at_each_break(log):
    rows = figures_of(case_log(log, "whole simple game"))["Score at each break"].rows
    assert [(row[1], row[-1]) for row in rows] == [("1.0 (6)", "2.1 (13)"), ("0.1 (1)", "1.2 (8)")]


def test_a_cancelled_roll_counts_for_the_dice_and_not_for_the_game(log):
    assert_shows(box_score(case_log(log, "rulebook: a lost contest rolled again")), Turnovers=(0, 0), Rolls=(1, 0))
    assert figures_of(log)["Faces rolled"].series[0].counts == (1, 0, 0, 1, 0, 0)


@pytest.mark.parametrize("counts", [(5, 5, 5, 5, 5, 5), (8, 9, 4, 9, 6, 13), (40, 10, 12, 9, 11, 14)])
def test_the_chance_of_uneven_dice_is_chi_squared(counts):
    assert chance_if_fair(counts) == pytest.approx(chisquare(counts).pvalue)


@pytest.mark.parametrize(
    ("faces", "verdict"),
    [([2] * 29, "Too few to tell"), ([2] * 30, "Looks uneven"), ([1, 2, 3, 4, 5, 6] * 5, "No sign of bias")],
)
def test_a_die_is_judged_only_on_enough_rolls(log, faces, verdict):
    write_log(log, "pocket-afl", [{"type": "roll", "face": face, "colour": "white"} for face in faces])
    assert [row[-1] for row in figures_of(log)["Dice fairness"].rows] == [verdict]


def test_a_player_is_followed_across_sides_and_spellings(tmp_path):
    first = case_log(tmp_path / "1.jsonl", "whole casual game", names={"red": "Ann Lee", "blue": "Bo"})
    second = write_log(
        tmp_path / "2.jsonl",
        "puck-football",
        [slide("run", "gain", yards=-4)],
        names={"red": "bo ", "blue": "ann  lee"},
    )
    season = season_of(first, second)
    assert season.standings().rows == (("Ann Lee", 2, 1, 0, 0, 1, 10, 8), ("Bo", 2, 0, 0, 1, 1, 8, 10))
    assert season.players[1].counts["run_yards"] == -4


def test_two_players_of_one_name_stay_apart(log):
    case_log(log, "whole casual game", names={"red": "Sam", "blue": "Sam"})
    assert [player.name for player in season_of(log).players] == ["Sam (Red)", "Sam (Blue)"]
