"""The losses and the training loop."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from common.arrays import Image
from training.dice import samples
from training.dice.samples import Spot
from training.dice.scenes import Scene
from vision.pieces.network import Network
from vision.pocket_afl.finder import propose_at
from vision.pocket_afl.inputs import CLASSES, NO_DIE, reader_input

FINDER_BATCH = 16
READER_BATCH = 64
MINED_A_BATCH, RANDOM_A_BATCH, SPOTTED_A_BATCH = 15, 2, 4
"""The decoys in each of the reader's batches. The rest are dice."""
MOST_REPEATS = 12
REPORT_STEPS = 250
WARMING_SHARE = 0.04

Batch = tuple[Image, Image]


def finder_batch(rng: Generator, scenes: list[Scene]) -> Batch:
    drawn = [samples.finder_sample(rng, scenes[index]) for index in rng.integers(len(scenes), size=FINDER_BATCH)]
    return np.stack([picture for picture, _ in drawn]), np.stack([target for _, target in drawn])


def reader_batch(rng: Generator, scenes: list[Scene], decoys: list[Spot]) -> Batch:
    drawn = [samples.decoy_sample(rng, decoys[index]) for index in rng.integers(len(decoys), size=MINED_A_BATCH)]
    drawn += [samples.decoy_sample(rng, samples.any_decoy(rng, scenes)) for _ in range(RANDOM_A_BATCH)]
    drawn += [samples.spotted_sample(rng, scenes) for _ in range(SPOTTED_A_BATCH)]
    while len(drawn) < READER_BATCH:
        scene = scenes[rng.integers(len(scenes))]
        chosen = rng.permutation(len(scene.dice))[:2]
        drawn += [samples.die_sample(rng, scene, scene.dice[index]) for index in chosen]
    patches, truths = zip(*drawn[:READER_BATCH], strict=True)
    return reader_input(np.stack(patches)), np.stack(truths).astype(np.float32)


def mine_decoys(finder_path: Path, scenes: list[Scene]) -> list[Spot]:
    """The finder's false alarms: just what the reader will have to turn down."""
    finder = Network(finder_path)
    spots = (
        Spot(scene, proposal.centre, proposal.side_px)
        for index, scene in enumerate(scenes)
        for proposal in propose_at(finder, scene.picture, (1.2, 1.7, 2.4, 3.4)[index % 4])
    )
    return [spot for spot in spots if not spot.holds_a_die()]


def stress_hardest(rng: Generator, reader: nn.Module, decoys: list[Spot]) -> list[Spot]:
    """The decoys, each repeated according to how much it fools a reader that has already been trained."""
    stressed = []
    for start in range(0, len(decoys), READER_BATCH):
        spots = decoys[start : start + READER_BATCH]
        patches = reader_input(np.stack([samples.decoy_sample(rng, spot)[0] for spot in spots]))
        with torch.no_grad():
            fooled = 1 - reader.eval()(torch.from_numpy(patches))[:, :CLASSES].softmax(dim=1)[:, NO_DIE]
        for spot, chance in zip(spots, fooled.tolist(), strict=True):
            stressed += [spot] * (1 + round(MOST_REPEATS * chance))
    return stressed


def finder_loss(cells: Tensor, truth: Tensor) -> Tensor:
    heat = truth[:, 0]
    found = functional.binary_cross_entropy_with_logits(cells[:, 0], heat, truth[:, 4] * (1 + heat), reduction="sum")
    placed = ((cells[:, 1:] - truth[:, 1:4]).abs() * torch.tensor([0.5, 0.5, 2])[:, None, None]).sum(dim=1)
    return (found + (placed * heat).sum()) / (heat.sum() + 1)


def reader_loss(rows: Tensor, truth: Tensor) -> Tensor:
    classes = truth[:, 0].long()
    named = functional.cross_entropy(rows[:, :CLASSES], classes, label_smoothing=0.01)
    placed = (rows[:, CLASSES : CLASSES + 5] - truth[:, 1:6]).abs().sum(dim=1)
    pips = functional.binary_cross_entropy_with_logits(rows[:, CLASSES + 5 :], truth[:, 6:], reduction="none")
    return named + ((placed + 0.12 * pips.sum(dim=1)) * (classes != NO_DIE)).mean()


@dataclass(frozen=True)
class Schedule:
    """One cycle of the learning rate, which ends when either the steps or the minutes of CPU time run out."""

    rate: float
    steps: int
    minutes: float = math.inf

    def rates(self) -> Iterator[float]:
        began = time.process_time()
        for step in range(self.steps):
            done = max((step + 1) / (self.steps + 1), (time.process_time() - began) / 60 / self.minutes)
            if done >= 1:
                return
            yield self.rate * min(done / WARMING_SHARE, (1 - done) / (1 - WARMING_SHARE))


def fit(
    network: nn.Module,
    batch: Callable[[], Batch],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    schedule: Schedule,
    checkpoint: Path,
) -> None:
    """Train from the checkpoint's weights if there is one, and save there now and then."""
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    losses = []
    for step, rate in enumerate(schedule.rates(), start=1):
        pictures, truth = map(torch.from_numpy, batch())
        loss = loss_of(network(pictures.contiguous(memory_format=torch.channels_last)), truth)
        optimiser.param_groups[0]["lr"] = rate
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        if step % REPORT_STEPS == 0:
            recent = np.mean(losses[-REPORT_STEPS:])
            print(f"step {step}: loss {recent:.3f}, {time.process_time():.0f} CPU s", flush=True)
            torch.save(network.state_dict(), checkpoint)
    torch.save(network.state_dict(), checkpoint)
