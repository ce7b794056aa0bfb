"""Render patches, then train a network on them and write it beside them. See docs/reference/mini-football.md."""

import argparse
import pickle
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from training.bases.scenes import Patch, random_patches

COLOURINGS = 5
"""Colouring a scene costs a sixth of rendering it."""


def render_patches(folder: Path, scenes: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    patches = [patch for _ in range(scenes) for patch in random_patches(rng, COLOURINGS) if len(patch.poses)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"patches-{seed}.pickle").write_bytes(pickle.dumps(patches))


def load_patches(folder: Path) -> Sequence[Patch]:
    return [patch for path in sorted(folder.glob("patches-*.pickle")) for patch in pickle.loads(path.read_bytes())]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.bases", description=__doc__)
    parser.add_argument("job", choices=("render", "finder", "gauge"))
    parser.add_argument("folder", type=Path, help="where patches and checkpoints are kept")
    parser.add_argument("count", type=int, help="scenes to render, or batches to train on")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rate", type=float, default=4e-3, help="the highest learning rate")
    parser.add_argument("--half", action="store_true", help="use bfloat16: quicker only where the processor has it")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    if arguments.job == "render":
        render_patches(arguments.folder, arguments.count, arguments.seed)
        return
    from training.bases.train import train  # Rendering needs no torch.

    checkpoint = arguments.folder / f"{arguments.job}.pt"
    patches = load_patches(arguments.folder)
    train(arguments.job, patches, checkpoint, arguments.count, arguments.rate, arguments.seed, arguments.half)


main()
