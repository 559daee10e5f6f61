"""Linear layers that multiply in 8-bit integers."""

import torch
from torch import Tensor, nn


class Int8Linear(nn.Module):
    """Each vector and each row of weights has its own scale, so a batch cannot change a result."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, scale = _quantized(layer.weight.detach())
        self.weight, self.scale, self.bias = weight.T, scale.T, layer.bias.detach()

    def forward(self, vectors: Tensor) -> Tensor:
        rows, scale = _quantized(vectors.flatten(0, -2))
        # torch has no public product of integer matrices.
        product = torch._int_mm(rows, self.weight).float().mul_(scale).mul_(self.scale)
        return product.add_(self.bias).unflatten(0, vectors.shape[:-1])


def has_fast_int8(device: torch.device) -> bool:
    """Without these instructions, torch multiplies integers in a slow loop."""
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def _quantized(rows: Tensor) -> tuple[Tensor, Tensor]:
    largest = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    scale = largest.clamp_min(1e-12) / 127
    return (rows / scale).round_().to(torch.int8), scale
