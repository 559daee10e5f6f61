"""The labelled corpus that train and evaluate take."""

import os

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.datasets import read_brat, read_jsonl
from sklearn_quote.datasets._lines import name_of


def read_corpus(corpus: str) -> tuple[list[str], list[list[Quotation]]]:
    """Read a JSON Lines file or a brat folder, which must hold some quotations."""
    X, y = read_brat(corpus) if os.path.isdir(corpus) else read_jsonl(corpus)
    if not any(y):
        raise ValueError(f"{name_of(corpus)}: no article has labelled quotations")
    return X, y
