"""The two networks: one finds dice of about one size, the other reads a patch cut around each."""

from pathlib import Path

import torch
from torch import Tensor, nn

from vision.pocket_afl.inputs import CLASSES, PATCH_PX


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    """A halving layer has an even kernel, so that its cells stay centred on the pixels that they cover."""
    convolution = nn.Conv2d(inputs, outputs, stride + 2, stride, padding=1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Finder(nn.Module):  # type: ignore[misc]
    """For each cell of 4 by 4 pixels: the logit of a top face's centre, its offset in cells, and its log size."""

    def __init__(self) -> None:
        super().__init__()
        head = nn.Conv2d(32, 4, 1)
        nn.init.constant_(head.bias[:1], -4)
        self.layers = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), *(_layer(32, 32) for _ in range(3)), head)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.layers(pictures)


class Reader(nn.Module):  # type: ignore[misc]
    """For each patch, one row: class logits, offset in sides, log size, lean, then a map of the top face's pips."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 16, 2), _layer(16, 16), _layer(16, 32, 2), _layer(32, 32), _layer(32, 32))
        self.coarse = nn.Sequential(_layer(32, 64, 2), _layer(64, 64))
        self.spread = nn.Sequential(nn.Conv2d(64, 32, 1), nn.Upsample(scale_factor=2))
        self.pips = nn.Sequential(_layer(32, 32), nn.Conv2d(32, 4, 1), nn.PixelShuffle(2), nn.Flatten())
        summary = nn.Sequential(nn.Linear(64 * (PATCH_PX // 8) ** 2, 128), nn.BatchNorm1d(128), nn.ReLU())
        self.verdict = nn.Sequential(nn.Flatten(), summary, nn.Linear(128, CLASSES + 5))

    def forward(self, patches: Tensor) -> Tensor:
        fine = self.fine(patches)
        coarse = self.coarse(fine)
        return torch.cat([self.verdict(coarse), self.pips(fine + self.spread(coarse)) - 3], dim=1)


def export(network: nn.Module, path: Path) -> None:
    free = {2: "height", 3: "width"} if isinstance(network, Finder) else {0: "patches"}
    example = (torch.zeros(1, 3, PATCH_PX, PATCH_PX),)
    torch.onnx.export(network.eval(), example, path, input_names=["in"], dynamic_axes={"in": free}, dynamo=False)
