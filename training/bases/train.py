"""The training loop. It carries on from the checkpoint, or else from the weights that the product now has."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import vision.mini_football
from training.bases import networks, samples, weights
from training.bases.scenes import Patch

JOBS = {
    "finder": (networks.finder, samples.finder_batch, networks.finder_losses, 8),
    "gauge": (networks.gauge, samples.gauge_batch, networks.gauge_losses, 96),
}
REPORT_STEPS = 500
WARM_UP_SHARE = 0.02
DECAY_SHARE = 0.7


def train(job: str, patches: Sequence[Patch], checkpoint: Path, steps: int, rate: float, seed: int, half: bool) -> None:
    build, batch, losses_of, batch_size = JOBS[job]
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    rng, network = np.random.default_rng(seed), build().to(memory_format=torch.channels_last)
    shipped = Path(vision.mini_football.__file__).with_name(f"{job}.onnx")
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    elif shipped.exists():
        weights.restore(network, torch.from_numpy(batch(rng, patches, 8 * batch_size)[0]), shipped)
    optimisers, recent = _optimisers(list(network.parameters())), []
    for step in range(1, steps + 1):
        planes, *targets = map(torch.from_numpy, batch(rng, patches, batch_size))
        with torch.autocast("cpu", enabled=half):
            answer = network(planes.contiguous(memory_format=torch.channels_last))
        losses = losses_of(answer.float(), *targets)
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
    weights.export(network, planes, checkpoint.with_suffix(".onnx"))


class _Muon(torch.optim.Optimizer):
    """Momentum with each layer's step made orthogonal. Torch's own takes no convolutions, and is slow on a CPU."""

    def __init__(self, parameters: Iterable[Tensor]) -> None:
        super().__init__(parameters, {"lr": 0.0})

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


def _optimisers(parameters: list[Tensor]) -> list[torch.optim.Optimizer]:
    *hidden, head = (weight for weight in parameters if weight.ndim > 1)
    return [_Muon(hidden), torch.optim.Adam([head, *(weight for weight in parameters if weight.ndim == 1)], fused=True)]
