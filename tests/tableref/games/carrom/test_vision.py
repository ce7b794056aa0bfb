"""From rendered frames to calls."""

import tableref
from tableref.cli.demo import DEMOS
from tableref.match.match import Match


def test_a_due_and_a_returned_queen_are_seen_to_go_back_and_are_no_jilts(tmp_path):
    [game] = tableref.analyze(DEMOS / "carrom.mp4", game="carrom", log=tmp_path / "game.jsonl")
    assert [(event["side"], sorted(event["sunk"]), event["fouls"]) for event in game.events] == [
        ("south", ["white", "white"], []),
        ("south", ["white"], []),
        ("south", ["white", "white"], []),
        ("south", ["striker"], []),
        ("north", ["black", "black", "white"], []),
        ("north", ["coloured"], []),
        ("north", [], []),
    ]
    assert not game.questions
    seen = [entry.body["seen"] for entry in Match.read(tmp_path / "game.jsonl").history.observations]
    returns = [placed for each in seen for placed in each.get("returns", ())]
    assert [(placed["piece"]["kind"], placed["on_centre"]) for placed in returns] == [
        ("white", False),
        ("coloured", True),
    ]
    assert [each["arm_across"] for each in seen if "base" in each][:4] == [False, False, False, True]
