"""Draw scenes, then train the disc network on them and save it as discs.onnx. Each stage needs one core."""

import argparse
import pickle
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from training.discs.scenes import draw_scene

COUNTS = {"render": 7_000, "train": 5_500}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.discs", description=__doc__)
    parser.add_argument("stage", choices=COUNTS)
    parser.add_argument("folder", type=Path, help="holds the scenes (1 GB), the checkpoint and the network")
    parser.add_argument("--count", type=int, help="scenes to render, or steps to train")
    parser.add_argument("--rate", type=float, default=8e-3, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    cv2.setNumThreads(1)
    rng, count = np.random.default_rng(given.seed), given.count or COUNTS[given.stage]
    if given.stage == "render":
        given.folder.mkdir(parents=True, exist_ok=True)
        with (given.folder / f"scenes-{given.seed}.pickle").open("wb") as file:
            pickle.dump([draw_scene(rng) for _ in range(count)], file)
        return
    import torch

    from training.dice.fitting import Schedule, fit
    from training.discs.network import DiscNetwork, batch, export, loss

    torch.set_num_threads(1)
    torch.manual_seed(given.seed)
    torch.set_flush_denormal(True)
    scenes = []
    for path in sorted(given.folder.glob("scenes-*.pickle")):
        with path.open("rb") as file:
            scenes += pickle.load(file)
    network = DiscNetwork()
    fit(network, partial(batch, rng, scenes), loss, Schedule(given.rate, count), given.folder / "discs.pt")
    export(network, given.folder / "discs.onnx")


if __name__ == "__main__":
    main()
