"""What a model file holds of the network."""

from dataclasses import dataclass

import numpy as np

from sklearn_quote._core.samples import Array

MAX_RANK = 1024


@dataclass(frozen=True, eq=False)
class EncoderWeights:
    """Our adapters and heads, and the name and checksums of the encoder that they belong to."""

    encoder: str
    checksums: dict[str, str]
    n_layers: int
    rank: int
    arrays: dict[str, Array]

    def __post_init__(self) -> None:
        if self.n_layers < 1 or not 1 <= self.rank <= MAX_RANK:
            raise ValueError("its encoder has no layers, or its adapters an impossible rank")
        if not all(
            each.dtype.kind == "f" and np.isfinite(each).all() for each in self.arrays.values()
        ):
            raise ValueError("the adapters and heads are not finite: lower the learning rate")
