"""Loads exported weights back into a network, so that training can go on from the models that are shipped."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

KERNEL_NORM = 1.0
"""What batch normalisation follows has no scale of its own. This is about where weight decay settles it."""


@torch.no_grad()  # type: ignore[untyped-decorator]
def restore(network: nn.Module, path: Path, pictures: Tensor) -> None:
    """Exporting folds each batch normalisation into its convolution. `pictures` give the statistics to undo that."""
    graph = onnx.load(path).graph
    stored = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    network.load_state_dict(stored, strict=False)
    folded = [node.input[1:] for node in graph.node if node.op_type == "Conv" and node.input[1].startswith("onnx::")]

    def unfold(layer: nn.Sequential, given: tuple[Tensor]) -> None:
        kernels, bias = (stored[name] for name in folded.pop(0))
        convolution, normalisation = layer[0], layer[1]
        scale = kernels.flatten(1).norm(dim=1).clamp(min=1e-6) / KERNEL_NORM
        convolution.weight.copy_(kernels / scale[:, None, None, None])
        variance, mean = torch.var_mean(convolution(given[0]), dim=(0, 2, 3))
        normalisation.running_mean.copy_(mean)
        normalisation.running_var.copy_(variance)
        normalisation.weight.copy_(scale * (variance + normalisation.eps).sqrt())
        normalisation.bias.copy_(bias + scale * mean)

    layers = [each for each in network.modules() if any(isinstance(part, nn.BatchNorm2d) for part in each.children())]
    hooks = [layer.register_forward_pre_hook(unfold) for layer in layers]
    network.eval()(pictures)
    for hook in hooks:
        hook.remove()
