"""Readers for labelled corpora. Each returns ``(X, y)``, ready for ``fit``.

`write_brat` writes quotations for people to correct, and `write_conllu` a parser's trees.
"""

from sklearn_quote.datasets._articles import Article, read_articles
from sklearn_quote.datasets._brat import read_brat
from sklearn_quote.datasets._brat_writer import write_brat
from sklearn_quote.datasets._conll import read_conll
from sklearn_quote.datasets._conllu import read_conllu
from sklearn_quote.datasets._conllu_writer import write_conllu
from sklearn_quote.datasets._jsonl import read_jsonl
from sklearn_quote.datasets._litbank import read_litbank
from sklearn_quote.datasets._quotrees import read_quotrees
from sklearn_quote.datasets._word_tags import read_word_tags

__all__ = [
    "Article",
    "read_articles",
    "read_brat",
    "read_conll",
    "read_conllu",
    "read_jsonl",
    "read_litbank",
    "read_quotrees",
    "read_word_tags",
    "write_brat",
    "write_conllu",
]
