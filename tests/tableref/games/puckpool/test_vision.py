"""PuckPool's eyes: rendered footage, single pictures and the evidence."""

from itertools import islice

import cv2
import pytest

from common.shapes import Ink, Label, Outline
from tableref.cli.demo import DEMOS
from tableref.games.registry import load_vision
from tableref.setup.tables import Setup
from tests.support.puckpool import SPREAD, Piece, Players, calls, design, observed, rack
from tests.support.refereeing import referee_frames
from vision.sources.frame import Frame
from vision.sources.opening import open_video


def first_look(players, **settings):
    return load_vision("puckpool", players.table, settings).look([next(players.frames())])


def test_the_demo_gives_its_calls_at_half_its_frame_rate():
    video = open_video(DEMOS / "puckpool.mp4")
    table = Setup("puckpool", camera_height=1194).table_in([video.first], "the demo")
    match = referee_frames("puckpool", table, islice(video.frames(), 0, None, 2))
    assert calls(match, "side", "first_contact", "on_the_full", "sunk", "fouls") == [
        ("south", "black", True, [], []),
        ("north", "white", True, [], []),
        ("south", "white", True, ["black"], []),
        ("south", "black", True, [], ["placement"]),
    ]
    assert [call.t for call in match.history.calls] == pytest.approx([3.84, 9.37, 14.44, 19.70], abs=0.3)


def test_footage_of_another_game_gives_nothing():
    players, video = Players(), open_video(DEMOS / "puck-football.mp4")
    frames = (Frame(cv2.resize(f.bgr, players.size_px), f.t, f.index) for f in islice(video.frames(1.0), 0, 90, 3))
    assert referee_frames("puckpool", players.table, frames).history.observations == []


def test_a_picture_of_the_rack_says_so():
    exhibit = first_look(Players(rack(design().board))).exhibit
    assert (exhibit.title, exhibit.detail) == ("8 black, 8 white, 1 coloured", "Racked for the break.")


def test_a_carrom_board_is_said_to_be_played_by_puckpools_rules():
    assert "PuckPool's rules" in first_look(Players(name="carrom")).warnings[0]


@pytest.mark.parametrize(("settings", "side"), [({}, "south"), ({"south": "top"}, "north")])
def test_a_picture_gives_the_placement_of_the_striker_from_where_the_players_sit(settings, side):
    detail = first_look(Players(striker=Piece("striker", 370 + 640j)), **settings).exhibit.detail
    assert detail.startswith(f"On {side}'s drivelines")
    assert detail.endswith("off the front line.")


def test_the_evidence_for_a_shot_shows_the_paths_the_placement_and_the_first_contact():
    players = Players([("black", 220 + 280j), *SPREAD[2:]]).pot("south", 0, pocket=0)
    frames, game_vision = list(players.frames()), load_vision("puckpool", players.table, {})
    (shot,) = observed(players.refereed(frames), "shot")
    exhibit = game_vision.exhibit(shot)
    paths = {shape.ink: shape.points for shape in exhibit.shapes if isinstance(shape, Outline)}
    assert paths[Ink.FOCUS][0] == pytest.approx((370, 624), abs=1)
    assert (paths[Ink.PATH][0], paths[Ink.PATH][-1]) == (pytest.approx((220, 280), abs=1), (28, 28))
    assert [shape.text for shape in exhibit.shapes if isinstance(shape, Label)] == ["black"]
    assert [view.caption.split(":")[0] for view in exhibit.close_ups] == ["Placement", "First contact"]
    assert exhibit.detail.startswith("Black sunk in the north-west pocket.")


def test_the_evidence_for_a_jilt_shows_before_and_after():
    players = Players().move_puck("south", 0, 382 + 416j)
    (seen,) = observed(players.refereed(), "disturbance")
    exhibit = load_vision("puckpool", players.table, {}).exhibit(seen)
    assert exhibit.title == "A puck moved by a hand"
    assert float(exhibit.detail.split()[3]) == pytest.approx(20, abs=0.7)
    assert [view.caption for view in exhibit.close_ups] == ["Before", "After"]
