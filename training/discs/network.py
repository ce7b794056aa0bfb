"""The disc network, its batches and its loss."""

from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from common.arrays import Image
from training.discs.canvas import SCENE_PX
from training.discs.scenes import Scene
from vision.puckpool.discs.network import relative_tones

BATCH = 6
GREY_SHARE = 0.06
"""Some cameras see no colour."""


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    layers = nn.Conv2d(inputs, outputs, stride + 2, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True)
    return nn.Sequential(*layers)


class DiscNetwork(nn.Module):  # type: ignore[misc]
    """For each cell, for a disc on top and then one underneath: the logit of its centre, the offset and log size."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(6, 16, 2), _layer(16, 24, 2), _layer(24, 24))
        self.coarse = nn.Sequential(
            _layer(24, 48, 2), _layer(48, 48), _layer(48, 48), nn.Conv2d(48, 96, 1), nn.PixelShuffle(2)
        )
        self.head = nn.Sequential(_layer(24, 24), nn.Conv2d(24, 8, 1))
        nn.init.constant_(self.head[1].bias[::4], -4)

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        return self.head(fine + self.coarse(fine))


def batch(rng: Generator, scenes: list[Scene]) -> tuple[Image, Image]:
    """Each scene in one of the eight ways that a square can lie, under a slightly different camera."""
    pictures, targets = [], []
    for index in rng.integers(len(scenes), size=BATCH):
        scene = scenes[index]
        pair = relative_tones(scene.picture, scene.wood), relative_tones(scene.reference, scene.reference_wood)
        mixing = np.eye(3) + (1 if rng.random() < GREY_SHARE else rng.uniform(-0.3, 0.3)) * (1 / 3 - np.eye(3))
        picture = np.concatenate(pair, -1) @ np.kron(np.eye(2), mixing * rng.uniform(0.75, 1.25)).astype(np.float32)
        target = scene.targets.astype(np.float32)
        if rng.random() < 0.5:
            picture, target = picture[:, ::-1], target[..., ::-1] * np.array([1, -1, 1, 1, 1], "f")[:, None, None]
        if rng.random() < 0.5:
            picture, target = picture[::-1], target[..., ::-1, :] * np.array([1, 1, -1, 1, 1], "f")[:, None, None]
        if rng.random() < 0.5:
            picture, target = picture.swapaxes(0, 1), target.swapaxes(2, 3)[:, [0, 2, 1, 3, 4]]
        pictures.append(picture)
        targets.append(target)
    return np.stack(pictures).transpose(0, 3, 1, 2), np.stack(targets)


def loss(cells: Tensor, truth: Tensor) -> Tensor:
    cells, centres = cells.unflatten(1, (2, 4)), truth[:, :, 0]
    found = functional.binary_cross_entropy_with_logits(cells[:, :, 0], centres, truth[:, :, 4], reduction="sum")
    placed = ((cells[:, :, 1:] - truth[:, :, 1:4]).abs() * torch.tensor([1, 1, 3])[:, None, None]).sum(dim=2)
    return (found + (placed * centres).sum()) / (10 * BATCH)


def export(network: nn.Module, path: Path) -> None:
    example, free = (torch.zeros(1, 6, SCENE_PX, SCENE_PX),), {"in": {2: "height", 3: "width"}}
    torch.onnx.export(network.eval(), example, path, input_names=["in"], dynamic_axes=free, dynamo=False)
