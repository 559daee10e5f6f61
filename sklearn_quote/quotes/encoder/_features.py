"""A pretrained encoder's vectors as features of tokens."""

from itertools import pairwise
from typing import Any, Self

import numpy as np

from sklearn_quote._core.parameters import check_choice, check_number
from sklearn_quote._core.samples import Array, refuse_rows
from sklearn_quote._core.table import Table
from sklearn_quote._core.transformer import RaggedTransformer
from sklearn_quote.quotes.encoder._files import DEFAULT_ENCODER, Encoder, checksums, encoder_folder
from sklearn_quote.quotes.encoder._proposer import N_LAYERS, PRECISIONS
from sklearn_quote.quotes.encoder._subwords import opening_id_of, split_into_subwords
from sklearn_quote.quotes.encoder._windows import Cut, windows

KEY = "vector"


class EncoderFeatures(RaggedTransformer):
    """Add to each token its ``vector`` from a pretrained encoder: the mean of its subwords'.

    A sample is a list of token dicts with a ``word``, a list of words, or a DataFrame, of any
    length. Tokens that have a ``start`` and an ``end`` are read with the spacing of their text. It
    needs the extra ``encoder``.

    Parameters
    ----------
    encoder : str or path, default="FacebookAI/xlm-roberta-base"
        A name on the Hugging Face hub, or a folder, as for `EncoderProposer`.
    n_layers : int, default=10
        Take the vectors of this layer, or of the last if there are fewer.
    batch_size : int, default=8
        The most windows of text that the encoder reads at once.
    device : str, default="cpu"
        A device of torch's, such as "cuda".
    precision : {"auto", "int8", "float32"}, default="auto"
        How the encoder multiplies. "auto" means "int8" on a CPU with AVX2.

    Attributes
    ----------
    checksums_ : dict
        Those of the encoder's files. After `fit`, any other encoder is refused.
    """

    _learns = False
    checksums_: dict[str, str] | None = None

    def __init__(
        self,
        encoder: Encoder = DEFAULT_ENCODER,
        *,
        n_layers: int = N_LAYERS,
        batch_size: int = 8,
        device: str = "cpu",
        precision: str = "auto",
    ) -> None:
        self.encoder = encoder
        self.n_layers = n_layers
        self.batch_size = batch_size
        self.device = device
        self.precision = precision

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note which encoder this is, and the tokens' keys."""
        self._check_parameters()
        self.keys_in_ = Table.of(X).feature_keys()
        self.checksums_ = checksums(encoder_folder(self.encoder))
        return self

    def transform(self, X: Any) -> Any:
        """Return copies of the samples' tokens, with their vectors."""
        self._check_parameters()
        table = Table.of(X)
        refuse_rows(table.column("word").codes < 0, table.offsets, "has no 'word'")
        samples = list(table)
        tokens = [token for sample in samples for token in sample]
        for token, vector in zip(tokens, self._vectors(tokens, table.offsets), strict=True):
            token[KEY] = vector
        return self._as_output(samples)

    def _vectors(self, tokens: list[dict[str, Any]], offsets: Array) -> list[Array]:
        folder = encoder_folder(self.encoder, self.checksums_)

        from sklearn_quote.quotes.encoder.network._prediction import Setup, predictor_for

        predictor = predictor_for(
            Setup(folder, int(self.n_layers), None, self.device, self.precision)
        )
        tokenizer, forms = predictor.tokenizer, [str(token["word"]) for token in tokens]
        subwords = split_into_subwords(tokenizer, forms, _follow_space(tokens), offsets)
        positions, opening_id = (
            np.append(subwords.first, len(subwords.ids)),
            opening_id_of(tokenizer),
        )
        found = windows(positions, np.full(len(tokens), Cut.WORD), offsets)
        inputs = [
            subwords.window(
                opening_id, positions[start], positions[end], slice(core_start, core_end)
            )
            for start, core_start, core_end, end in found
        ]
        by_window = {}
        for number, vectors in predictor.vectors([each.ids for each in inputs], self.batch_size):
            bounds = zip(inputs[number].first, inputs[number].last, strict=True)
            by_window[number] = [vectors[first : last + 1].mean(axis=0) for first, last in bounds]
        return [vector for number in range(len(found)) for vector in by_window[number]]

    def _added_keys(self) -> list[str]:
        return [KEY]

    def _check_parameters(self) -> None:
        check_number(self, "n_layers", 1, whole=True)
        check_number(self, "batch_size", 1, whole=True)
        check_choice(self, "precision", PRECISIONS)


def _follow_space(tokens: list[dict[str, Any]]) -> Array:
    """Flag the tokens that do not start where the one before ends, or that have no offsets."""
    touch = ["end" in a and a["end"] == b.get("start") for a, b in pairwise(tokens)]
    return ~np.array([False, *touch])
