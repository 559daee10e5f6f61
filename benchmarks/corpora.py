"""Where the corpora are: in ../shared/corpora, or in the folder that CORPORA names."""

import os
from pathlib import Path
from typing import Any

from sklearn_quote.datasets import read_brat, read_jsonl

FOLDER = Path(os.environ.get("CORPORA", Path(__file__).resolve().parents[2] / "shared/corpora"))
QUOTATION_CORPORA = {"en": "PolNeAR", "pt": "bosque-quotes"}
TREEBANKS = {"en": "en_ewt", "pt": "pt_bosque"}
Samples = tuple[list[Any], list[Any]]


def quotations(language: str, part: str) -> Samples:
    """Read the "train" or "dev" part of a language's quotation corpus."""
    if language == "en":
        return read_brat(FOLDER / "polnear" / part)
    return read_jsonl(FOLDER / "bosque-quotes" / f"{part}.jsonl")


def treebank(language: str, part: str) -> Path:
    return FOLDER / "ud" / f"{TREEBANKS[language]}-{part}.conllu.gz"
