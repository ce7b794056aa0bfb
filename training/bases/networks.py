"""The finder, which proposes bases all over the field, and the gauge, which measures one from a crop."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.mini_football.network_inputs import PLANES, Finder, Gauge


def _layer(inward: int, outward: int, halve: bool = False, dilation: int = 1) -> nn.Module:
    """A halving layer has an even kernel, which keeps the picture centred."""
    kernel, stride = (4, 2) if halve else (3, 1)
    convolution = nn.Conv2d(inward, outward, kernel, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outward), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)

    def forward(self, planes: Tensor) -> Tensor:
        return planes + self.layers(planes)


def finder() -> nn.Module:
    head = nn.Conv2d(48, Finder.COUNT, 1)
    nn.init.constant_(head.bias[Finder.BASE], -3)
    return nn.Sequential(
        _layer(PLANES, 16, halve=True),
        _layer(16, 48, halve=True),
        _Residual(_layer(48, 32), _layer(32, 48)),
        _Residual(_layer(48, 32, dilation=2), _layer(32, 48)),
        head,
    )


def gauge() -> nn.Module:
    return nn.Sequential(
        _layer(PLANES, 16, halve=True),
        _layer(16, 32, halve=True),
        _Residual(_layer(32, 32)),
        _layer(32, 64, halve=True),
        _Residual(_layer(64, 64)),
        _layer(64, 64, halve=True),
        nn.Flatten(),
        nn.Linear(64 * 9, 192, bias=False),
        nn.BatchNorm1d(192),
        nn.ReLU(),
        nn.Linear(192, Gauge.COUNT),
    )


def finder_losses(answer: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    base = functional.binary_cross_entropy_with_logits(answer[:, Finder.BASE], target[:, Finder.BASE], reduction="sum")
    errors = functional.smooth_l1_loss(answer, target, beta=0.2, reduction="none") * weight[:, None]
    parts = [errors[:, part].sum() for part in (Finder.OFFSET, Finder.FACING, Finder.AXIS)]
    return torch.stack([base, parts[0], 0.5 * parts[1], 0.5 * parts[2]]) / weight.sum()


def gauge_losses(answer: Tensor, target: Tensor) -> Tensor:
    def mean(losses: Tensor, weight: Tensor) -> Tensor:
        return (losses * weight).sum() / weight.sum()

    present = target[:, Gauge.PRESENT]
    upright = present * (1 - 0.85 * target[:, Gauge.FALLEN])
    miss = (answer[:, Gauge.MOVE] - target[:, Gauge.MOVE]).abs()
    log_error = answer[:, Gauge.LOG_ERROR]
    # Crops that cannot be measured well are given less say, but not so little that scrums are never learned.
    move = (miss * torch.exp(-0.5 * log_error.detach().clamp(-2, 2))).sum(1)
    doubt = (miss.detach() * torch.exp(-log_error) + log_error).sum(1)
    flags = functional.binary_cross_entropy_with_logits(answer, target, reduction="none")
    colours = (answer[:, Gauge.COLOURS] - target[:, Gauge.COLOURS]).abs()
    return torch.stack(
        [
            mean(move, upright),
            0.15 * mean(doubt, upright),
            1.5 * flags[:, Gauge.PRESENT].mean(),
            mean(flags[:, Gauge.BACKWARD], upright),
            2 * mean(flags[:, Gauge.FALLEN], present),
            mean(0.6 * colours[:, :3].mean(1) + 0.2 * colours[:, 3:].mean(1), present),
        ]
    )
