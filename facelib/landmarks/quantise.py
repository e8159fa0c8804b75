"""SFace with its 1 × 1 convolutions in 8-bit integers, which processors with VNNI run nearly twice as fast.

No pictures are needed to choose the ranges: each batch normalisation gives its output's mean and spread.
Each channel has its own step, which is folded into the normalisations before and after.
"""

import numpy as np
import onnx
from onnx import NodeProto, helper, numpy_helper

REACH = 10.0
"""Values are kept to so many standard deviations from their mean."""
INPUT_ZERO, OUTPUT_ZERO = 64, 128
"""The bytes that stand for 0. An input has been through a PReLU, so little of it is negative."""
Constants = dict[str, np.ndarray]


def _attributes(node: NodeProto) -> dict:
    return {each.name: helper.get_attribute_value(each) for each in node.attribute}


def _weights(name: str, makers: dict[str, NodeProto], constants: Constants) -> np.ndarray:
    """(outputs, inputs). The file stores them in blocks of bytes, each block with a scale and a zero."""
    shaping = makers[name]
    stored, *blocks = (constants[each].astype(np.float32) for each in makers[shaping.input[0]].input)
    options = _attributes(makers[shaping.input[0]])
    scale, zero = (
        each.repeat(options["block_size"], options["axis"])[:, : stored.shape[1]] for each in blocks
    )
    return ((stored - zero) * scale).reshape(constants[shaping.input[1]][:2])


def _in_integers(
    norms: list[NodeProto], makers: dict[str, NodeProto], original: Constants, constants: Constants
) -> list[NodeProto]:
    """The nodes that replace a convolution and the second of three batch normalisations, which follows it."""
    before, norm, after = norms
    convolution, name = makers[norm.input[0]], norm.output[0]
    spread, mean = (original[each] for each in before.input[1:3])
    lowest, highest = (mean + side * REACH * np.abs(spread) for side in (-1, 1))
    leak = np.abs(original[makers[convolution.input[0]].input[1]].ravel() * lowest.clip(None, 0))
    step_in = np.maximum(highest / (255 - INPUT_ZERO), leak / INPUT_ZERO).clip(1e-8)

    gain, shift, centre, variance = (original[each] for each in norm.input[1:])
    step_out = ((np.abs(shift) + REACH * np.abs(gain)) / (255 - OUTPUT_ZERO)).clip(1e-8)
    gain = gain / np.sqrt(variance + _attributes(norm)["epsilon"])
    weights = _weights(convolution.input[1], makers, original) * np.outer(gain / step_out, step_in)
    step = (np.abs(weights).max(1) / 127).clip(1e-6)

    scaled = (*before.input[1:3], after.input[1], after.input[3])
    for each, factor in zip(scaled, (1 / step_in, 1 / step_in, step_out, 1 / step_out)):
        constants[each] = constants[each] * factor

    def constant(part: str, values: np.ndarray | float, kind: type) -> str:
        constants[f"{name}/{part}"] = np.asarray(values if kind is np.float32 else np.round(values), kind)
        return f"{name}/{part}"

    one = constant("one", 1, np.float32)
    into = [one, constant("input zero", INPUT_ZERO, np.uint8)]
    back = [one, constant("output zero", OUTPUT_ZERO, np.uint8)]
    kernel = constant("weights", (weights / step[:, None])[..., None, None], np.int8)
    steps = [constant("step", step, np.float32), constant("weight zero", 0 * step, np.int8)]
    bias = constant("bias", (shift - gain * centre) / step_out / step, np.int32)
    inputs = [f"{name}/input", *into, kernel, *steps, *back, bias]
    return [
        helper.make_node("QuantizeLinear", [convolution.input[0], *into], [f"{name}/input"]),
        helper.make_node("QLinearConv", inputs, [f"{name}/output"], **_attributes(convolution)),
        helper.make_node("DequantizeLinear", [f"{name}/output", *back], [name]),
    ]


def quantised(sface: bytes) -> bytes:
    """From SFace's ONNX file to another."""
    model = onnx.load_from_string(sface)
    graph = model.graph
    original = {each.name: numpy_helper.to_array(each) for each in graph.initializer}
    makers, constants = {node.output[0]: node for node in graph.node}, dict(original)
    norms = [node for node in graph.node if node.op_type == "BatchNormalization"]
    replaced = {
        norm.output[0]: _in_integers(norms[n - 1 : n + 2], makers, original, constants)
        for n, norm in enumerate(norms)
        if _attributes(makers[norm.input[0]]).get("kernel_shape") == [1, 1]
    }
    nodes: list[NodeProto] = []
    needed = {each.name for each in graph.output}
    for node in reversed(graph.node):
        if node.output[0] in needed:
            nodes[:0] = new = replaced.get(node.output[0], [node])
            needed.update(*(each.input for each in new))
    stored = [numpy_helper.from_array(array, name) for name, array in constants.items() if name in needed]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input[:1], graph.output, stored))
    return model.SerializeToString()
