import pytest

from common.text import decode, isolated, printable

TEXT = 'name = "Zoë \u201cthe wall\u201d"\r\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode(TEXT.encode(encoding)).text == TEXT


def test_a_big_endian_byte_order_mark_is_followed():
    assert decode(("\ufeff" + TEXT).encode("utf-16-be")) == (TEXT, "utf-16be")


@pytest.mark.parametrize("text", ["", "\u202eAnn", "\x1b[31m", "李", '<?xml encoding="koi8-r"?>é'])
def test_valid_utf_8_is_never_taken_for_something_else(text):
    assert decode(text.encode()).text == text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("a b \x1b[31m\x07", "a b"),
        ("\u202eAnn", "Ann"),
        ("a\r\nb", "a b"),
        ("\ud83d", "\ufffd"),
        ("👩\u200d👧", "👩\u200d👧"),
    ],
    ids=range(5),
)
def test_controls_and_direction_marks_are_not_printed(typed, shown):
    assert printable(typed) == shown


def test_only_right_to_left_names_are_isolated():
    assert [isolated("Zoë"), isolated("שרה")] == ["Zoë", "\u2068שרה\u2069"]
