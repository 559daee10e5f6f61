"""Writing dependency trees as CoNLL-U."""

import gzip
import re
from collections.abc import Iterator
from itertools import chain, starmap
from typing import Any

import numpy as np

from sklearn_quote._core.files import FilePath, atomic_write
from sklearn_quote._core.samples import as_samples, check_same_length, refuse_rows, split
from sklearn_quote._core.table import Table
from sklearn_quote.datasets._lines import is_gzipped, name_of, read_lines
from sklearn_quote.datasets.corpora._conllu import BLANK, Row, parse_sentences
from sklearn_quote.solvers._maximum_branching import check_heads

_FIELD = re.compile("[^\t\r\n\0\ud800-\udfff]+")


def write_conllu(
    path: FilePath, X: Any, heads: Any, relations: Any = None, *, like: FilePath | None = None
) -> None:
    """Write dependency trees to a CoNLL-U file, which is replaced atomically.

    Without `like`, it fills the ID, word, tag, head and relation, and puts ``_`` elsewhere.

    Parameters
    ----------
    path : str or path-like
        The file, gzipped if its name ends in ``.gz``. It may be the same as `like`.
    X : list of lists of dict, or of DataFrames
        For each sentence, its tokens, with ``word`` and perhaps ``pos``.
    heads : list of lists of int
        Each word's head, counted from 1, with 0 for the root.
    relations : list of lists of str, optional
        Each word's relation. Without them it is ``_``, except that a word whose head is
        the same as in `like` keeps the relation that it has there.
    like : str or path-like, optional
        The file that `X` was read from. Everything but its heads and relations is copied byte
        for byte: comments, multiword tokens, empty nodes and the other fields, enhanced
        dependencies included.

    Raises
    ------
    ValueError
        If a sample is empty, is not a tree, has a field that the format cannot hold, or has
        other words than in `like`. The message names the sample.
    """
    sentences = _rows(Table.of(X), heads, relations)
    if like is None:
        content = "".join(starmap(_text_of, enumerate(sentences, 1))).encode()
    else:
        content = "".join(_lines_like(like, sentences, relations is not None)).encode()
    with atomic_write(path) as file:
        file.write(gzip.compress(content, mtime=0) if is_gzipped(path) else content)


def _text_of(number: int, rows: list[Row]) -> str:
    comments = [f"# sent_id = {number}", f"# text = {' '.join(row.form for row in rows)}"]
    return "\n".join([*comments, *map("\t".join, rows)]) + "\n\n"


def _rows(table: Table, heads: Any, relations: Any) -> list[list[Row]]:
    word, tag = table.column("word"), table.column("pos")
    refuse_rows(word.codes < 0, table.offsets, "has no 'word'")
    words = split(word.tolist(), table.offsets)
    tags = np.where(tag.codes < 0, BLANK, np.array(tag.tolist(), dtype=object))
    heads = as_samples(heads, "heads")
    if relations is None:
        relations = [[BLANK] * len(each) for each in words]
    relations = as_samples(relations, "relations")
    check_same_length(table, heads)
    check_same_length(table, relations)
    sentences = []
    samples = zip(words, split(tags, table.offsets), heads, relations, strict=True)
    for number, sample in enumerate(samples):
        try:
            sentences.append(_sentence_rows(*sample))
        except (TypeError, ValueError) as error:
            raise ValueError(f"sample {number}: {error}") from None
    return sentences


def _sentence_rows(words: list[str], tags: Any, heads: Any, relations: Any) -> list[Row]:
    if not words:
        raise ValueError("CoNLL-U cannot hold a sentence with no words")
    heads, relations = check_heads(heads, len(words)), as_samples(relations, "its relations")
    if len(relations) != len(words):
        raise ValueError(f"it has {len(words)} tokens and {len(relations)} relations")
    for field in chain(words, tags, relations):
        if not (isinstance(field, str) and _FIELD.fullmatch(field)):
            raise ValueError(f"a field must be some text with no tab or line end, not {field!r}")
    fields = zip(words, tags, heads, relations, strict=True)
    return [
        Row(str(number), word, BLANK, tag, BLANK, BLANK, str(head), relation, BLANK, BLANK)
        for number, (word, tag, head, relation) in enumerate(fields, 1)
    ]


def _lines_like(like: FilePath, sentences: list[list[Row]], has_relations: bool) -> Iterator[str]:
    """Yield the lines of `like`, with the heads and relations of `sentences`."""
    lines = list(read_lines(like, verbatim=True))
    plain = [(number, line.removeprefix("\ufeff")) for number, line in lines]
    originals = [sentence.words for sentence in parse_sentences(like, plain)]
    if len(originals) != len(sentences):
        counts = f"X has {len(sentences)} samples and {name_of(like)} has {len(originals)}"
        raise ValueError(f"{counts}; like= must be the file that X was read from")
    for number, (rows, original) in enumerate(zip(sentences, originals, strict=True)):
        if [row.form for row in rows] != [row.form for row in original]:
            raise ValueError(f"sample {number}: it has other words in {name_of(like)}")

    changes = zip(chain(*originals), chain(*sentences), strict=True)
    for (_, line), (_, text) in zip(lines, plain, strict=True):
        if text.strip().partition("\t")[0].isdecimal():
            old, new = next(changes)
            relation = new.deprel if has_relations or new.head != old.head else old.deprel
            changed = old._replace(head=new.head, deprel=relation)
            yield line.replace("\t".join(old), "\t".join(changed))
        else:
            yield line
