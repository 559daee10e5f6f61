"""A batch of articles as arrays with one row for each word.

Punctuation has no rows: it is a feature of the words beside it. So two attributions that differ
only by a comma or a quotation mark are equal.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, wraps
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote._core.table.table import neighbours
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.text import Language, analyse

_SYMBOLS = ' “”,.:;?!—()"…*'
_SYMBOL_NUMBERS = {symbol: number for number, symbol in enumerate(_SYMBOLS)} | {"...": 13}
_MAX_GAP_SYMBOLS = 3
_BREAKS = ("", "§", "¶")  # none, of a sentence, of a paragraph
Result = TypeVar("Result")


class Segments:
    """A division of the words into consecutive segments, such as sentences. Some may be empty.

    For each word, `of` is the number of its segment, and `start` and `end` are that segment's
    bounds.
    """

    def __init__(self, offsets: Array) -> None:
        self.offsets = offsets
        self.of = owners(offsets)
        self.start, self.end = offsets[:-1][self.of], offsets[1:][self.of]


class Words:
    """The words of several articles, numbered from 0 across all of them.

    A stretch is a span inside quotation marks or after a dialogue dash. `stretches` holds the start
    and end of each, and `stretch` the number of each word's stretch, or -1. A gap is the
    punctuation, and any sentence or paragraph break, between two words.
    """

    def __init__(
        self, texts: Sequence[str], language: Language, tagger: PartOfSpeechTagger | None
    ) -> None:
        documents = [analyse(text, language) for text in texts]
        self.texts, self.language = texts, language
        self.cache: dict[object, Any] = {}
        bounds = offsets_of([len(document.tokens) for document in documents])

        def joined(parts: list[Array], shifts: Array = bounds * 0) -> Array:
            moved = [part + shift for part, shift in zip(parts, shifts, strict=False)]
            return np.concatenate([np.empty(0, dtype=np.int64), *moved])

        sentences = np.append(joined([d.sentences[:-1] for d in documents], bounds), bounds[-1])
        paragraphs = np.append(joined([d.paragraphs[:-1] for d in documents], bounds), bounds[-1])
        self.tokens = Column.of(chain.from_iterable(document.tokens for document in documents))
        self.token_starts = joined([document.starts for document in documents])
        self.token_ends = joined([document.ends for document in documents])
        self.token_articles, self.token_sentences = Segments(bounds), Segments(sentences)
        self.token_paragraphs = Segments(paragraphs)
        self.token = np.flatnonzero(self.tokens.test(re.compile(r"\w").search))
        self.articles, self.sentences, self.paragraphs = (
            Segments(np.searchsorted(self.token, offsets))
            for offsets in (bounds, sentences, paragraphs)
        )

        marked = joined([document.quoted.ravel() for document in documents], bounds).reshape(-1, 2)
        stretches = np.searchsorted(self.token, marked)
        has_words = stretches[:, 0] < stretches[:, 1]
        self.stretches, self.stretch_tokens = stretches[has_words], marked[has_words]
        continues = joined([document.continues for document in documents]) > 0
        self.continues = (continues & np.roll(has_words, -1))[has_words]
        inside, offsets = ranges(*self.stretches.T)
        self.stretch = np.full(len(self), -1)
        self.stretch[inside] = owners(offsets)
        self.is_quoted = self.stretch >= 0

        self.word = self.tokens[self.token]
        self.lower, self.shape = self.word.map(str.lower), self.word.map(shape_of)
        self.is_speech_verb = self.lower.test(language.is_speech_verb)
        self.has_tagger = tagger is not None
        if tagger is None:
            self.token_tags = self.tokens.map(_fallback_tag)
        else:
            self.token_tags = tagger.tag(self.tokens, sentences)
        self.tag = self.token_tags[self.token]
        # With a row a token: the output of a user's transformer, and the features that it added.
        self.transformed: Table | None = None
        self.added: Table | None = None

    def __len__(self) -> int:
        return len(self.token)

    def near(self, column: Column, offset: int) -> Column:
        """The column's value `offset` words away, within the sentence."""
        return column.at(neighbours(self.sentences.offsets, offset))

    def has_tag(self, *prefixes: str) -> Array:
        return self.tag.test(lambda tag: tag.startswith(prefixes))

    @cached_property
    def is_lower(self) -> Array:
        return self.word.test(str.islower)

    @cached_property
    def is_long_lower(self) -> Array:
        """Flag the words in lower case that title case would have capitalised."""
        return self.is_lower & self.word.test(lambda word: len(word) > 3)

    @cached_property
    def lemma(self) -> Column:
        """A speech verb's lemma, and the first letters of any other word."""
        verbs = self.language.speech_verbs
        return self.lower.map(lambda word: verbs.get(word.partition("-")[0]) or word[:5])

    @cached_property
    def before(self) -> Column:
        """The break and the punctuation that come just before each word."""
        rows = np.arange(len(self))
        opens = self.sentences.start == rows
        first = np.where(opens, self.token_sentences.start[self.token], self.token[rows - 1] + 1)
        breaks = opens.astype(int) + (self.paragraphs.start == rows)
        return self._gaps(np.maximum(first, self.token - _MAX_GAP_SYMBOLS), self.token, breaks)

    @cached_property
    def after(self) -> Column:
        """The punctuation and the break that come just after each word."""
        rows = np.arange(len(self))
        closes = self.sentences.end == rows + 1
        end = np.where(closes, self.token_sentences.end[self.token], np.roll(self.token, -1))
        breaks = closes.astype(int) + (self.paragraphs.end == rows + 1)
        return self._gaps(self.token + 1, end, breaks)

    @cached_property
    def clauses(self) -> tuple[Array, Array]:
        """The start and end of each word's clause: here, a run of words with no punctuation."""
        segments = Segments(np.append(np.flatnonzero(self.before.test(bool)), len(self)))
        return segments.start, segments.end

    def _gaps(self, first: Array, end: Array, breaks: Array) -> Column:
        """Write each gap as a string: its break, then its first few punctuation tokens.

        Each gap is packed into one integer first, so that only the distinct ones are written.
        """
        numbers = [_SYMBOL_NUMBERS.get(token, -1) for token in self.tokens.vocabulary.values]
        symbols = (np.array(numbers, dtype=np.int64) % len(_SYMBOLS))[self.tokens.codes]
        digits = [
            np.where(first + step < end, symbols.take(first + step, mode="clip"), 0)
            for step in range(_MAX_GAP_SYMBOLS)
        ]
        shape = (len(_BREAKS), *[len(_SYMBOLS)] * _MAX_GAP_SYMBOLS)
        packed = np.ravel_multi_index([breaks, *digits], shape)
        is_used = np.bincount(packed) > 0
        distinct, codes = np.flatnonzero(is_used), (is_used.cumsum() - 1)[packed]
        spelled = [
            _BREAKS[kind] + "".join(_SYMBOLS[digit] for digit in rest).strip()
            for kind, *rest in np.column_stack(np.unravel_index(distinct, shape)).tolist()
        ]
        return Column(codes.astype(np.int32), Vocabulary(spelled))


def cached_per_batch(function: Callable[[Words], Result]) -> Callable[[Words], Result]:
    """Cache a function's result on its `Words`, as a batch may be processed in several parts."""

    @wraps(function)
    def cached(words: Words) -> Result:
        if function not in words.cache:
            words.cache[function] = function(words)
        return words.cache[function]

    return cached


class RangeCounter:
    """Counts the flagged words in any range in constant time, from cumulative sums."""

    def __init__(self, flags: Array) -> None:
        self._totals = offsets_of(flags)

    def within(self, start: Array, end: Array) -> Array:
        return self._totals.take(np.maximum(start, end)) - self._totals.take(start)


def _fallback_tag(word: str) -> str:
    """Approximate a tag when there is no tagger. Short words, mostly function words, are kept."""
    if not re.search(r"\w", word):
        return "PUNCT"
    if not word[0].islower():
        return "PROPN" if word[0].isupper() else "NUM"
    return word if len(word) <= 3 else f"-{word[-2:]}"
