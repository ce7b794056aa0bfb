import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest

from tests.support.live import eventually
from tests.support.recordings import FIXTURES

DICE = ("--board", "pocket-afl")
CLIPS = sorted((FIXTURES / "pocket-afl").glob("*.mp4"))[:2]


@pytest.fixture
def season(tmp_path):
    (tmp_path / "season" / "round 2").mkdir(parents=True)
    shutil.copy(CLIPS[0], tmp_path / "season" / "first.mp4")
    shutil.copy(CLIPS[1], tmp_path / "season" / "round 2" / "second.MOV")
    return tmp_path / "season"


def logs_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(folder.rglob("*.jsonl"))}


def test_a_folder_survives_a_bad_file_and_resumes_where_it_was_stopped(tableref, season):
    (season / "broken.mp4").write_text("not a video")
    status, _, err = tableref("analyze", season, *DICE)
    whole = logs_in(season)
    assert (status, list(whole)) == (2, ["first.jsonl", "round 2/second.jsonl"])
    assert "broken.mp4: not a picture or a video" in err

    (season / "broken.mp4").unlink()
    (season / "first.jsonl").unlink()
    (season / ".first.jsonl.part").write_bytes(whole["first.jsonl"][:200])
    status, out, err = tableref("analyze", season, *DICE)
    assert (status, logs_in(season)) == (0, whole)
    assert "Skipping 1 of 2" in err
    assert "second" not in out


def test_a_cluster_gives_the_same_logs_as_one_process_even_if_a_worker_is_killed(tableref, season, tmp_path):
    distributed = pytest.importorskip("distributed")
    videos = (season / "first.mp4", season / "round 2" / "second.MOV")
    for video in videos:
        log = (tmp_path / "alone" / video.relative_to(season)).with_suffix(".jsonl")
        assert tableref("analyze", video, *DICE, "-o", log)[0] == 0
    killed = []
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)

    def kill_a_busy_worker():
        while not killed and cluster.status.name == "running":
            for worker in list(cluster.scheduler.workers.values()):
                if worker.processing and not killed:
                    killed.append(worker.pid)
                    os.kill(worker.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
            time.sleep(0.05)

    with cluster:
        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        words = ("analyze", season, *DICE, "-o", tmp_path / "spread", "--scheduler", cluster.scheduler_address)
        done = subprocess.run([sys.executable, "-m", "tableref", *map(str, words)], capture_output=True, text=True)
    assert (done.returncode, len(killed)) == (0, 1), done.stderr
    assert len(logs_in(tmp_path / "alone")) == 2
    assert logs_in(tmp_path / "spread") == logs_in(tmp_path / "alone")


def test_recordings_that_differ_only_in_kind_get_a_log_each(tmp_path):
    from tableref.analysis.archive import pair_with_logs

    for name in ("final.mp4", "final.mov", "semi.mp4", "notes.txt", "._final.mp4"):
        (tmp_path / name).touch()
    assert [log.name for _, log in pair_with_logs([tmp_path], None)] == [
        "final.mov.jsonl",
        "final.mp4.jsonl",
        "semi.jsonl",
    ]


def test_a_scheduler_that_goes_away_is_named_for_each_recording_that_it_held(tableref, season):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None)

    def stop_when_given_work():
        eventually(lambda: len(cluster.scheduler.tasks) == 2)
        cluster.close()

    threading.Thread(target=stop_when_given_work, daemon=True).start()
    status, _, err = tableref("analyze", season, *DICE, "--scheduler", cluster.scheduler_address)
    assert (status, err.count("went away; run this again"), logs_in(season)) == (2, 2, {})
