"""Reading logs as the match writes them and as people type them."""

import json
import random

import pytest

from tableref.match.commands import Enter
from tableref.match.header import Header
from tableref.match.journal import LogInUseError
from tableref.match.lines import LogError
from tableref.match.match import Match

HEADER = {"format": 1, "game": "puck-football", "options": {"mode": "casual"}}


def gain(yards, t, name=None):
    event = {"type": "slide", "t": t, "lane": "run", "result": "gain", "yards": yards}
    return event | ({"id": name} if name else {})


def text_of(*lines):
    return "".join(json.dumps(line) + "\n" for line in (HEADER, *lines))


@pytest.fixture
def read(tmp_path):
    def read(contents):
        (tmp_path / "game.jsonl").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return Match.read(tmp_path / "game.jsonl")

    return read


def view(match):
    return match.history.game.engine.view(match.history.state)


CLEAN = text_of(gain(3, 1), gain(4, 2))
AS_SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "blank lines": ("\n" + CLEAN.replace("\n", "  \n\n")).encode(),
    "no last line break": CLEAN.strip().encode(),
    "upper case": CLEAN.upper().encode(),
    "title case": CLEAN.title().encode(),
    "windows accents": CLEAN.replace('"yards": 3', '"yards": 3, "note": "Zoë"').encode("cp1252"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_log_as_people_save_it_reads_like_a_clean_one_and_can_be_added_to(read, tmp_path, form):
    assert view(read(AS_SAVED[form])) == view(read(CLEAN))
    read(AS_SAVED[form])
    with Match.open(tmp_path / "game.jsonl") as match:
        match.do(Enter(gain(1, 3)))
    assert view(Match.read(tmp_path / "game.jsonl"))["spot"] == 33


def test_american_spelling_is_understood(read):
    header = {"game": "puckpool", "options": {"colors": "Black"}}
    shot = {"type": "shot", "side": "South", "first_contact": "colored", "on_the_full": False}
    assert view(read(f"{json.dumps(header)}\n{json.dumps(shot)}\n"))["colours"]["south"] == "black"


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "game.jsonl: the log is empty"),
        ("\n\n" + CLEAN + "{oops\n", "game.jsonl, line 6: not JSON"),
        (CLEAN + '{"type": "sli', "line 4: not JSON"),
        (CLEAN + "[1]\n", "line 4: each line must be a JSON object"),
        (CLEAN + '{"type": "tick", "t": NaN}\n', "line 4: NaN is not a number"),
        (CLEAN + '{"type": "tick", "t": 1e999}\n', "line 4: 1e999 is not a number"),
        (CLEAN + '{"a":' * 40 + "1" + "}" * 40 + "\n", "line 4: nested more than 32 deep"),
        (CLEAN + "[" * 200_000 + "\n", "line 4: nested more than 32 deep"),
        (CLEAN + " " * 1_000_001 + "\n", "line 4: the line is over the limit of 1 MB"),
        (json.dumps(gain(1, 1)), "line 1: a log opens with a header"),
        ('{"game": "chess"}', "line 1: unknown game 'chess'"),
        ('{"game": "puckpool", "format": 2}', "line 1: log format 2 is not known"),
        ('{"game": "puckpool", "options": 3}', "line 1: the header's options must be an object"),
        (text_of(gain(1, 5), gain(1, 4)), "line 3: "),
        (text_of(gain(1, 1, "a"), gain(1, 2, "a")), "line 3: the id 'a' is used twice"),
        (text_of({"type": "void", "id": "c", "target": "x"}), "line 2: no earlier line has the id 'x'"),
        (text_of(gain(1, 1, "a"), {"type": "amend", "id": "c", "target": "a"}), "line 3: amend needs `event`"),
        (text_of(gain(1, 1, "a"), {"type": "amend", "target": "a", "event": {"type": "slide"}}), "line 3: "),
    ],
    ids=range(18),
)
def test_a_broken_log_names_its_line_and_the_cause(read, contents, message):
    with pytest.raises(LogError) as raised:
        read(contents)
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


