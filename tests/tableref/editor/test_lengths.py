import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import InputError
from tableref.editor.lengths import read_length, written


@pytest.mark.parametrize(
    ("text", "unit", "mm"),
    [
        ("1220", "mm", 1220),
        ("121,9", "cm", 1219),
        ("48", "in", 1219.2),
        (" 121.9CM ", "in", 1219),
        ("1,22 m", "mm", 1220),
        (",5 metres", "mm", 500),
        ("1 220 mm", "cm", 1220),
        ("1\u00a0220,5", "mm", 1220.5),
        ("1,220.5", "mm", 1220.5),
        ("1.220,5", "mm", 1220.5),
        ('48"', "mm", 1219.2),
        ("48\u201d", "mm", 1219.2),
        ("48 in.", "mm", 1219.2),
        ("16 1/8 inches", "mm", 409.575),
        ("16-1/8", "in", 409.575),
        ("16\u00bd", "in", 419.1),
        ("3/8in", "mm", 9.525),
        ("4 ft 6 in", "mm", 1371.6),
        ("4'6\"", "mm", 1371.6),
        ("4' 6", "mm", 1371.6),
    ],
)
def test_a_length_is_read_as_people_type_it(text, unit, mm):
    assert read_length(text, unit, "Length") == pytest.approx(mm)


@pytest.mark.parametrize(
    "text", ["", "long", "-5", "12 34", "1.2.3", "5 furlongs", "1/0", "1e3", "nan", "cm", "122x41", "9" * 50]
)
def test_anything_else_is_refused_by_name(text):
    with pytest.raises(InputError, match=r"^Width: .*such as 1220 mm"):
        read_length(text, "mm", "Width")


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(0, 10_000), st.sampled_from(["mm", "cm", "in"]))
def test_what_is_shown_reads_back_the_same_in_any_unit(mm, unit):
    assert read_length(written(mm, unit), "cm", "Length") == pytest.approx(mm, abs=0.051)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("0123456789 .,/-'\"mcinft\u00bd\u0663", max_size=12))
def test_any_text_is_a_length_or_a_plain_refusal(text):
    try:
        assert read_length(text, "mm", "Length") >= 0
    except InputError as error:
        assert "\n" not in str(error)
