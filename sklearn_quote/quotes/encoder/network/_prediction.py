"""Running a network, or a plain encoder, over windows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import torch
from torch import Tensor

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes.encoder._decoding import Pointers
from sklearn_quote.quotes.encoder._files import checksums
from sklearn_quote.quotes.encoder._inputs import WindowInput
from sklearn_quote.quotes.encoder._targets import Anchor
from sklearn_quote.quotes.encoder._weights import EncoderWeights
from sklearn_quote.quotes.encoder._windows import Window
from sklearn_quote.quotes.encoder.network._adapters import AdaptedLinear, replace_layers
from sklearn_quote.quotes.encoder.network._int8 import has_int8, quantize
from sklearn_quote.quotes.encoder.network._loading import (
    checked_device,
    load_encoder,
    load_tokenizer,
)
from sklearn_quote.quotes.encoder.network._network import Network, encode

# A window is padded to a multiple of this, and shares a batch only with those of the same length.
# So what is computed for it does not depend on the others.
LENGTH_STEP = 8
MIN_ANCHOR_PROBABILITY, MAX_ANCHORS = 0.02, 48
_LOADING = Lock()  # a Dask worker's threads would each load a copy


class Setup(NamedTuple):
    """An encoder, our adapters and heads if there are `weights`, and how to compute."""

    folder: Path
    n_layers: int
    weights: EncoderWeights | None
    device: Any
    precision: str


class Predictor:
    """An encoder that is loaded, and ready to predict."""

    def __init__(self, setup: Setup) -> None:
        folder, n_layers, weights, _, precision = setup
        device = checked_device(setup.device)
        if precision == "int8" and not has_int8(device):
            raise ValueError(f'precision="int8" needs a CPU with AVX2, and {device} is not one')
        self.tokenizer, self._encoder = load_tokenizer(folder), load_encoder(folder, n_layers)
        if weights is not None:
            with torch.random.fork_rng(devices=[]):
                network = Network(self._encoder, weights.rank)
            network.set_weights(weights.arrays)
            replace_layers(self._encoder, AdaptedLinear, AdaptedLinear.merge)
            self._heads = network.heads.eval().to(device)
        if precision == "int8" or (precision == "auto" and has_int8(device)):
            quantize(self._encoder)
        self._encoder.to(device)

    def vectors(self, windows: Sequence[Array], batch_size: int) -> Iterator[tuple[int, Array]]:
        """Yield each window's number and its subwords' vectors, in no particular order."""
        for number, vectors in self._encoded(windows, batch_size):
            yield number, vectors.cpu().numpy()

    def pointers(
        self, windows: Sequence[Window], inputs: Sequence[WindowInput], batch_size: int
    ) -> list[Pointers]:
        """Find the likely anchors of each window's core, and what they point to."""
        found = {
            number: self._pointers(windows[number], inputs[number], vectors)
            for number, vectors in self._encoded([each.ids for each in inputs], batch_size)
        }
        return [found[number] for number in range(len(windows))]

    @torch.inference_mode()
    def _encoded(self, windows: Sequence[Array], batch_size: int) -> Iterator[tuple[int, Tensor]]:
        by_length = defaultdict(list)
        for number, ids in enumerate(windows):
            by_length[len(ids) + -len(ids) % LENGTH_STEP].append(number)
        for length, numbers in by_length.items():
            for start in range(0, len(numbers), batch_size):
                batch = numbers[start : start + batch_size]
                vectors = encode(self._encoder, [windows[number] for number in batch], length)
                yield from zip(batch, vectors, strict=True)

    @torch.inference_mode()
    def _pointers(self, window: Window, inputs: WindowInput, subwords: Tensor) -> Pointers:
        words = self._heads.words(subwords, inputs)
        chances = self._heads.classify(words)[0].softmax(dim=1)
        chances[:, Anchor.NOTHING] = 0
        chances[: window.core_start - window.start] = 0
        chances[window.core_end - window.start :] = 0
        chances, places = chances.flatten().sort(descending=True, stable=True)
        count = min(int((chances >= MIN_ANCHOR_PROBABILITY).sum()), MAX_ANCHORS)
        anchors, kinds = places[:count] // len(Anchor), places[:count] % len(Anchor)
        spans = self._heads.point(words, inputs, anchors, kinds).softmax(dim=-1)
        return Pointers(*(each.cpu().numpy() for each in (anchors, kinds, chances[:count], spans)))


def predictor_for(setup: Setup) -> Predictor:
    """Load an encoder once, for as long as its files stay the same."""
    with _LOADING:
        return _cached_predictor(setup, tuple(checksums(setup.folder).values()))


@lru_cache(maxsize=2)  # two, for an extractor whose word features come from an encoder too
def _cached_predictor(setup: Setup, version: tuple[str, ...]) -> Predictor:
    return Predictor(setup)
