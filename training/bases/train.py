"""The training loop. It carries on from the checkpoint, if there is one."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

import vision.mini_football
from training.bases import networks, samples
from training.bases.scenes import Patch

JOBS = {
    "finder": (networks.finder, samples.finder_batch, networks.finder_losses, 8),
    "gauge": (networks.gauge, samples.gauge_batch, networks.gauge_losses, 96),
}
REPORT_STEPS = 500
WARM_UP_SHARE = 0.02
DECAY_SHARE = 0.7


def train(job: str, patches: Sequence[Patch], checkpoint: Path, steps: int, rate: float, seed: int) -> None:
    build, batch, losses_of, batch_size = JOBS[job]
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    rng, network = np.random.default_rng(seed), build().to(memory_format=torch.channels_last)
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    optimisers, recent = _optimisers(list(network.parameters())), []
    for step in range(1, steps + 1):
        planes, *targets = map(torch.from_numpy, batch(rng, patches, batch_size))
        losses = losses_of(network(planes.contiguous(memory_format=torch.channels_last)), *targets)
        network.zero_grad()
        losses.sum().backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(
                step / steps / WARM_UP_SHARE, 1, (1 - step / steps) / DECAY_SHARE
            )
            optimiser.step()
        recent.append(losses.detach().numpy())
        if step % REPORT_STEPS == 0 or step == steps:
            print(f"{step} batches, {time.process_time():.0f} s: {np.mean(recent, 0).round(3)}", flush=True)
            torch.save(network.state_dict(), checkpoint)
            recent.clear()
    export(network, planes, Path(vision.mini_football.__file__).with_name(f"{job}.onnx"))


class _Muon(torch.optim.Optimizer):
    """Momentum with each layer's step made orthogonal. Torch's own takes no convolutions, and is slow on a CPU."""

    def __init__(self, weights: Iterable[Tensor]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.07)
            step = weight.grad.lerp(momentum, 0.93).reshape(len(weight), -1)
            step = step / (step.norm() + 1e-9)
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            size = 0.2 * step.shape[1] ** 0.5
            weight.mul_(1 - 0.05 * group["lr"]).sub_(step.view(weight.shape), alpha=group["lr"] * size)


def _optimisers(weights: list[Tensor]) -> list[torch.optim.Optimizer]:
    *hidden, head = (weight for weight in weights if weight.ndim > 1)
    return [_Muon(hidden), torch.optim.Adam([head, *(weight for weight in weights if weight.ndim == 1)], fused=True)]


def export(network: nn.Module, planes: Tensor, path: Path) -> None:
    free = {0: "count", 2: "rows", 3: "columns"} if path.stem == "finder" else {0: "count"}
    network = network.eval().to(memory_format=torch.contiguous_format)
    torch.onnx.export(network, (planes,), path, input_names=["planes"], dynamic_axes={"planes": free}, dynamo=False)
