"""Teaching dice that have words, and refereeing with them."""

import json
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from benchmarks.word_dice import look_at, word_die
from common.errors import InputError
from rules.pocket_afl import ENGINE
from rules.pocket_afl.dice import DICE, DieName
from tableref.cli import run
from tableref.games.pocket_afl.game import GAME
from tableref.games.pocket_afl.stickers import lines_of, stickers_pdf
from tableref.games.pocket_afl.word_dice import WordDice
from tests.support.refereeing import referee_frames
from tests.support.render import write_video
from tests.vision.pocket_afl.staging import Cube, film, picture, thrown
from vision.pocket_afl.reader import DiceReader

READER = DiceReader()
TAUGHT = (DieName.MIDFIELD, DieName.WING, DieName.FORWARD)
model = cache(lambda die: word_die(die, None))


def cube(die, face, **look):
    return Cube((380, 150), face, **{"side_px": 56, "words": die} | look)


def shown(die, face, **look):
    return picture([replace(cube(die, face, **look), xy=(80, 80))], size=(160, 160))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    dice = WordDice(tmp_path_factory.mktemp("dice"))
    for die in TAUGHT:
        for face in range(1, 7):
            dice.teach(die, face, shown(die, face, spin=face), READER)
    return dice.folder


def refereed(folder, position, thing):
    frames = film(lambda t: thrown(t, thing, 0.1), 1.2)
    return referee_frames("pocket-afl", None, frames, {"start": {"position": position}}, {"word_dice": str(folder)})


def test_faces_are_read_at_any_rotation_and_never_wrongly(folder):
    rng, reader, right = np.random.default_rng(4), DiceReader(), 0
    reader.taught = WordDice(folder).faces(reader)
    for die, face in ((die, face) for die in TAUGHT for face in range(1, 7)):
        read = [(each.taught[0][0], each.word) for each in reader.read(look_at(rng, model(die), face, 56)) if each.word]
        assert read in ([], [(die, DICE[die][face - 1].name)])
        right += len(read)
    assert right >= 16


def test_a_roll_is_called_by_its_name(folder):
    history = refereed(folder, "forward", cube(DieName.FORWARD, 5, spin=2.2)).history
    assert [GAME.describe(call.entry.body) for call in history.calls] == ["Rolled “Hit the post”"]
    assert ("Rolled", "Hit the post") in GAME.scoreboard(history.state).facts
    assert not history.questions


def test_two_faces_with_one_word_need_no_question(folder):
    history = refereed(folder, "forward", cube(DieName.FORWARD, 3)).history
    assert (history.state.goals["home"], len(history.questions)) == (1, 0)


def test_the_wrong_die_is_caught_though_the_right_one_has_the_same_face(folder):
    history = refereed(folder, "midfield", cube(DieName.WING, 2)).history
    assert not history.calls
    assert [each.text for each in history.questions] == [
        "The midfield die is due, but this is the wing die. Does it count?"
    ]


def test_a_die_that_was_not_taught_is_asked_about(folder):
    history = refereed(folder, "midfield", cube(DieName.CONTEST, 4)).history
    assert (len(history.calls), len(history.questions)) == (0, 1)


def test_a_pip_die_still_serves(folder):
    assert [call.entry.body["face"] for call in refereed(folder, "wing", Cube((380, 150), 4)).history.calls] == [4]


def test_a_pip_roll_is_named_on_the_scoreboard_too():
    state = ENGINE.apply(ENGINE.begin({"start": {"position": "midfield"}}), {"t": 0, "type": "roll", "face": 1}).state
    assert ("Rolled", "Torpedo") in GAME.scoreboard(state).facts


def test_analyze_takes_photos_of_the_faces(tmp_path, capsys):
    for face in range(1, 7):
        cv2.imwrite(str(tmp_path / f"Contest {face}.JPG"), shown(DieName.CONTEST, face))
    video = write_video(tmp_path / "roll.mp4", film(lambda t: thrown(t, cube(DieName.CONTEST, 6, spin=4), 0.1), 1.3))
    run(["analyze", str(video), "--board", "pocket-afl", "--word-dice", str(tmp_path), "--json"])
    rolls = [json.loads(line) for line in capsys.readouterr().out.splitlines()][1:]
    assert [(roll["face"], roll["label"]) for roll in rolls] == [(6, "Quick hands")]


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (lambda: picture([], size=(160, 160)), "No die"),
        (lambda: shown(DieName.PASS, 2, side_px=30), "Lower the camera"),
        (lambda: shown(DieName.PASS, 1), "was taught as “Good mark”"),
    ],
    ids=["no die", "too small", "not turned"],
)
def test_a_look_that_would_mislead_is_refused(tmp_path, image, cause):
    dice = WordDice(tmp_path)
    dice.teach(DieName.PASS, 1, shown(DieName.PASS, 1), READER)
    with pytest.raises(InputError, match=cause):
        dice.teach(DieName.PASS, 2, image(), READER)
    assert list(dice.files()) == [(DieName.PASS, 1)]
    assert dice.faces(READER) == []


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="gone: there is no such folder"):
        WordDice(tmp_path / "gone").faces(READER)


def test_the_stickers_are_a_page_for_each_size_of_die():
    assert stickers_pdf().count(b"/Type /Page\n") == 2
    assert lines_of("Out on the full") == ["OUT ON", "THE FULL"]
