import threading

import pytest

from tests.support.recordings import number_on, numbered_film
from vision.sources import read_ahead as ahead
from vision.sources.frame import SourceError
from vision.sources.videos import Video


@pytest.fixture
def film(tmp_path, monkeypatch):
    monkeypatch.setattr(ahead, "AHEAD_PIXELS", 1)
    return numbered_film(tmp_path / "film.mkv")


def test_every_frame_comes_in_order(film):
    with ahead.read_ahead(Video(film)) as frames:
        assert [number_on(frame) for frame in frames] == list(range(90))


@pytest.mark.parametrize("taken", [0, 1, 87, 88, 89, 90])
def test_the_decoder_stops_when_no_more_frames_are_wanted(film, taken):
    with ahead.read_ahead(Video(film)) as frames:
        for _ in range(taken):
            next(frames)
    assert "decoder" not in [thread.name for thread in threading.enumerate()]


def test_a_break_comes_after_the_frames_before_it(film):
    film.write_bytes(film.read_bytes()[: film.stat().st_size // 2])
    seen = []
    with ahead.read_ahead(Video(film)) as frames, pytest.raises(SourceError, match="breaks off"):
        seen.extend(map(number_on, frames))
    assert len(seen) > 20
    assert seen == list(range(len(seen)))
