"""Recognising a quotation that is reprinted with small changes.

MinHash (Broder, 1997) over pairs of words finds the likely twins in linear time. Each is then
compared word by word.
"""

from array import array
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Indel

from sklearn_quote._core.samples import Array
from sklearn_quote.archive._vocabulary import listed
from sklearn_quote.archive._word_hashes import HashedWords, hash_words

# Anyone may say "no comment" twice.
MIN_WORDS = 5
# The share of their words that two quotations must have in common, in order.
MIN_SIMILARITY = 0.8
N_BANDS, CHUNK = 16, 4_000
_MULTIPLIERS = np.random.default_rng(0).integers(2**31, size=(N_BANDS, 2), dtype=np.uint32) * 2 + 1


class Contents:
    """The contents of quotations, in one buffer, since a million strings would take far more."""

    def __init__(self) -> None:
        self._bytes, self._offsets = bytearray(), array("q", [0])

    def append(self, content: str) -> None:
        self._bytes += content.encode(errors="surrogatepass")
        self._offsets.append(len(self._bytes))

    def between(self, start: int, stop: int) -> list[str]:
        bounds = pairwise(self._offsets[start : stop + 1])
        return [self._bytes[first:end].decode(errors="surrogatepass") for first, end in bounds]


def find_originals(contents: Contents, speakers: Array) -> Array:
    """Give each quotation the number of the first that it repeats, or else its own.

    `speakers` numbers each one's speaker. The same words from another are no reprint.
    """
    words, offsets = array("I"), array("q", [0])
    keys = np.empty((N_BANDS, len(speakers)), dtype=np.uint32)
    for start in range(0, len(speakers), CHUNK):
        chunk = hash_words(contents.between(start, start + CHUNK))
        keys[:, start : start + CHUNK] = _keys(chunk, speakers[start : start + CHUNK])
        offsets.extend((chunk.offsets[1:] + len(words)).tolist())
        words.frombytes(chunk.hashes.tobytes())

    def are_alike(first: int, second: int) -> bool:
        one, other = (words[offsets[at] : offsets[at + 1]] for at in (first, second))
        return one == other or Indel.normalized_similarity(one, other) >= MIN_SIMILARITY

    originals = array("q", range(len(speakers)))
    for later, earlier in _likely_twins(keys):
        # It is compared with the original, so that a chain of small changes cannot drift.
        if originals[later] == later and are_alike(originals[earlier], later):
            originals[later] = originals[earlier]
    return np.array(originals, dtype=np.int64)


def _keys(words: HashedWords, speakers: Array) -> Array:
    """Give each quotation a key for each band. One that is too short to be a reprint gets 0."""
    hashes, lengths = words.hashes.astype(np.uint64), np.diff(words.offsets)
    has_words = lengths > 0
    firsts = words.offsets[:-1][has_words]
    # A reprint keeps the speaker, each number, and as many negations.
    is_negation = np.isin(hashes, hash_words(list(listed("negations"))).hashes)
    facts = np.add.reduceat(_mixed(hashes * words.is_number + is_negation), firsts)
    must_match = _mixed(facts + speakers[has_words].astype(np.uint64))

    previous = np.roll(hashes, 1)
    previous[firsts] = 0
    pairs = _mixed(previous << np.uint64(32) | hashes).astype(np.uint32)
    keys = np.zeros((N_BANDS, len(lengths)), dtype=np.uint32)
    for band, multipliers in enumerate(_MULTIPLIERS):
        first, second = (np.minimum.reduceat(pairs * each, firsts) for each in multipliers)
        keys[band, has_words] = _mixed(must_match + first) + second
    keys[:, lengths < MIN_WORDS] = 0
    return keys


def _likely_twins(keys: Array) -> Iterator[tuple[int, int]]:
    """Pair each quotation, in order, with the first ones that share one of its keys."""
    firsts = np.empty(keys.shape, dtype=np.int32)
    for band, own in enumerate(keys):
        _, first, group = np.unique(own, return_index=True, return_inverse=True)
        firsts[band] = first[group]
    for start in range(0, keys.shape[1], CHUNK):
        earlier = np.sort(firsts[:, start : start + CHUNK].T)
        later = np.arange(start, start + len(earlier))
        is_new = (np.diff(earlier, prepend=-1) > 0) & (earlier < later[:, None])
        rows, bands = np.nonzero(is_new & (keys[0, later, None] > 0))
        yield from zip(later[rows].tolist(), earlier[rows, bands].tolist(), strict=True)


def _mixed(values: Array) -> Array:
    """Spread the bits of some integers, as SplitMix64 does. 0 stays 0."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
