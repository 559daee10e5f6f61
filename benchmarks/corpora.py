"""Where the corpora are: in ../shared/corpora, or in the folder that CORPORA names."""

import os
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from sklearn_quote.datasets import read_brat, read_conll, read_conllu, read_jsonl, read_word_tags

FOLDER = Path(os.environ.get("CORPORA", Path(__file__).resolve().parents[2] / "shared/corpora"))
TREEBANKS = {"en": "en_ewt", "pt": "pt_bosque"}
Samples = tuple[list[Any], list[Any]]


def first(count: int, samples: Samples) -> Samples:
    return samples[0][:count], samples[1][:count]


def quotations(language: str, part: str) -> Samples:
    """Read the "train" or "dev" part of a language's quotation corpus."""
    if language == "en":
        return read_brat(FOLDER / "polnear" / part)
    return read_jsonl(FOLDER / "bosque-quotes" / f"{part}.jsonl")


def news(language: str, part: str) -> Samples:
    """Read the "train", "dev" or "unlabelled" part of news-quotes in one language."""
    suffix = ".jsonl.gz" if part == "unlabelled" else ".jsonl"
    return read_jsonl(FOLDER / "news-quotes" / f"{language}-{part}{suffix}")


def treebank(language: str, part: str) -> Path:
    return FOLDER / "ud" / f"{TREEBANKS[language]}-{part}.conllu.gz"


def trees(language: str, part: str) -> tuple[list[Any], list[Any], list[Any]]:
    """Read a treebank's tagged sentences, their heads and their relations."""
    path = treebank(language, part)
    return *read_conllu(path, "head"), read_conllu(path, "relation")[1]


def tags(language: str, part: str) -> Samples:
    """Read a treebank's words and their parts of speech."""
    X, _ = read_conllu(treebank(language, part), "head")
    words = [[{"word": token["word"]} for token in tokens] for tokens in X]
    return words, [[token["pos"] for token in tokens] for tokens in X]


def chunking(part: str) -> Samples:
    """Read the "train" or "test" part of CoNLL-2000."""
    return read_conll(FOLDER / "conll2000" / f"{part}.txt")


def entities(part: str) -> Samples:
    """Read the "train", "testa" or "testb" part of CoNLL-2002's Spanish."""
    return read_conll(FOLDER / "conll2002" / f"esp.{part}")


def mac_morpho() -> tuple[Samples, Samples]:
    """Read Mac-Morpho's training and test samples. Every tenth file by name is held out."""
    train: Samples = ([], [])
    test: Samples = ([], [])
    with (
        zipfile.ZipFile(FOLDER / "mac_morpho.zip") as archive,
        tempfile.TemporaryDirectory() as folder,
    ):
        names = sorted(name for name in archive.namelist() if name.endswith(".txt"))
        for number, name in enumerate(names, 1):
            X, y = read_word_tags(archive.extract(name, folder), encoding="latin-1")
            part = train if number % 10 else test
            part[0].extend(X)
            part[1].extend(y)
    return train, test
