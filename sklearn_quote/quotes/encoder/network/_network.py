"""A pretrained encoder with our adapters and heads."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes.encoder.network._adapters import AdaptedLinear, replace_layers
from sklearn_quote.quotes.encoder.network._heads import Heads

# The lowest layers of a deep encoder get no adapters, which spares training their gradients.
FROZEN_SHARE = 0.2


class Network(nn.Module):
    """Only the adapters and the heads learn."""

    def __init__(self, encoder: Any, rank: int) -> None:
        super().__init__()
        self.encoder = encoder.requires_grad_(False)
        layers = encoder.encoder.layer
        for layer in layers[int(FROZEN_SHARE * len(layers)) :]:
            replace_layers(layer, nn.Linear, partial(AdaptedLinear, rank=rank))
        self.heads = Heads(encoder.config.hidden_size)

    def learned(self) -> dict[str, nn.Parameter]:
        """Name the parameters that learn. Adapters are numbered, as transformers may rename."""
        adapters = [each for each in self.encoder.modules() if isinstance(each, AdaptedLinear)]
        named = {f"heads.{name}": each for name, each in self.heads.named_parameters()}
        for number, adapter in enumerate(adapters):
            named[f"adapter.{number}.down"], named[f"adapter.{number}.up"] = (
                adapter.down,
                adapter.up,
            )
        return named

    def weights(self) -> dict[str, Array]:
        """Copy what was learned, in half precision."""
        return {name: each.detach().half().cpu().numpy() for name, each in self.learned().items()}

    def set_weights(self, weights: Mapping[str, Array]) -> None:
        learned = self.learned()
        shapes = {name: tuple(each.shape) for name, each in learned.items()}
        if shapes != {name: each.shape for name, each in weights.items()}:
            raise ValueError("the model's adapters and heads do not fit its encoder")
        for name, parameter in learned.items():
            parameter.data.copy_(torch.tensor(weights[name]))


def encode(encoder: Any, windows: Sequence[Array], length: int) -> Tensor:
    """Return the vectors of some windows' subwords, padded to `length`."""
    ids = np.full((len(windows), length), encoder.config.pad_token_id)
    mask = np.arange(length) < np.array(list(map(len, windows)))[:, None]
    ids[mask] = np.concatenate(windows)
    ids, mask = (torch.as_tensor(each, device=encoder.device) for each in (ids, mask))
    return encoder(input_ids=ids, attention_mask=mask).last_hidden_state
