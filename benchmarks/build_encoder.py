"""Rebuild the bundled encoder model: python -m benchmarks.build_encoder [CHECKPOINT_FOLDER]

It takes its taggers and lists of names from the linear models, so build those first.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks import corpora
from benchmarks.measuring import peak_megabytes, print_table, timed
from benchmarks.transformations import transformed
from sklearn_quote import EncoderQuoteExtractor, save_model
from sklearn_quote.quotes._bundled import FOLDER

LEVELS = 127


def rounded(array: np.ndarray) -> np.ndarray:
    """Round a matrix to a few hundred values, so that the file is small."""
    if array.ndim < 2:
        return array
    step = 2.0 ** np.floor(np.log2(np.abs(array).max() / LEVELS))
    return (np.rint(array.astype(np.float32) / step) * step + 0.0).astype(array.dtype)


def train(checkpoint: str | None) -> EncoderQuoteExtractor:
    parts = [transformed(corpora.news(language, "train"), language) for language in ("en", "pt")]
    X, y = ([sample for part in parts for sample in part[side]] for side in (0, 1))
    extractor = EncoderQuoteExtractor(checkpoint=checkpoint, verbose=True).fit(X, y)
    proposer = extractor.stages_["proposer"].set_params(verbose=False)
    arrays = {name: rounded(array) for name, array in proposer.weights_.arrays.items()}
    proposer.weights_ = replace(proposer.weights_, arrays=arrays)
    return extractor.set_params(checkpoint=None, verbose=False)


if __name__ == "__main__":
    path = FOLDER / "encoder.model"
    extractor, seconds = timed(lambda: train(sys.argv[1] if sys.argv[1:] else None))
    save_model(extractor, path)
    row = ["`encoder`", path.stat().st_size / 1e6, seconds / 60, peak_megabytes() / 1024]
    print_table(["Model", "MB", "Minutes", "Peak GB"], [row])
