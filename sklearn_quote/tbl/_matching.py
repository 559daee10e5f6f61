"""Kernels that find where a rule applies, through an index of each value's positions."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array

LABEL = 0  # the column of `cells` that holds the current labels
UNKNOWN = -1  # a rule's value that no token has


class Grid(NamedTuple):
    """Tokens as rows of `cells`, with blank rows between samples so that no test crosses one.

    Each value of each column has its own code. The rows that hold code c are
    ``postings[starts[c]:starts[c + 1]]``. Labels change, so the rows relabelled since they were
    last indexed are listed in `moved`. `counts` holds how many those are, and the last stamp.
    """

    cells: Array
    is_token: Array
    starts: Array
    postings: Array
    moved: Array
    stamps: Array
    counts: Array


class Patterns(NamedTuple):
    """Templates as arrays: template t has the tests from ``tests[t]`` to ``tests[t + 1]``.

    Test n reads ``columns[n]`` at ``offsets[spans[n]:spans[n + 1]]``.
    """

    tests: Array
    columns: Array
    spans: Array
    offsets: Array


@jit
def index_column(grid: Grid, column: int, first_code: int, end_code: int) -> None:
    """Sort the rows by their code in `column`, into that column's share of the postings."""
    codes, starts, postings = grid.cells[:, column], grid.starts, grid.postings
    places = np.zeros(end_code - first_code, dtype=np.int64)
    for code in codes:
        places[code - first_code] += 1
    place = column * len(codes)
    for code in range(first_code, end_code):
        starts[code] = place
        place += places[code - first_code]
        places[code - first_code] = starts[code]
    starts[end_code] = place
    for row, code in enumerate(codes):
        postings[places[code - first_code]] = row
        places[code - first_code] += 1


@jit
def matches(grid: Grid, patterns: Patterns, template: int | np.int64, values: Array) -> Array:
    """List the tokens where each test of `template` finds its value."""
    cells, is_token, starts, postings, moved, stamps, counts = grid
    tests, columns, spans, offsets = patterns
    first, end = tests[template], tests[template + 1]
    rarest, fewest = first, np.iinfo(np.int64).max
    for test in range(first, end):
        code = values[test - first]
        if code == UNKNOWN:
            return np.empty(0, dtype=np.int32)
        count = starts[code + 1] - starts[code] + (counts[0] if columns[test] == LABEL else 0)
        if count * (spans[test + 1] - spans[test]) < fewest:
            rarest, fewest = test, count * (spans[test + 1] - spans[test])

    code, found, count = values[rarest - first], np.empty(fewest, dtype=np.int32), 0
    counts[1] += 1
    n_moved = counts[0] if columns[rarest] == LABEL else 0
    for rows in (postings[starts[code] : starts[code + 1]], moved[:n_moved]):
        for offset in offsets[spans[rarest] : spans[rarest + 1]]:
            for row in rows:
                token = row - offset
                holds = 0 <= token < len(cells) and is_token[token]
                test = first
                while holds and test < end:
                    holds = False
                    for span in range(spans[test], spans[test + 1]):
                        holds |= cells[token + offsets[span], columns[test]] == values[test - first]
                    test += 1
                if holds and stamps[token] != counts[1]:
                    stamps[token], found[count] = counts[1], token
                    count += 1
    return found[:count]


@jit
def note_moved(grid: Grid, tokens: Array, n_label_codes: int) -> None:
    """Keep the index true after `tokens` were relabelled."""
    count = grid.counts[0]
    if count + len(tokens) > len(grid.moved):
        index_column(grid, LABEL, 0, n_label_codes)
        grid.counts[0] = 0
    else:
        grid.moved[count : count + len(tokens)] = tokens
        grid.counts[0] += len(tokens)


@jit
def apply_rules(
    grid: Grid, patterns: Patterns, templates: Array, values: Array, labels: Array, n_labels: int
) -> tuple[Array, Array]:
    """Apply rules in turn, each to all its tokens at once.

    Returns the rows that changed, rule after rule, and where each rule's rows end.
    """
    changed, ends = np.empty(1024, dtype=np.int32), np.zeros(len(templates) + 1, dtype=np.int64)
    for rule in range(len(templates)):
        count = ends[rule]
        for token in matches(grid, patterns, templates[rule], values[rule]):
            if grid.cells[token, LABEL] != labels[rule]:
                if count == len(changed):
                    changed = np.concatenate((changed, changed))
                grid.cells[token, LABEL], changed[count] = labels[rule], token
                count += 1
        ends[rule + 1] = count
        note_moved(grid, changed[ends[rule] : count], n_labels)
    return changed[: ends[-1]], ends
