"""The network to and from the ONNX file that ships."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from tools.training.augment import SIZE
from tools.training.network import SurfaceNet

SETTLED_WEIGHT = 0.15
"""About the size at which the optimiser's steps and its decay balance."""


def save(network: SurfaceNet, file: Path) -> None:
    """For OpenCV, with the large weights in half precision."""
    network = deepcopy(network).cpu().eval()
    torch.onnx.export(network, (torch.zeros(1, 3, SIZE, SIZE),), file, dynamo=False, opset_version=17)
    model = onnx.load(file)
    for weights in model.graph.initializer:
        if (array := onnx.numpy_helper.to_array(weights)).size > 1000:
            name, half = weights.name, f"{weights.name}.half"
            weights.CopyFrom(onnx.numpy_helper.from_array(array.astype(np.float16), half))
            cast = onnx.helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, file)


@torch.no_grad()
def load(network: SurfaceNet, file: Path, pictures: Tensor) -> None:
    """Saving folds each batch norm into its convolution. Some typical `pictures` let us unfold them."""
    graph = onnx.load(file).graph
    arrays = {
        each.name.removesuffix(".half"): torch.tensor(onnx.numpy_helper.to_array(each)).float()
        for each in graph.initializer
    }
    saved = ([arrays[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv")

    def unfold(layer: nn.Sequential, inputs: tuple[Tensor]) -> None:
        (convolution, norm, *_), (weight, bias) = layer, next(saved)
        size = weight.square().mean((1, 2, 3)).sqrt().clamp(1e-6) / SETTLED_WEIGHT
        convolution.weight.copy_(weight / size.view(-1, 1, 1, 1))
        variance, mean = torch.var_mean(convolution(*inputs), (0, 2, 3))
        norm.weight.copy_(size * (variance + norm.eps).sqrt())
        norm.bias.copy_(size * mean + bias)

    layers = [m for m in network.modules() if isinstance(m, nn.Sequential) and isinstance(m[0], nn.Conv2d)]
    hooks = [layer.register_forward_pre_hook(unfold) for layer in layers]
    network(pictures)
    for hook in hooks:
        hook.remove()
    network.last.load_state_dict(dict(zip(("weight", "bias"), next(saved))))
