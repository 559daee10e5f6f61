"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import NumberedLine, bad_line, read_lines

BLANK = "_"
_ID = re.compile(r"\d+([-.]\d+)?")


class Row(NamedTuple):
    """The ten fields of a word, a multiword token or an empty node, as written."""

    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: str
    deprel: str
    deps: str
    misc: str

    @property
    def is_word(self) -> bool:
        return self.id.isdecimal()

    @property
    def word_numbers(self) -> range:
        """The words that the row covers: one, several, or none for an empty node."""
        if "." in self.id:
            return range(0)
        first, _, last = self.id.partition("-")
        return range(int(first), int(last or first) + 1)


@dataclass(frozen=True)
class Sentence:
    """The comments and rows of one sentence, so that it can be written back unchanged."""

    comments: tuple[str, ...]
    rows: tuple[Row, ...]

    @property
    def words(self) -> list[Row]:
        """The syntactic words, which the dependency tree joins."""
        return [row for row in self.rows if row.is_word]

    def surface_tokens(self) -> Iterator[tuple[str, list[Row]]]:
        """Yield each token as the text has it, with the words that it is made of."""
        words, last_word = self.words, 0
        for row in self.rows:
            numbers = row.word_numbers
            if numbers and numbers[0] > last_word:
                last_word = numbers[-1]
                yield row.form, words[numbers[0] - 1 : last_word]


def read_conllu(
    path: FilePath, target: str | None = "pos", surface: bool = False
) -> tuple[list[list[dict[str, str]]], list[list[Any]]]:
    """Read sentences from a CoNLL-U file. Empty nodes are skipped.

    Parameters
    ----------
    path : str or path-like
        A UTF-8 file, gzipped if its name ends in ``.gz``.
    target : {"pos", "head", "relation", None}, default="pos"
        What `y` holds: universal part-of-speech tags, heads (counted from 1, with 0
        for the root) or dependency relations. None leaves `y` empty, for a file that is
        still to be parsed.
    surface : bool, default=False
        Keep multiword tokens whole, as raw text has them: Portuguese "do" is then one
        token, tagged ``ADP+DET``. Only for ``target="pos"``.

    Returns
    -------
    X : list of lists of dict
        For each sentence, its tokens, with ``word`` and, unless it is the target, ``pos``.
    y : list of lists
        For each sentence, the target of each token.

    Raises
    ------
    ValueError
        If the file is malformed. The message names the file and line.
    """
    if target not in ("pos", "head", "relation", None):
        raise ValueError(f'target must be "pos", "head", "relation" or None, not {target!r}')
    if surface and target != "pos":
        raise ValueError('surface=True needs target="pos": a multiword token is no node of a tree')

    X: list[list[dict[str, str]]] = []
    y: list[list[Any]] = []
    for sentence in read_sentences(path, needs_heads=target in ("head", "relation")):
        words = sentence.words
        if surface:
            tokens = list(sentence.surface_tokens())
            X.append([{"word": form} for form, _ in tokens])
            y.append(["+".join(part.upos for part in parts) for _, parts in tokens])
        elif target == "pos":
            X.append([{"word": word.form} for word in words])
            y.append([word.upos for word in words])
        else:
            X.append([{"word": word.form, "pos": word.upos} for word in words])
            if target is not None:
                y.append([int(word.head) if target == "head" else word.deprel for word in words])
    return X, y


def read_sentences(path: FilePath, *, needs_heads: bool = False) -> Iterator[Sentence]:
    """Stream a file's sentences. Comments with no sentence are attached to the next one."""
    return parse_sentences(path, read_lines(path), needs_heads=needs_heads)


def parse_sentences(
    path: FilePath, lines: Iterable[NumberedLine], *, needs_heads: bool = False
) -> Iterator[Sentence]:
    """Parse sentences, as `read_sentences` does, from lines already read from `path`."""
    comments: list[str] = []
    for is_blank, block in groupby(lines, key=lambda line: not line[1].strip()):
        if is_blank:
            continue
        row_lines = []
        for number, line in block:
            if line.startswith("#"):
                comments.append(line.rstrip("\n"))
            else:
                row_lines.append((number, line))
        if row_lines:
            yield Sentence(tuple(comments), _parse_rows(path, row_lines, needs_heads))
            comments = []


def _parse_rows(path: FilePath, lines: list[NumberedLine], needs_heads: bool) -> tuple[Row, ...]:
    rows = {}
    n_words = 0
    for number, line in lines:
        fields = line.strip().split("\t")
        if len(fields) != len(Row._fields):
            problem = f"expected 10 fields separated by tabs, but found {len(fields)}"
            raise bad_line(path, number, problem)
        rows[number] = row = Row(*fields)
        if not _ID.fullmatch(row.id):
            raise bad_line(path, number, f"{row.id!r} is not an ID such as 3, 3-4 or 3.1")
        if "." not in row.id and row.word_numbers.start != n_words + 1:
            problem = f"expected word {n_words + 1}, not {row.id}; is a line missing or extra?"
            raise bad_line(path, number, problem)
        n_words += row.is_word

    for number, row in rows.items():
        if "-" in row.id and not row.word_numbers.start < row.word_numbers.stop <= n_words + 1:
            raise bad_line(path, number, f"the sentence has no words {row.id}")
        if needs_heads and row.is_word and row.head == BLANK:
            raise bad_line(path, number, "the word has no head; target=None reads unparsed files")
        if needs_heads and row.is_word and not (row.head.isdecimal() and int(row.head) <= n_words):
            raise bad_line(path, number, f"the head {row.head!r} is not from 0 to {n_words}")
    return tuple(rows.values())
