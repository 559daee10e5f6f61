"""CoNLL columns: one token per line, and an empty line after each sentence."""

import re
from collections.abc import Sequence

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import bad_line, read_lines


def read_conll(
    path: FilePath,
    columns: Sequence[str] = ("word", "pos", "label"),
    target: str | None = None,
    encoding: str = "utf-8",
) -> tuple[list[list[dict[str, str]]], list[list[str]]]:
    """Read sentences from a file with one token per line.

    Columns are separated by tabs if the file has any, else by spaces. Skipped are
    ``-DOCSTART-`` lines, a first row that repeats `columns`, and comments: lines that
    start with ``#`` and do not have a token's number of columns.

    Parameters
    ----------
    path : str or path-like
        The file, gzipped if its name ends in ``.gz``.
    columns : sequence of str, default=("word", "pos", "label")
        A name for each column of the file.
    target : str, optional
        The column that becomes `y`. By default, the last.
    encoding : str, default="utf-8"
        The file's encoding.

    Returns
    -------
    X : list of lists of dict
        For each sentence, its tokens, with every column but the target.
    y : list of lists of str
        For each sentence, its labels.

    Raises
    ------
    ValueError
        If a line has another number of columns. The message names the file and line.
    """
    if isinstance(columns, str) or not 0 < len(set(columns)) == len(columns):
        raise ValueError(f"columns must be a list of distinct names, not {columns!r}")
    target = columns[-1] if target is None else target
    if target not in columns:
        raise ValueError(f"target {target!r} is not among the columns {list(columns)}")

    X = [
        [dict(zip(columns, row, strict=True)) for row in sentence]
        for sentence in _read_rows(path, columns, encoding)
    ]
    y = [[token.pop(target) for token in sentence] for sentence in X]
    return X, y


def _read_rows(path: FilePath, columns: Sequence[str], encoding: str) -> list[list[list[str]]]:
    lines = [(number, line.strip(" \t\n")) for number, line in read_lines(path, encoding)]
    has_tabs = any("\t" in line for _, line in lines)
    separator = re.compile("\t" if has_tabs else " +")
    header = [name.lower() for name in columns]
    sentences: list[list[list[str]]] = [[]]
    for number, line in lines:
        row = [field.strip(" ") for field in separator.split(line)]
        if not line.strip() or line.startswith("-DOCSTART-"):
            if sentences[-1]:
                sentences.append([])
        elif len(row) == len(columns):
            if sentences[0] or [field.lower() for field in row] != header:
                sentences[-1].append(row)
        elif not line.startswith("#"):
            raise bad_line(
                path,
                number,
                f"expected {len(columns)} columns ({', '.join(columns)}) separated by "
                f"{'tabs' if has_tabs else 'spaces'}, but found {len(row)}: {line[:60]!r}",
            )
    return [sentence for sentence in sentences if sentence]
