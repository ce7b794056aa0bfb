"""The three stages of training, each of which leaves its result in a working folder."""

import argparse
import math
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from training.dice import fitting
from training.dice.library import load_library, render_library
from training.dice.networks import Finder, Reader, export
from training.dice.restoring import restore
from training.dice.samples import Spot

COUNTS = {"render": 18_000, "finder": 7_000, "reader": 16_000}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.dice", description=__doc__)
    parser.add_argument("stage", choices=COUNTS)
    parser.add_argument("folder", type=Path, help="holds the scenes (1.7 GB), checkpoints and finished .onnx files")
    parser.add_argument("--count", type=int, help="scenes to render, or steps to train")
    parser.add_argument("--minutes", type=float, default=math.inf, help="fit the training into this much CPU time")
    parser.add_argument("--rate", type=float, default=5e-3, help="peak learning rate")
    parser.add_argument("--start", type=Path, help="a folder of .onnx files to go on from, if there is no checkpoint")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=1)
    given = parser.parse_args()
    cv2.setNumThreads(given.threads)
    torch.set_num_threads(given.threads)
    count = given.count or COUNTS[given.stage]
    if given.stage == "render":
        render_library(given.folder, count, given.seed)
    else:
        train(given.stage, given.folder, fitting.Schedule(given.rate, count, given.minutes), given.seed, given.start)


def train(stage: str, folder: Path, schedule: fitting.Schedule, seed: int, start: Path | None) -> None:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    rng, scenes, checkpoint = np.random.default_rng(seed), load_library(folder), folder / f"{stage}.pt"
    network = Finder() if stage == "finder" else Reader()
    decoys: list[Spot] = []
    if stage == "finder":
        batch = partial(fitting.finder_batch, rng, scenes)
    else:
        decoys = fitting.mine_decoys(folder / "finder.onnx", scenes)
        print(f"{len(decoys)} false alarms of the finder to learn from", flush=True)
        batch = partial(fitting.reader_batch, rng, scenes, decoys)
    if start:
        restore(network, start / f"{stage}.onnx", torch.from_numpy(np.concatenate([batch()[0] for _ in range(4)])))
        decoys[:] = fitting.stress_hardest(rng, network, decoys)
    loss = fitting.finder_loss if stage == "finder" else fitting.reader_loss
    fitting.fit(network, batch, loss, schedule, checkpoint)
    export(network, checkpoint.with_suffix(".onnx"))


if __name__ == "__main__":
    main()
