"""Weights between torch and the ONNX files that the product loads."""

from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

WEIGHT_RMS = 0.05
"""Before a batch norm the size of a weight is free, and sets how fast it learns."""


def export(network: nn.Module, planes: Tensor, path: Path) -> None:
    free = {0: "count", 2: "rows", 3: "columns"} if path.stem == "finder" else {0: "count"}
    network = network.eval().to(memory_format=torch.contiguous_format)
    torch.onnx.export(network, (planes,), path, input_names=["planes"], dynamic_axes={"planes": free}, dynamo=False)


@torch.no_grad()
def restore(network: nn.Module, planes: Tensor, path: Path) -> None:
    """Undo an export. It folded each batch norm into its convolution, so they are parted again on `planes`."""
    graph = onnx.load(path).graph
    stored = {tensor.name: torch.tensor(to_array(tensor)) for tensor in graph.initializer}
    nodes = (node for node in graph.node if any(name in stored for name in node.input))
    for layer in network.eval().modules():
        if isinstance(layer, nn.BatchNorm2d) or not list(layer.parameters(recurse=False)):
            continue
        node = next(nodes)
        values = [stored[name] for name in node.input[1:]]
        if isinstance(layer, nn.Conv2d) and layer.bias is None:
            _unfold(network, layer, planes, *values)
            continue
        for held, value in zip(layer.state_dict().values(), values, strict=False):
            held.copy_(value.T if node.op_type == "MatMul" else value)
    network.train()


def _unfold(network: nn.Module, convolution: nn.Conv2d, planes: Tensor, weight: Tensor, bias: Tensor) -> None:
    layers = list(network.modules())
    norm = layers[layers.index(convolution) + 1]
    scale = weight.square().mean((1, 2, 3)).sqrt().clamp(min=1e-9) / WEIGHT_RMS
    convolution.weight.copy_(weight / scale[:, None, None, None])
    seen: list[Tensor] = []
    with convolution.register_forward_hook(lambda _layer, _inputs, output: seen.append(output)):
        network(planes)
    variance, mean = torch.var_mean(seen[0], (0, 2, 3))
    state = {"weight": scale * (variance + norm.eps).sqrt(), "bias": bias + scale * mean}
    norm.load_state_dict({**state, "running_mean": mean, "running_var": variance}, strict=False)
