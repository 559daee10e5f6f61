"""Low-rank adapters on the linear layers of a frozen encoder (Hu and others, 2021)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

SCALE = 2.0


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus the product of two thin matrices, which starts at 0."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen, bound = frozen, frozen.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, frozen.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, vectors: Tensor) -> Tensor:
        return self.frozen(vectors) + linear(SCALE * linear(vectors, self.down), self.up)

    def merge(self) -> nn.Linear:
        """Add the product to the frozen layer, and return that to take this one's place."""
        weight = self.frozen.weight + SCALE * self.up @ self.down
        self.frozen.weight = nn.Parameter(weight.detach(), requires_grad=False)
        return self.frozen


def replace_layers(module: nn.Module, kind: type, replacement: Callable[..., nn.Module]) -> None:
    """Put `replacement(layer)` in the place of each layer of one kind."""
    for name, child in module.named_children():
        if isinstance(child, kind):
            setattr(module, name, replacement(child))
        else:
            replace_layers(child, kind, replacement)
