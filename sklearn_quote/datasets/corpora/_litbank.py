"""LitBank: the openings of English novels, with quotations, speakers and coreference."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import dropwhile, takewhile
from pathlib import Path

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import Quotation, text_of
from sklearn_quote.datasets._lines import errors_at_line, read_lines
from sklearn_quote.text import load_language

Span = tuple[int, int]
# The minimum number of fields in each kind of row.
_MIN_FIELDS = {"QUOTE": 7, "ATTRIB": 3, "MENTION": 9, "COREF": 3, "COP": 3, "APPOS": 3}


def read_litbank(folder: FilePath) -> tuple[list[str], list[list[Quotation]]]:
    """Read LitBank's books as texts whose quotations have speakers.

    The corpus marks neither cues nor sources. A speaker is the fullest proper name, without
    titles, among the mentions that coreference gives the character, or None if there is none.

    Parameters
    ----------
    folder : str or path-like
        It holds ``quotations/NAME.txt``, with a sentence a line, and two tab-separated files that
        point into it by sentence and token: ``quotations/NAME.ann`` (``QUOTE`` and ``ATTRIB``
        rows) and ``coref/NAME.ann`` (``MENTION`` and ``COREF``). Each span is checked against the
        text.

    Returns
    -------
    X : list of str
        For each book, in order of file name, its tokens with a space between them.
    y : list of lists of Quotation
        For each book, its quotations.

    Raises
    ------
    ValueError
        If there is no book, or a line is malformed. The message names the file and line.
    """
    paths = sorted(Path(folder, "quotations").glob("*.ann"))
    if not paths:
        raise ValueError(f"{folder}: found no quotations/*.ann; give LitBank's own folder")
    X, y = [], []
    for path in paths:
        book = _Book(path.with_suffix(".txt"))
        X.append(book.text)
        y.append(_quotations(path, book, _names(Path(folder, "coref", path.name), book)))
    return X, y


class _Book:
    """A text with one sentence per line, and the character span of each token."""

    def __init__(self, path: Path) -> None:
        tokens: list[str] = []
        self._token_spans: dict[tuple[int, int], Span] = {}
        size = 0
        for number, line in read_lines(path):
            for place, token in enumerate(line.split()):
                self._token_spans[number - 1, place] = (size, size + len(token))
                tokens.append(token)
                size += len(token) + 1
        self.text = " ".join(tokens)

    def span(self, row: list[str]) -> Span:
        """Return a row's character span, and check it against the text that the row quotes."""
        if not all(field.isdecimal() for field in row[2:6]):
            raise ValueError(f"expected four numbers of sentences and tokens, not {row[2:6]}")
        first, last = (int(row[2]), int(row[3])), (int(row[4]), int(row[5]))
        if first not in self._token_spans or last not in self._token_spans:
            raise ValueError(f"the text has no tokens from {first} to {last}")
        start, end = self._token_spans[first][0], self._token_spans[last][1]
        if re.findall(r"\w+", self.text[start:end]) != re.findall(r"\w+", row[6]):
            raise ValueError(f"the text has {self.text[start:end]!r} there, not {row[6]!r}")
        return start, end


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in read_lines(path):
        if not line.strip():
            continue
        label, *fields = (field.strip() for field in line.strip().split("\t"))
        with errors_at_line(path, number):
            if label.upper() not in _MIN_FIELDS:
                raise ValueError(
                    f"expected one of {', '.join(_MIN_FIELDS)} and a tab, not {label!r}"
                )
            if len(fields) + 1 < (size := _MIN_FIELDS[label.upper()]):
                raise ValueError(f"{label} needs {size} fields, separated by tabs")
        yield number, [label.upper(), *fields]


def _names(path: Path, book: _Book) -> dict[str, str]:
    """Map each character that has a proper name to the one with the most words."""
    proper, characters = {}, {}
    for number, row in _rows(path):
        if row[0] == "MENTION" and row[8].upper() == "PROP":
            with errors_at_line(path, number):
                proper[row[1]] = _bare_name(text_of(book.text, [book.span(row)]))
        elif row[0] == "COREF":
            characters[row[1]] = row[2]
    names = defaultdict(list)
    for mention, name in proper.items():
        if name and mention in characters:
            names[_character_number(characters[mention])].append(name)
    return {key: max(found, key=lambda name: name.count(" ")) for key, found in names.items()}


def _character_number(character: str) -> str:
    """Return the number in a character's id. The rest is punctuated differently in each layer."""
    return character.rpartition("-")[2]


def _bare_name(mention: str) -> str:
    """Cut a mention such as "poor Miss Ada Finch , the cook" down to the name."""
    english = load_language("en")
    titles = {*english.titles, *english.masculine_titles, *english.feminine_titles}
    skipped = {*titles, "the", "this", "dear", "dearest", "little", "old", "poor"}
    words = mention.split()
    rest = dropwhile(
        lambda word: not word[0].isupper() or word.lower().rstrip(".") in skipped, words
    )
    return " ".join(
        takewhile(lambda word: word[0].isupper() or word in english.name_particles, rest)
    )


def _quotations(path: Path, book: _Book, names: dict[str, str]) -> list[Quotation]:
    spans, speakers = {}, {}
    for number, row in _rows(path):
        if row[0] == "QUOTE":
            with errors_at_line(path, number):
                spans[row[1]] = book.span(row)
        elif row[0] == "ATTRIB":
            speakers[row[1]] = names.get(_character_number(row[2]))
    return [
        Quotation((span,), content_text=text_of(book.text, [span]), speaker=speakers.get(label))
        for label, span in sorted(spans.items(), key=lambda item: item[1])
    ]
