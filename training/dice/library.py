"""The rendered scenes on disk, so that training can be repeated without rendering again."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np

from training.dice.scenes import SCENE_PX, Scene, TrueDie, render_scene


def render_library(folder: Path, count: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    folder.mkdir(parents=True, exist_ok=True)
    pictures = np.lib.format.open_memmap(folder / "pictures.npy", "w+", np.uint8, (count, SCENE_PX, SCENE_PX, 3))
    with (folder / "truth.jsonl").open("w", encoding="utf-8") as truth:
        for index in range(count):
            scene = render_scene(rng)
            pictures[index] = scene.picture
            line = {"upright": scene.upright, "dice": [asdict(die) for die in scene.dice]}
            print(json.dumps(line, default=np.ndarray.tolist), file=truth)


def load_library(folder: Path) -> list[Scene]:
    pictures = np.asarray(np.load(folder / "pictures.npy", mmap_mode="r"))
    scenes = []
    for picture, line in zip(pictures, (folder / "truth.jsonl").read_text("utf-8").splitlines(), strict=True):
        truth = json.loads(line)
        dice = tuple(
            TrueDie(d["face"], np.array(d["centre"]), d["side_px"], np.array(d["lean"]), np.reshape(d["pips"], (-1, 2)))
            for d in truth["dice"]
        )
        scenes.append(Scene(picture, dice, truth["upright"]))
    return scenes
