import pytest

from tests.support.club import club_at


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "table"


@pytest.fixture
def club(folder):
    with club_at(folder) as organiser:
        yield organiser
