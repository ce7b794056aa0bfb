import pytest

from common.errors import InputError
from tableref.games.mini_football.plans import opening_plan, read_plays
from tableref.games.mini_football.settings import RESULTS
from vision.mini_football.coach import PlayPlan
from vision.mini_football.observations import PlayKind, PlayResult


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "plays.txt"
    path.write_bytes(text.encode(encoding))
    return read_plays(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plays_file_reads_as_people_type_it(tmp_path, encoding):
    text = "# first half\r\n\r\n1:02.5  Pass\t(566, 481) TO 700,400; stoppage 2\r\n"
    text += "Field goal, good\r\naway line 31 run 5,6 # a sweep\r\n?\r\nonside 7,8"
    assert read(tmp_path, text, encoding) == [
        PlayPlan(kind=PlayKind.PASS, carrier_px=(566, 481), catcher_px=(700, 400), stoppage=2, at_s=62.5),
        PlayPlan(kind=PlayKind.PLACE_KICK, result=PlayResult.GOOD),
        PlayPlan(kind=PlayKind.RUN, carrier_px=(5, 6), offence="away", line=31),
        PlayPlan(),
        PlayPlan(kind=PlayKind.ONSIDE, ball_px=(7, 8)),
    ]


@pytest.mark.parametrize(
    "line", ["sweep 1,2", "run 566", "run pass", "run 1,2 3,4", "run 1,2 good", "line 100", "\x00"]
)
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(InputError, match=r"plays\.txt, line 2: "):
        read(tmp_path, f"run 1,2\n{line}\n")


def test_a_missing_or_huge_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="none"):
        read_plays(tmp_path / "none")
    with pytest.raises(InputError, match="too large"):
        read(tmp_path, "run 1,2\n" * 200_000)


@pytest.mark.parametrize(
    "settings", [{"carrier": [1, 2], "passer": [3, 4]}, {"line": 0}, {"carrier": [1, 2], "result": "good"}]
)
def test_settings_that_cannot_be_one_play_are_refused(settings):
    with pytest.raises(InputError, match="--"):
        opening_plan(settings)


def test_every_result_can_be_given_as_a_setting():
    assert tuple(PlayResult) == RESULTS
