"""The labelled corpus that train and evaluate take."""

import os
from pathlib import Path

from sklearn_quote._core.messages import tell
from sklearn_quote._core.quotation import Quotation
from sklearn_quote.datasets import read_brat
from sklearn_quote.datasets._jsonl import read_labelled
from sklearn_quote.datasets._lines import name_of


def read_corpus(corpus: str) -> tuple[list[str], list[list[Quotation]]]:
    """Read a JSON Lines file or a brat folder, which must hold some quotations."""
    if corpus.lower().endswith((".csv", ".tsv", ".xlsx")):
        raise ValueError(f"{corpus}: a table is not a corpus; give JSON Lines or a brat folder")
    if any(Path(corpus).glob("*.jsonl")) and not any(Path(corpus).rglob("*.ann")):
        raise ValueError(f"{corpus}: a folder must be in brat's format; list its JSON Lines files")
    X, y = read_brat(corpus) if os.path.isdir(corpus) else _checked_articles(corpus)
    if not any(y):
        raise ValueError(f"{name_of(corpus)}: no article has labelled quotations")
    return X, y


def _checked_articles(corpus: str) -> tuple[list[str], list[list[Quotation]]]:
    X, y, n_unchecked = read_labelled(corpus, skip_unchecked=True)
    if n_unchecked and not X:
        raise ValueError(f"{name_of(corpus)}: no article is checked; tick those that you have read")
    if n_unchecked:
        tell(f"{name_of(corpus)}: {len(X)} of {len(X) + n_unchecked} articles count as checked.")
    return X, y
