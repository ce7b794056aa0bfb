"""Nothing that was accepted is lost, and nothing is written that cannot be read back."""

import pytest

from rules.engine import RuleError
from tableref.match.commands import Amend, Enter
from tableref.match.header import Header
from tableref.match.journal import LogInUseError
from tableref.match.lines import LogError
from tableref.match.match import Match
from tests.tableref.match.test_match import Possession, after_a_fumble, gain


@pytest.fixture
def match(tmp_path):
    with Match.create(Header("puck-football"), tmp_path / "game.jsonl") as match:
        match.referee = Possession({}, live=False)
        match.do(Enter(gain(1)))
        yield match


def yards(path):
    return [call.event.get("yards") for call in Match.read(path).history.calls]


def renamed_over(path, data):
    path.with_suffix(".new").write_bytes(data)
    path.with_suffix(".new").replace(path)


@pytest.mark.parametrize(
    ("interfere", "kept_aside"),
    [
        (lambda path, data: renamed_over(path, data), False),
        (lambda path, data: renamed_over(path, data.splitlines(keepends=True)[0]), False),
        (lambda path, data: renamed_over(path, data.replace(b'"yards": 1', b'"yards": 9')), True),
        (lambda path, data: path.write_bytes(data.replace(b'"yards": 1', b'"yards": 19')), True),
        (lambda path, data: path.unlink(), False),
    ],
    ids=["a copy", "an older copy", "an edit", "an edit in place", "deleted"],
)
def test_a_log_that_is_replaced_under_its_match_loses_nothing(match, interfere, kept_aside):
    interfere(match.path, match.path.read_bytes())
    theirs = match.path.exists() and match.path.read_bytes()
    match.do(Enter(gain(2)))
    assert yards(match.path) == [1, 2]
    assert (match.set_aside and match.set_aside.read_bytes()) == (theirs if kept_aside else None)
    with pytest.raises(LogInUseError):
        Match.open(match.path)


def test_a_command_is_refused_while_another_tableref_holds_the_replacement(match):
    renamed_over(match.path, match.path.read_bytes())
    with Match.open(match.path), pytest.raises(LogInUseError):
        match.do(Enter(gain(2)))
    match.do(Enter(gain(3)))
    assert yards(match.path) == [1, 3]


def test_a_correction_that_a_crash_cut_short_is_set_aside_whole(match, tmp_path):
    fumble = after_a_fumble(match)
    before, size = yards(match.path), match.path.stat().st_size
    assert len(match.do(Amend(fumble.id, gain(3))).lines) > 2
    data, cut = match.path.read_bytes(), tmp_path / "cut.jsonl"
    for length in {*range(size, len(data) - 1, 13), data.index(b"\n", size), data.index(b"\n", size) + 1}:
        cut.write_bytes(data[:length])
        with Match.open(cut):
            assert (yards(cut), cut.stat().st_size) == (before, size)


def test_half_of_a_surrogate_pair_is_written_and_read_as_a_replacement_character(match):
    match.do(Enter(gain(2) | {"comment": "\ud83d", "\udc00": 1}), by="\ud83d", note="a\ud83d")
    event = Match.read(match.path).history.calls[-1].event
    assert (event["comment"], event["by"], event["note"], event["\ufffd"]) == ("\ufffd", "\ufffd", "a\ufffd", 1)


@pytest.mark.parametrize(
    ("more", "signature"), [({"comment": "x" * 20_000}, {}), ({}, {"note": "x" * 2001}), ({}, {"by": "x" * 201})]
)
def test_an_overlong_field_is_refused(match, more, signature):
    with pytest.raises((RuleError, LogError), match=r"limit|letters"):
        match.do(Enter(gain(2) | more), **signature)
    assert yards(match.path) == [1]


def test_a_log_never_grows_past_what_can_be_read(match, monkeypatch):
    for module in ("journal", "lines"):
        monkeypatch.setattr(f"tableref.match.{module}.MAX_LOG_BYTES", match.path.stat().st_size + 200)
    match.do(Enter(gain(2)))
    with pytest.raises(LogError, match="the log is full"):
        match.do(Enter(gain(3)))
    assert yards(match.path) == [1, 2]


@pytest.mark.parametrize("six", ["6.0", '"6"', '" 6.0"', "6e0"])
def test_a_number_reads_the_same_however_it_is_typed(tableref, tmp_path, six):
    def printed(one, six):
        header = f'{{"format": {one}, "game": "puck-football"}}'
        event = f'{{"id": "6", "t": {six}, "type": "slide", "lane": "run", "result": "gain", "yards": {six}}}'
        (tmp_path / "typed.jsonl").write_text(f"{header}\n{event}\n")
        return tableref("replay", tmp_path / "typed.jsonl")

    assert printed(six.replace("6", "1"), six) == printed(1, 6)
    assert "Run, 6 yards" in printed(1, 6)[1]
