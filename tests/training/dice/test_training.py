"""Training can go on from the shipped models. These tests need the `train` extra."""

import cv2
import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")

from training.dice import fitting  # noqa: E402
from training.dice.networks import Finder, Reader  # noqa: E402
from training.dice.restoring import restore  # noqa: E402
from vision.pocket_afl.inputs import PATCH_PX  # noqa: E402
from vision.pocket_afl.reader import MODELS  # noqa: E402


@pytest.mark.parametrize(("make", "name"), [(Finder, "finder.onnx"), (Reader, "reader.onnx")])
def test_a_restored_network_answers_as_the_shipped_one_does(make, name):
    known, new = np.random.default_rng(0).standard_normal((2, 8, 3, PATCH_PX, PATCH_PX), np.float32)
    network, shipped = make(), cv2.dnn.readNetFromONNX(np.fromfile(MODELS / name, np.uint8))
    restore(network, MODELS / name, torch.from_numpy(known))
    shipped.setInput(new[:1])
    assert network(torch.from_numpy(new[:1])).detach().numpy() == pytest.approx(shipped.forward(), abs=1e-3)


def test_the_rate_rises_to_its_peak_and_falls_away():
    rates = list(fitting.Schedule(rate=0.01, steps=200).rates())
    assert len(rates) == 200
    assert max(rates) == pytest.approx(0.01, rel=0.02)
    assert 0 < rates[-1] < rates[0] < 0.002


def test_training_stops_when_its_minutes_run_out(monkeypatch):
    seconds = iter(range(0, 600, 10))
    monkeypatch.setattr(fitting.time, "process_time", lambda: next(seconds))
    rates = list(fitting.Schedule(rate=0.01, steps=10_000, minutes=1).rates())
    monkeypatch.undo()
    assert len(rates) == 5
    assert rates[-1] < rates[0] / 4
