"""Kernels that fill templates with the values around tokens."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.compiling import jit
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table.hashing import MULTIPLIER
from sklearn_quote.tbl._matching import N_SEARCHES, TemplateArrays, TokenIndex

DUPLICATE = -1  # in place of a template, where an earlier combination has the same values


class TemplateInstances(NamedTuple):
    """Templates at tokens. A key is a hash of the template and the values that it finds.

    If a template's tests have several offsets, a token has an instance for each combination.
    """

    keys: Array
    tokens: Array
    templates: Array
    combinations: Array


@jit(inline="always")
def chosen_offset(offset_starts: Array, test: int, combination: int) -> tuple[int, int]:
    """Let the last digit of `combination` choose among a test's offsets; return the rest too."""
    n_offsets = offset_starts[test + 1] - offset_starts[test]
    if n_offsets == 1:  # spares the divisions
        return offset_starts[test], combination
    return offset_starts[test] + combination % n_offsets, combination // n_offsets


@jit
def instantiate_templates(
    index: TokenIndex,
    templates: TemplateArrays,
    tokens: Array,
    template_offsets: Array,
    buffer: TemplateInstances,
) -> int:
    """Fill `buffer` from the start, and return how many instances there are.

    Each row of `template_offsets` holds a template and an offset, in order of templates. A
    template is instantiated once at every token that has one of `tokens` at one of its offsets.
    """
    is_token, last_found_in, counters = index.is_token, index.last_found_in, index.counters
    found, count, pair = buffer.tokens, 0, 0
    while pair < len(template_offsets):
        template, start = template_offsets[pair, 0], count
        counters[N_SEARCHES] += 1
        search = counters[N_SEARCHES]
        while pair < len(template_offsets) and template_offsets[pair, 0] == template:
            for given in tokens:
                token = np.uint32(given - template_offsets[pair, 1])
                # Writing before the test saves a branch. The buffer has room for every token.
                found[count] = token
                count += is_token[token] & (last_found_in[token] != search)
                last_found_in[token] = search
            pair += 1
        count = _fill(index.codes, templates, template, buffer, start, count)
    return count


@jit(inline="always")
def _fill(
    codes: Array,
    templates: TemplateArrays,
    template: int,
    buffer: TemplateInstances,
    start: int,
    end: int,
) -> int:
    """Give the buffer's tokens from `start` to `end` all their instances; return the new end."""
    test_starts, columns, offset_starts, offsets, _ = templates
    keys, tokens, numbers, combinations = buffer
    n_combinations = 1
    for test in range(test_starts[template], test_starts[template + 1]):
        n_combinations *= offset_starts[test + 1] - offset_starts[test]
    for combination in range(n_combinations):
        shift = np.uint64(combination * (end - start))
        places = range(np.uint64(start) + shift, np.uint64(end) + shift)
        for place in places:
            keys[place], tokens[place] = template + 1, tokens[place - shift]
            numbers[place], combinations[place] = template, combination
        digits = combination
        for test in range(test_starts[template], test_starts[template + 1]):
            chosen, digits = chosen_offset(offset_starts, test, digits)
            column, offset = np.uint64(columns[test]), offsets[chosen]
            for place in places:
                value, key = codes[np.uint64(tokens[place] + offset), column], keys[place]
                keys[place] = (key ^ (key >> np.uint64(29))) * MULTIPLIER + np.uint64(value)
            for earlier in range(offset_starts[test], chosen):
                for place in places:
                    token = tokens[place]
                    if codes[token + offsets[earlier], column] == codes[token + offset, column]:
                        numbers[place] = DUPLICATE
    return start + n_combinations * (end - start)
