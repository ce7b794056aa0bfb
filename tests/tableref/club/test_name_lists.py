"""Lists of players as people paste them and spreadsheets save them."""

import pytest

from common.errors import InputError
from tableref.club.name_lists import read_names

NAMES = ("Ann Lee", "Zoë Roy")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nZoë Roy",
        "  Ann\xa0 Lee \r\rZoë Roy\r\x1a",
        "Ann Lee, Zoë Roy\n",
        "1. Ann Lee\n2) Zoë Roy\n",
        "• Ann Lee\n- Zoë Roy\nann lee",
        "Ann Lee\t1500\tann@example.org\nZoë Roy\t1400\t\n",
        "Players\nName\nAnn Lee\n---\nZoë Roy",
        "1,Ann Lee\n2,Zoë Roy\n",
        'Members,,\r\n,,\r\nNo.,"Player name ",Notes\r\n1,Ann Lee,"left,\nhanded"\r\n2,Zoë Roy,\r\n,Total,2\r\n',
        "sep=;\nSurname;First Name;Fee\nLee;Ann;1,50\nRoy;Zoë;2,00\n",
        "Team name|Player|Name\nReds|1|Ann Lee\nTeam name|Player|Name\nBlues|2|Zoë Roy",
    ],
)
def test_each_way_of_saving_a_list_gives_the_same_names(text, encoding):
    assert read_names(text.encode(encoding)).names == NAMES


def test_under_one_heading_a_comma_is_part_of_the_name():
    assert read_names(b'Name\nLee, Ann\n"Roy, Zoe"\n007').names == ("Lee, Ann", "Roy, Zoe", "007")


def test_two_columns_of_text_with_no_heading_are_not_guessed_at():
    data = "Lee,Ann\nRoy,Zoë".encode()
    assert (read_names(data).names, read_names(data).columns) == ((), ("Lee", "Ann"))
    assert read_names(data, [1, 0]).names == NAMES
    assert read_names("Ann Lee,member\nZoë Roy,member".encode(), [0]).names == NAMES


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n,,\n", "no names"),
        (b"Name,Fee\n", "no names"),
        (b"PK\x03\x04rest", "save it as CSV"),
        (b"Ann\n" + b"x" * 61, "line 2: .* too long"),
        (b'Ann\n"Bo\nCy\nDi\n', "quotation mark"),
        (b"A\n" * 3000, "up to 2000"),
    ],
    ids=range(6),
)
def test_a_list_that_cannot_be_used_is_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_names(data)