def test_corrections_typed_by_hand_are_applied_in_order(read):
    match = read(
        text_of(
            gain(1, 1, "a"),
            gain(2, 5, "b"),
            gain(3, 9, "c"),
            {"type": "amend", "id": "x", "by": "Ann", "target": "a", "event": gain(4, 1)},
            {"type": "void", "id": "y", "by": "Ann", "target": "b"},
            {"type": "insert", "id": "z", "by": "Ann", "after": "b", "event": gain(6, 7)},
            {"type": "amend", "id": "w", "by": "Bo", "target": "z", "event": gain(5, 7)},
            {"type": "adjust", "id": "v", "by": "Bo", "t": 10, "score": {"red": 7, "blue": 3}},
        )
    )
    assert [call.event.get("yards") for call in match.history.calls] == [4, 5, 3, None]
    assert (view(match)["spot"], view(match)["score"]) == (37, {"red": 7, "blue": 3})


def test_an_event_that_a_correction_made_illegal_or_the_match_flagged_is_skipped_with_a_warning(read):
    hanger = {"type": "slide", "id": "a", "t": 1, "lane": "run", "result": "hanger"}
    extra_point = {"type": "declare", "t": 2, "play": "pat"}
    overturned = read(text_of(hanger, extra_point, {"type": "void", "id": "x", "target": "a"}))
    flagged = read(text_of(gain(1, 1), extra_point | {"refused": "no try is due"}))
    for match in (overturned, flagged):
        assert len(match.warnings) == 1
        assert "line 3: skipped" in match.warnings[0]


def test_an_unrelated_correction_excuses_no_illegal_event(read):
    with pytest.raises(LogError, match="line 3: "):
        read(text_of(gain(1, 1, "a"), {"type": "declare", "play": "pat"}, {"type": "void", "target": "a"}))


def test_a_line_torn_by_a_crash_is_set_aside_and_the_game_goes_on(tmp_path):
    path = tmp_path / "game.jsonl"
    with Match.create(Header("puck-football"), path) as match:
        match.do(Enter(gain(3, 1)))
    path.write_bytes(path.read_bytes() + b'{"type": "sli')
    with Match.open(path) as match:
        assert "cut short" in match.warnings[0]
        match.do(Enter(gain(4, 2)))
    assert view(Match.read(path))["spot"] == 32
    assert (tmp_path / "game.jsonl.torn").read_bytes() == b'{"type": "sli\n'


def test_a_log_has_one_writer_and_is_never_created_over_another(tmp_path):
    path = tmp_path / "game.jsonl"
    with Match.create(Header("puck-football"), path):
        with pytest.raises(LogInUseError):
            Match.open(path)
        assert Match.read(path).header.game == "puck-football"
    with pytest.raises(LogError, match="already exists"):
        Match.create(Header("puckpool"), path)


def test_a_failed_write_leaves_the_log_and_the_game_as_they_were(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "game.jsonl"
    with Match.create(Header("puck-football"), path) as match:
        before = path.read_bytes()
        monkeypatch.setattr("os.fsync", full_disk)
        with pytest.raises(LogError, match="No space left"):
            match.do(Enter(gain(3, 1)), request="once")
        assert (path.read_bytes(), match.history.calls) == (before, [])
        monkeypatch.undo()
        assert not match.do(Enter(gain(3, 1)), request="once").repeated


JUNK = [
    None,
    True,
    -1,
    2.5,
    1e300,
    10**400,
    "",
    "a",
    "void",
    "insert",
    "question",
    "observation",
    [],
    [[]],
    {},
    {"a": []},
]


def test_any_mangled_log_gives_a_game_or_one_clear_line(read):
    from tableref.match.play_by_play import play_by_play

    lines = [
        HEADER | {"names": {"red": "Ann"}, "video_offset": 1},
        {"type": "observation", "id": "o", "t": 1, "kind": "slide", "seen": {}, "warnings": ["late"]},
        gain(1, 1, "a") | {"observation": "o", "by": "camera"},
        {"type": "question", "id": "q", "t": 1, "observation": "o", "text": "?", "choices": [{"label": "No"}]},
        {"type": "insert", "id": "i", "after": "a", "event": gain(2, 2)},
        {"type": "amend", "id": "m", "target": "i", "event": gain(3, 2)},
        {"type": "void", "id": "v", "target": "m"},
        {"type": "adjust", "id": "j", "t": 3, "set": {"spot": 50}},
    ]
    chance, opened = random.Random(1), 0
    for _ in range(600):
        mangled = json.loads(json.dumps(lines))
        for line in chance.sample(mangled, 2):
            line = chance.choice([line, line.get("event", line)])
            line[chance.choice([*line, "refused"])] = chance.choice(JUNK)
        try:
            opened += bool(list(play_by_play(read("\n".join(map(json.dumps, mangled))).history)))
        except LogError as error:
            assert "game.jsonl, line " in str(error)
    assert 40 < opened < 560
