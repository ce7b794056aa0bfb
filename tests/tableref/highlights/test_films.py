"""The films are decoded, and their scores and moments are read back from the pixels."""

from contextlib import closing
from dataclasses import replace
from itertools import groupby

import av
import cv2
import numpy as np
import pytest

from tableref.highlights import film as films
from tableref.highlights.cutting import LoggedGame
from tableref.highlights.film import Film
from tableref.highlights.graphics import UPRIGHT, WIDE
from tableref.match.commands import Amend
from tableref.match.match import Match
from vision.sources.videos import Video

SCORES = [(0, 0), (6, 0), (7, 0), (0, 6), (8, 0)]


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    monkeypatch.setattr(films, "NOMINAL_RATE_HZ", 4)


def unlike(a, b):
    return cv2.absdiff(a, b).mean()


def scores_shown(film, log, layout=WIDE):
    """Each run of frames with one score: that whose band the frame's is most like. A card has none."""
    history = Match.read(log).history
    board = history.game.scoreboard(history.state)

    def band(score):
        sides = tuple(replace(side, score=points) for side, points in zip(board.sides, score, strict=True))
        return layout.score_band(replace(board, sides=sides), {})

    bands = {None: layout.blank(layout.score_px)} | {score: band(score) for score in SCORES}
    tops = (frame.bgr[: layout.score_px] for frame in Video(film).frames())
    return [score for score, _ in groupby(min(bands, key=lambda score: unlike(bands[score], top)) for top in tops)]


def test_highlights_show_the_hanger_and_the_kick_with_the_score_as_it_stood(tableref, demo_log, tmp_path):
    status, _, err = tableref("highlights", demo_log, "-o", tmp_path / "film.mp4")
    assert status == 0 and "2 plays" in err and "warning" not in err
    assert scores_shown(tmp_path / "film.mp4", demo_log) == [None, (0, 0), (6, 0), (7, 0), None]
    with av.open(tmp_path / "film.mp4") as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 1280, 720)
        assert 10 <= container.duration / av.time_base <= 90
    data = (tmp_path / "film.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")

    game = LoggedGame(demo_log)
    hanger = Film.of_highlights([game]).scenes[0]
    assert hanger.play.title == "Pass, hanger"
    close_up = Video(tmp_path / "film.mp4").frame_at(films.OPENING_S + hanger.seconds - 1).bgr
    middle_y = WIDE.score_px + WIDE.picture[1] // 2
    assert np.median(close_up[middle_y - 90 : middle_y + 90, 550:730]) > 170, "the puck's white window fills the middle"


def test_a_film_follows_a_correction(tableref, demo_log, tmp_path):
    with closing(Match.open(demo_log)) as match:
        match.do(Amend(match.history.calls[2].id, {"type": "slide", "lane": "pass", "result": "gain", "yards": 4}))
    assert tableref("highlights", demo_log, "--at", "0:15", "--upright", "-o", tmp_path / "clip.mp4")[0] == 0
    assert Video(tmp_path / "clip.mp4").size == (720, 1280)
    assert scores_shown(tmp_path / "clip.mp4", demo_log, UPRIGHT) == [(0, 0)]
    play = LoggedGame(demo_log).scenes[2].play
    assert (play.title, play.labels, play.caveat) == ("Pass, 4 yards", ["Overturned"], "The camera had: Pass, hanger.")


def test_every_play_is_shorter_than_the_recording(demo_log):
    game = LoggedGame(demo_log)
    film = Film.of_every_play([game])
    assert len(film.scenes) == 4 and all(scene.filmed for scene in film.scenes)
    assert sum(scene.seconds for scene in film.scenes) < 0.7 * game.video.seconds


def test_a_missing_recording_is_named_and_the_stills_are_used(tableref, demo_log, tmp_path):
    moved = (tmp_path / "game.mp4").rename(tmp_path / "moved.mp4")
    (tmp_path / "evidence").mkdir()
    hanger = Match.read(demo_log).history.calls[2].entry.observation
    cv2.imwrite(str(tmp_path / "evidence" / f"{hanger}.jpg"), np.full((90, 160, 3), (0, 0, 255), np.uint8))
    status, _, err = tableref("highlights", demo_log, "-o", tmp_path / "film.mp4")
    assert status == 0 and "game.mp4 is not found" in err and "stills" in err
    assert Video(tmp_path / "film.mp4").frame_at(3).bgr[340, 640, 2] > 240
    assert not list(Film.of_highlights([LoggedGame(demo_log, moved)]).warnings())


def test_a_damaged_recording_is_not_written_over(tableref, demo_log, tmp_path):
    (tmp_path / "game.mp4").write_text("damaged")
    assert tableref("highlights", demo_log, "-o", tmp_path / "game.mp4")[0] == 2
    assert (tmp_path / "game.mp4").read_text() == "damaged"


def test_an_interrupted_run_leaves_the_earlier_film(demo_log, tmp_path):
    def interrupt(done_s, whole_s):
        if done_s > 1:
            raise KeyboardInterrupt

    (tmp_path / "film.mp4").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        Film.of_highlights([LoggedGame(demo_log)]).save(tmp_path / "film.mp4", progress=interrupt)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["film.mp4", "game.jsonl", "game.mp4"]
    assert (tmp_path / "film.mp4").read_text() == "earlier"


@pytest.mark.parametrize(
    ("film", "more", "cause"),
    [
        ("game.mp4", [], "own recording"),
        ("game.jsonl", [], "must end in .mp4"),
        ("clip.mp4", ["--at", "9:00"], "no call at 9:00"),
        ("clip.mp4", ["--at", "soon"], "such as 1:23"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tableref, demo_log, tmp_path, film, more, cause):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, err = tableref("highlights", demo_log, "-o", tmp_path / film, *more)
    assert status == 2 and cause in err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
