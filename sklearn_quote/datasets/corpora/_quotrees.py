"""QuoTrees: Portuguese excerpts as token columns, with quotations and their authors."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import Quotation, Spans, text_of
from sklearn_quote.datasets._lines import bad_line, read_lines

COLUMNS = ["word", "pos", "dep", "author", "quote", "pattern"]
NO_AUTHOR = "-1"
_LABEL = re.compile("-|-1|[0-9]+")
_OPENING, _CLOSING = set("«(["), set("»)],.;:!?")


class Token(NamedTuple):
    word: str
    author: str
    quote: str


def read_quotrees(path: FilePath) -> tuple[list[str], list[list[Quotation]]]:
    """Read the excerpts of a QuoTrees file as texts with quotations.

    A line is a token, in the tab-separated columns ``word pos dep author quote pattern``. ``#N``
    starts an excerpt, which is skipped if empty, and ``##`` a comment. Equal numbers under
    ``author`` and ``quote`` belong together, each run of ``-1`` is a quotation with no author, and
    ``-`` is no label. ``dep`` and ``pattern`` give the answer away, and are not used.

    Tokens are spaced as in print, with ``_`` as a space; contractions stay split. The format marks
    no cues, so the quotations have none.

    Parameters
    ----------
    path : str or path-like
        The file, gzipped if its name ends in ``.gz``.

    Returns
    -------
    X : list of str
        For each excerpt, its tokens joined into a text.
    y : list of lists of Quotation
        For each excerpt, its quotations.

    Raises
    ------
    ValueError
        If a line is malformed. The message names the file and line.
    """
    X, y = [], []
    for tokens in _excerpts(path):
        text, word_spans = _detokenize([token.word for token in tokens])
        X.append(text)
        y.append(list(_quotations(text, tokens, word_spans)))
    return X, y


def _excerpts(path: FilePath) -> list[list[Token]]:
    excerpts: list[list[Token]] = [[]]
    for number, line in read_lines(path):
        row = [field.strip() for field in line.rstrip().split("\t")]
        if re.fullmatch("#[0-9]+", line.strip()):
            excerpts.append([])
        elif not line.strip() or line.startswith("##") or list(map(str.lower, row)) == COLUMNS:
            continue
        elif len(row) < len(COLUMNS):
            expected = f"{len(COLUMNS)} columns ({', '.join(COLUMNS)}) separated by tabs"
            raise bad_line(path, number, f"expected {expected}, but found {len(row)}")
        else:
            # Index from the end of the row, since one tag in the corpus contains a tab.
            token = Token(row[0], row[-3], row[-2])
            if not (_LABEL.fullmatch(token.author) and _LABEL.fullmatch(token.quote)):
                problem = f"author and quote must be numbers or '-', not {row[-3]!r}, {row[-2]!r}"
                raise bad_line(path, number, problem)
            excerpts[-1].append(token)
    return [tokens for tokens in excerpts if tokens]


def _detokenize(words: list[str]) -> tuple[str, list[tuple[int, int]]]:
    """Join words with the spacing of printed text, and return each word's span too.

    The spacing matters: only it shows whether a straight quotation mark opens or closes.
    """
    text, word_spans, is_open, takes_space = "", [], False, False
    for word in words:
        is_straight = word == '"'
        if takes_space and not (word[:1] in _CLOSING or (is_straight and is_open)):
            text += " "
        word_spans.append((len(text), len(text) + len(word)))
        text += word.replace("_", " ")
        is_open ^= is_straight
        takes_space = not (word in _OPENING or (is_straight and is_open))
    return text, word_spans


def _quotations(
    text: str, tokens: list[Token], word_spans: list[tuple[int, int]]
) -> Iterator[Quotation]:
    sources = _runs([token.author for token in tokens], word_spans)
    contents = _runs([token.quote for token in tokens], word_spans)
    pairs: list[tuple[Spans, Spans]] = [((span,), ()) for span in contents.pop(NO_AUTHOR, ())]
    pairs += [(content, sources.get(label, ())) for label, content in contents.items()]
    for content, source in sorted(pairs):
        yield Quotation(
            content,
            source=source,
            content_text=text_of(text, content),
            source_text=text_of(text, source),
        )


def _runs(labels: list[str], word_spans: list[tuple[int, int]]) -> dict[str, Spans]:
    """Give each label the spans of its runs of tokens."""
    spans: dict[str, Spans] = {}
    for label, run in groupby(zip(labels, word_spans, strict=True), key=lambda pair: pair[0]):
        if label != "-":
            covered = [place for _, place in run]
            spans[label] = (*spans.get(label, ()), (covered[0][0], covered[-1][1]))
    return spans
