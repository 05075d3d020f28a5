"""A network's linear layers in 8-bit arithmetic, by ONNX Runtime.

RoBERTa's kind of network has a few input channels that are far larger than the rest, and plain
rounding would lose all the others. So each channel is first evened out against its weights, as in
SmoothQuant (Xiao et al. 2023). Each token then gets a scale of its own, so that its result does
not depend on the other tokens of a batch.
"""

from collections.abc import Callable

import numpy as np
import onnx
import onnxruntime
import torch

_LARGEST_WEIGHT = 63  # with more, sums overflow on processors that lack 8-bit dot products
_SHIFTED = 0.4  # how much of the inputs' unevenness the weights take on
_GRAPH = """
<ir_version: 10, opset_import: ["" : 21, "com.microsoft" : 1]>
linear (float[tokens, inputs] x) => (float[tokens, outputs] y)
<int64[1] across = {1}, float step = {0.007874}, uint8 zero = {128}>
{
    even = Mul(x, evening)
    size = Abs(even)
    largest = ReduceMax(size, across)
    unit = Div(even, largest)
    rounded = QuantizeLinear(unit, step, zero)
    product = com.microsoft.MatMulIntegerToFloat(rounded, weights, step, scales, zero)
    restored = Mul(product, largest)
    y = Add(restored, bias)
}
"""


class EightBitLinear(torch.nn.Module):
    """Stands in for `layer`, whose input channels have these `sizes`, as root mean squares."""

    def __init__(self, layer: torch.nn.Linear, sizes: torch.Tensor) -> None:
        super().__init__()
        weights = layer.weight.detach().numpy().T
        weight_sizes = np.abs(weights).max(axis=1).clip(1e-3)
        balance = sizes.numpy().clip(1e-3) ** _SHIFTED / weight_sizes ** (1 - _SHIFTED)
        weights = weights * balance[:, None]
        scales = np.abs(weights).max(axis=0).clip(1e-8) / _LARGEST_WEIGHT
        arrays: dict[str, np.ndarray] = {
            "evening": 1 / balance,
            "weights": np.rint(weights / scales).astype(np.int8),
            "scales": scales,
            "bias": layer.bias.detach().numpy(),
        }
        model = onnx.parser.parse_model(_GRAPH)
        for name, array in arrays.items():
            model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches run side by side instead
        options.enable_cpu_mem_arena = False  # or each layer would keep its own working memory
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        (outputs,) = self.session.run(None, {"x": inputs.flatten(0, -2).numpy()})
        return torch.from_numpy(outputs).unflatten(0, inputs.shape[:-1])


def quantise(layers: torch.nn.Module, read_sample: Callable[[], object]) -> None:
    """Replace each linear layer in `layers`. `read_sample` runs them, to show their inputs' sizes."""
    linear = {
        name: part for name, part in layers.named_modules() if isinstance(part, torch.nn.Linear)
    }
    sizes = {}

    def note(layer: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
        sizes[layer] = inputs[0].flatten(0, -2).square().mean(dim=0).sqrt()

    for layer in linear.values():
        layer.register_forward_pre_hook(note)
    read_sample()
    for name, layer in linear.items():
        layers.set_submodule(name, EightBitLinear(layer, sizes[layer]))
