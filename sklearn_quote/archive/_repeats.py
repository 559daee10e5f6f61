"""Recognising a quotation that is reprinted with small changes.

MinHash (Broder, 1997) over pairs of words finds the likely twins in linear time. Each is then
compared word by word.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import numpy as np
from rapidfuzz.distance import Indel

from sklearn_quote._core.samples import Array
from sklearn_quote.archive._vocabulary import folded, listed

# Anyone may say "no comment" twice.
MIN_WORDS = 5
# The share of their words that two quotations must have in common, in order.
MIN_SIMILARITY = 0.8
N_BANDS, CHUNK = 16, 50_000
_UNSPACED = "\u3040-\u30ff\u4e00-\u9fff"  # each Chinese or Japanese letter counts as a word
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|[{_UNSPACED}]")
_MULTIPLIERS = np.random.default_rng(0).integers(2**63, size=(N_BANDS, 2), dtype=np.uint64) * 2 + 1


class Repeats:
    """Holds the words of each quotation that is long enough, as numbers, in a row of its own."""

    def __init__(self) -> None:
        self._word_numbers = defaultdict[str, int](count(1).__next__)
        self._words, self._offsets = array("I"), array("q", [0])
        self._is_long = array("b")

    def add(self, content: str) -> None:
        words = _WORD.findall(folded(content))
        self._is_long.append(len(words) >= MIN_WORDS)
        if len(words) >= MIN_WORDS:
            self._words.extend(map(self._word_numbers.__getitem__, words))
            self._offsets.append(len(self._words))

    def originals(self, speakers: Array) -> Array:
        """Give each quotation the number of the first that it repeats, or else its own.

        `speakers` numbers each one's speaker. The same words from another are no reprint.
        """
        numbers = np.flatnonzero(self._is_long)
        first_rows = list(range(len(numbers)))
        for later, earlier in self._likely_twins(speakers[numbers]):
            # It is compared with the original, so that a chain of small changes cannot drift.
            if first_rows[later] == later and self._are_alike(later, first_rows[earlier]):
                first_rows[later] = first_rows[earlier]
        originals = np.arange(len(speakers))
        originals[numbers] = numbers[first_rows]
        return originals

    def _are_alike(self, first: int, second: int) -> bool:
        offsets = self._offsets
        words = [self._words[offsets[row] : offsets[row + 1]].tolist() for row in (first, second)]
        return Indel.normalized_similarity(*words) >= MIN_SIMILARITY

    def _likely_twins(self, speakers: Array) -> Iterator[tuple[int, int]]:
        """Pair each row, in order, with the first rows that share one of its keys."""
        n_rows, facts = len(speakers), self._hashes_of_facts()
        keys = np.empty((N_BANDS, n_rows), dtype=np.uint64)
        for start in range(0, n_rows, CHUNK):
            keys[:, start : start + CHUNK] = self._keys(
                start, speakers[start : start + CHUNK], facts
            )
        firsts = np.empty((n_rows, N_BANDS), dtype=np.int32)
        for band, own in enumerate(keys):
            _, first, group = np.unique(own, return_index=True, return_inverse=True)
            firsts[:, band] = first[group]
        for start in range(0, n_rows, CHUNK):
            earlier = np.sort(firsts[start : start + CHUNK], axis=1)
            later = np.arange(start, start + len(earlier))
            rows, bands = np.nonzero(
                (np.diff(earlier, prepend=-1) > 0) & (earlier < later[:, None])
            )
            yield from zip(later[rows].tolist(), earlier[rows, bands].tolist(), strict=True)

    def _hashes_of_facts(self) -> Array:
        """Hash each number and negation, which a reprint must keep. Other words get 0."""
        hashes = np.zeros(len(self._word_numbers) + 1, dtype=np.uint64)
        for word, number in self._word_numbers.items():
            if word.isdigit():
                hashes[number] = number + 1
            elif word in listed("negations"):
                hashes[number] = 1
        return _mixed(hashes)

    def _keys(self, start: int, speakers: Array, facts: Array) -> Array:
        """Compute a key for each band, for the rows from `start` that have these speakers."""
        offsets = np.frombuffer(self._offsets, dtype=np.int64)[start : start + len(speakers) + 1]
        words = np.frombuffer(self._words, dtype=np.uint32)[offsets[0] : offsets[-1]]
        words, firsts = words.astype(np.uint64), offsets[:-1] - offsets[0]
        previous = np.roll(words, 1)
        previous[firsts] = 0
        pairs = _mixed(previous << np.uint64(32) | words)
        must_match = _mixed(np.add.reduceat(facts[words], firsts) + speakers.astype(np.uint64))
        keys = []
        for multipliers in _MULTIPLIERS:
            first, second = (np.minimum.reduceat(pairs * each, firsts) for each in multipliers)
            keys.append(_mixed(must_match + first) + second)
        return np.array(keys)


def _mixed(values: Array) -> Array:
    """Spread the bits of some integers, as SplitMix64 does. 0 stays 0."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
