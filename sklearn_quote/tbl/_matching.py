"""Kernels that find the tokens where a rule applies, through an inverted index."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array

LABEL = 0  # the column of `codes` that holds the current labels
UNKNOWN = -1  # the code of a rule's value that no token has
# The positions in `TokenIndex.counters`.
N_RELABELLED, N_SEARCHES = range(2)
_DONE = np.iinfo(np.int64).max


class TokenIndex(NamedTuple):
    """The tokens' values as integer codes, with an inverted index from each code to its rows.

    Attributes
    ----------
    codes : ndarray of shape (n_rows, n_columns)
        A row for each token, and padding rows between samples so that no test reads another
        sample. No two columns share a code.
    is_token : ndarray of shape (n_rows,)
        False for the padding.
    starts, postings : ndarray
        The rows that hold code c are ``postings[starts[c]:starts[c + 1]]``.
    relabelled : ndarray
        The rows whose label has changed since the label column was last indexed.
    last_found_in : ndarray of shape (n_rows,)
        The number of the last search that found each row, so that a search lists it only once.
    counters : ndarray of shape (2,)
        How many entries of `relabelled` are in use, and how many searches there have been.
    """

    codes: Array
    is_token: Array
    starts: Array
    postings: Array
    relabelled: Array
    last_found_in: Array
    counters: Array


class TemplateArrays(NamedTuple):
    """Templates as flat arrays.

    Template t has the tests numbered from ``test_starts[t]`` up to ``test_starts[t + 1]``.
    Test n reads ``columns[n]`` at ``offsets[offset_starts[n]:offset_starts[n + 1]]``.
    `tests_own_label` flags the templates with a test of the token's own label alone.
    """

    test_starts: Array
    columns: Array
    offset_starts: Array
    offsets: Array
    tests_own_label: Array


@jit
def index_column(index: TokenIndex, column: int, first_code: int, end_code: int) -> None:
    """Fill one column's part of the postings, by a counting sort of the rows on their codes."""
    codes, starts, postings = index.codes[:, column], index.starts, index.postings
    counts = np.zeros(end_code - first_code, dtype=np.int64)
    for code in codes:
        counts[code - first_code] += 1

    next_free = np.empty(len(counts), dtype=np.int64)
    position = column * len(codes)
    for code in range(first_code, end_code):
        starts[code] = next_free[code - first_code] = position
        position += counts[code - first_code]
    starts[end_code] = position

    for row, code in enumerate(codes):
        postings[next_free[code - first_code]] = row
        next_free[code - first_code] += 1


@jit
def matching_tokens(
    index: TokenIndex, templates: TemplateArrays, template: int | np.int64, values: Array
) -> Array:
    """List the rows of the tokens where each test of `template` finds its value."""
    codes, is_token, starts, postings, relabelled, last_found_in, counters = index
    test_starts, columns, offset_starts, offsets, _ = templates
    first_test, n_tests = test_starts[template], test_starts[template + 1] - test_starts[template]
    max_matches = np.empty(n_tests, dtype=np.int64)
    for number in range(n_tests):
        test, code = np.int64(first_test + number), values[number]
        if code == UNKNOWN:
            return np.empty(0, dtype=np.int32)
        n_rows = starts[code + 1] - starts[code]
        n_rows += counters[N_RELABELLED] if columns[test] == LABEL else 0
        max_matches[number] = n_rows * (offset_starts[test + 1] - offset_starts[test])

    # The index lists the tokens that may pass the most selective test.
    rarest = max_matches.argmin()
    test, code = first_test + rarest, values[rarest]
    found, count = np.empty(max_matches[rarest], dtype=np.int32), 0
    n_relabelled = counters[N_RELABELLED] if columns[test] == LABEL else 0
    for rows in (postings[starts[code] : starts[code + 1]], relabelled[:n_relabelled]):
        for offset in offsets[offset_starts[test] : offset_starts[test + 1]]:
            for row in rows:
                # The first and the last row are padding if any test has an offset.
                found[count] = token = min(max(row - offset, 0), len(codes) - 1)
                count += is_token[np.uint64(token)]

    # Each test thins them out, the most selective first. That one is only a check, so it goes last.
    max_matches[rarest] = _DONE - 1
    for _ in range(n_tests):
        rarest = max_matches.argmin()
        test, max_matches[rarest] = first_test + rarest, _DONE
        own_offsets = offsets[offset_starts[test] : offset_starts[test + 1]]
        count = _keep_passing(found[:count], codes, columns[test], own_offsets, values[rarest])

    counters[N_SEARCHES] += 1
    n_distinct = 0
    for token in found[:count]:
        found[n_distinct] = token
        n_distinct += last_found_in[token] != counters[N_SEARCHES]
        last_found_in[token] = counters[N_SEARCHES]
    return found[:n_distinct]


@jit
def _keep_passing(tokens: Array, codes: Array, column: int, offsets: Array, code: int) -> np.int64:
    """Move to the front the tokens that have `code` at one of `offsets`, and count them."""
    count, first, others = np.uint64(0), offsets[0], offsets[1:]
    for token in tokens:
        passes = codes[np.uint64(token + first), np.uint64(column)] == code
        for place in range(len(others)):
            passes |= codes[token + others[place], column] == code
        tokens[count] = token
        count += np.uint64(passes)
    return np.int64(count)


@jit
def update_label_index(index: TokenIndex, tokens: Array, n_label_codes: int) -> None:
    """List `tokens` as relabelled, or index the label column again if that list is full."""
    count = index.counters[N_RELABELLED]
    if count + len(tokens) > len(index.relabelled):
        index_column(index, LABEL, 0, n_label_codes)
        index.counters[N_RELABELLED] = 0
    else:
        index.relabelled[count : count + len(tokens)] = tokens
        index.counters[N_RELABELLED] += len(tokens)


@jit
def apply_rules(
    index: TokenIndex,
    templates: TemplateArrays,
    rule_templates: Array,
    rule_values: Array,
    rule_labels: Array,
    n_label_codes: int,
) -> tuple[Array, Array]:
    """Apply rules in order, each to all its tokens at once.

    Returns `changed` and `offsets`: rule r changed the rows ``changed[offsets[r]:offsets[r + 1]]``.
    """
    changed = np.empty(1024, dtype=np.int32)
    offsets = np.zeros(len(rule_labels) + 1, dtype=np.int64)
    for rule in range(len(rule_labels)):
        count = offsets[rule]
        for token in matching_tokens(index, templates, rule_templates[rule], rule_values[rule]):
            if index.codes[token, LABEL] != rule_labels[rule]:
                index.codes[token, LABEL] = rule_labels[rule]
                if count == len(changed):
                    changed = np.concatenate((changed, changed))
                changed[count] = token
                count += 1
        offsets[rule + 1] = count
        update_label_index(index, changed[offsets[rule] : count], n_label_codes)
    return changed[: offsets[-1]], offsets
