import numpy as np

from common.text import isolated
from tableref.evidence.lettering import SPACE_EM, can_write, text_width, wrap, write

SARAH, DAVID = "שרה כהן", "דוד"


def written(text, left=0):
    image = np.zeros((40, 500, 3), np.uint8)
    write(image, text, (left, 30), (255, 255, 255), 24)
    return image


def test_each_score_follows_its_own_right_to_left_name():
    line = written(f"{isolated(SARAH)} 6, {isolated(DAVID)} 0")
    left = 0
    for part in (SARAH, "6,", DAVID, "0"):
        alone = written(part, left)
        assert alone.any() and (line >= alone).all(), part
        left += text_width(part, 24) + round(SPACE_EM * 24)


def test_a_name_is_not_split_between_rows():
    assert wrap(f"Touchdown, {isolated(SARAH)}!", 10, 24) == ["Touchdown,", f"{isolated(SARAH)}!"]


def test_a_letter_with_no_font_is_known():
    assert can_write("Zoë Дмитрий محمد?")
    assert not can_write("Ann\U0010fffc")
