"""An encoder whose linear layers multiply in 8-bit integers."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from sklearn_quote.quotes.encoder.network._adapters import replace_layers
from sklearn_quote.quotes.encoder.network._network import encode

# AVX2 adds two products in 16 bits, which weights of the full 8 bits would overflow.
LARGEST_WEIGHT, LARGEST_INPUT = 63, 127
ZERO_POINT = 128  # inputs are unsigned
# A few dimensions are some twenty times larger than the rest, whatever the text. They stay in
# float32, or they would set the scale (Dettmers and others, 2022, "LLM.int8()").
N_OUTLIERS = 8
PROBE_SUBWORDS = 128


def has_int8(device: torch.device) -> bool:
    is_x86 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))
    return is_x86 and torch.backends.mkldnn.is_available()


@torch.no_grad()
def quantize(encoder: Any) -> None:
    """Replace the linear layers. One pass over the first subwords shows their outliers."""
    outliers = {}

    def note_outliers(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        largest = inputs[0].abs().amax(dim=(0, 1))
        outliers[layer] = largest.argsort(descending=True, stable=True)[:N_OUTLIERS]

    for layer in encoder.modules():
        if isinstance(layer, nn.Linear):
            layer.register_forward_pre_hook(note_outliers)
    probe = np.arange(min(PROBE_SUBWORDS, encoder.config.vocab_size))
    encode(encoder, [probe], len(probe))
    replace_layers(encoder, nn.Linear, lambda layer: Int8Linear(layer, outliers.pop(layer)))


class Int8Linear(nn.Module):
    """Each vector and each row of weights has its own scale, so a batch cannot change a result.

    torch has no public product of integer matrices, so this calls the one that its compiler uses.
    """

    def __init__(self, layer: nn.Linear, outliers: Tensor) -> None:
        super().__init__()
        weight, self._bias = layer.weight.detach(), layer.bias.detach()
        self._outliers, self._outlier_weights = outliers, weight[:, outliers].T.contiguous()
        weight = weight.index_fill(1, outliers, 0)
        scales = _scales(weight, LARGEST_WEIGHT)
        integers = (weight / scales).round().to(torch.int8)
        self._weights = {
            "qw": torch.ops.onednn.qlinear_prepack(integers, None),
            "w_scale": scales.flatten(),
            "w_zero_point": torch.zeros(len(weight), dtype=torch.int64),
        }

    def forward(self, windows: Tensor) -> Tensor:
        ordinary = windows.index_fill(-1, self._outliers, 0)
        scales = _scales(ordinary, LARGEST_INPUT)
        # The conversion rounds down, so half is added. It is three times as fast through int16.
        integers = ordinary.div_(scales).add_(ZERO_POINT + 0.5).to(torch.int16).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            integers,
            x_scale=1.0,
            x_zero_point=ZERO_POINT,
            **self._weights,
            bias=None,
            output_scale=1.0,
            output_zero_point=0,
            output_dtype=torch.float32,
            post_op_name="none",
            post_op_args=[],
            post_op_algorithm="",
        )
        torch.addcmul(self._bias, product, scales, out=product)
        # A window at a time, since the rounding of a float product depends on its shape.
        for result, outliers in zip(product, windows[..., self._outliers], strict=True):
            result.addmm_(outliers, self._outlier_weights)
        return product


def _scales(rows: Tensor, largest_integer: int) -> Tensor:
    largest = torch.maximum(rows.amax(dim=-1, keepdim=True), -rows.amin(dim=-1, keepdim=True))
    return largest.clamp_min(1e-12) / largest_integer
