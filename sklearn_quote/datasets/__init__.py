"""Readers for labelled corpora. Each returns ``(X, y)``, ready for ``fit``."""

from sklearn_quote.datasets._brat import read_brat
from sklearn_quote.datasets._conll import read_conll
from sklearn_quote.datasets._conllu import read_conllu
from sklearn_quote.datasets._jsonl import read_jsonl

__all__ = ["read_brat", "read_conll", "read_conllu", "read_jsonl"]
