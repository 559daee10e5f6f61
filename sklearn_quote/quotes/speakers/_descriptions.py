"""The words that describe each entity: those in its name, and near its mentions."""

from enum import IntEnum

import numpy as np

from sklearn_quote._core.samples import Array, owners, ranges
from sklearn_quote.quotes._words import RangeCounter, Words
from sklearn_quote.quotes.speakers._lexicon import Lexicon
from sklearn_quote.quotes.speakers._names import Names
from sklearn_quote.quotes.speakers._sources import NOBODY

REACH = 10


class Tie(IntEnum):
    """How closely a word is tied to a name, from the closest."""

    IN_NAME = 0  # "the Health Ministry"
    TITLE = 1  # "the mayor Ann Lee"
    BEFORE = 2  # "the mayor of Bath, Ann Lee"
    APPOSITION = 3  # "Ann Lee, the mayor"
    NEAR = 4
    NONE = 5


class Descriptions:
    """An index of the nouns, names and adjectives near each mention, by their stems."""

    def __init__(self, words: Words, lexicon: Lexicon, names: Names) -> None:
        self._stems = words.lower.map(lambda word: word.rstrip("s")[:7]).codes.astype(np.int64)
        self._size, sentences = len(words.token_starts), words.sentences  # above any word or stem
        self.is_descriptive = words.has_tag("NOUN", "PROPN", "ADJ") | (not words.has_tagger)
        low = np.maximum(names.start - REACH, sentences.start[names.start])
        word, offsets = ranges(low, np.minimum(names.end + REACH, sentences.end[names.start]))
        is_kept = self.is_descriptive[word]
        word, mention = word[is_kept], owners(offsets)[is_kept]
        start, end = names.start[mention], names.end[mention]

        between = np.minimum(word + 1, end), np.maximum(word, start)
        is_adjacent = RangeCounter(words.has_tag("VERB:Fin", "AUX:Fin")).within(*between) == 0
        has_no_link = (
            RangeCounter(words.has_tag("ADP") | lexicon.follows_gap).within(word + 1, start + 1)
            == 0
        )
        follows_comma = np.append(lexicon.follows_comma, False)[end]
        ties = [
            (start <= word) & (word < end),
            (word < start) & is_adjacent & has_no_link,
            (word < start) & is_adjacent,
            follows_comma & is_adjacent,
        ]
        tie, entity = np.select(ties, range(len(ties)), Tie.NEAR), names.entity[mention]

        keys = np.append(entity * self._size + self._stems[word], -1)
        order = np.lexsort((np.append(tie, Tie.NONE), keys))
        self._keys, self._ties = keys[order], np.append(tie, Tie.NONE)[order]
        is_close = tie < Tie.NEAR
        keys = (self._stems[word] * self._size + word)[is_close]
        order = np.argsort(keys, kind="stable")
        self._close_keys, self._close_entities = keys[order], entity[is_close][order]

    def tie(self, entity: Array, word: Array) -> Array:
        """Return the closest `Tie` that each word's stem has to its entity, anywhere."""
        keys = entity * self._size + self._stems[word]
        found = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.where(self._keys[found] == keys, self._ties[found], Tie.NONE)

    def nearest(self, word: Array) -> Array:
        """List the few entities that each word's stem describes nearest before and after it."""
        stem = self._stems[word]
        own_place = self._close_keys.searchsorted(stem * self._size + word)
        places = np.clip(own_place[:, None] + np.arange(-3, 2), -1, len(self._close_keys))
        is_same = np.append(self._close_keys, -1)[places] // self._size == stem[:, None]
        return np.where(is_same, np.append(self._close_entities, NOBODY)[places], NOBODY)
