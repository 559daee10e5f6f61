"""The words that each pointer may point to."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote.quotes._flags import following, last_flagged, next_flagged, previous
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._phrases import PhraseKind, phrases_of
from sklearn_quote.quotes._word_columns import Edge, stretch_edges, word_column
from sklearn_quote.quotes._words import Words, cached_per_batch

NO_WORD = -1
# Limits in words keep the time linear in one endless sentence.
MAX_TO_CONTENT, MAX_UNQUOTED, MAX_WORDS = 45, 100, 2000
MAX_TO_SOURCE_BEFORE, MAX_TO_SOURCE_AFTER = 70, 20
# Within this many words of its head, a span may end inside a phrase.
NEAR_HEAD = 2


class Options(NamedTuple):
    """The possible answers to some questions. Each question's rows of `word` are consecutive."""

    offsets: Array
    word: Array


class Bounds:
    """Where content and sources may start and end in a batch.

    Content starts and ends with a phrase, and outside marks or at their edge. Within marks that are
    never closed it may also do so with a sentence, and if the cue is quoted too, at any
    punctuation. It never stops where a paragraph leaves its mark open.
    """

    def __init__(self, words: Words) -> None:
        layout, rows = layout_of(words), np.arange(len(words))
        self._is_quoted, self._sentences = words.is_quoted, layout.sentences
        opens_sentence, edges = layout.sentences.start == rows, stretch_edges(words)
        self._may_start = np.where(words.is_quoted, layout.before.test(bool), _may_start(words))
        self._may_start &= edges != Edge.RESUMED
        self._may_end = np.append(self._may_start[1:], True) | _precede_last_nouns(words)
        opens_stretch = (edges == Edge.FIRST) | (edges == Edge.ONLY)
        is_closed = words.tokens.test("”".__eq__)[words.stretch_tokens[:, 1] - 1] | words.continues
        may_have_ended = opens_sentence & ~np.append(is_closed, False)[words.stretch]
        self._is_inner_start = words.is_quoted & ~opens_stretch & ~may_have_ended
        self._is_inner_end = following(self._is_inner_start)
        self._reach_start, self._reach_end = _reach(words)
        self._n_unquoted_before = offsets_of(~words.is_quoted)
        self._is_head = _possible_heads(words)
        self._closes_phrase = np.append(phrases_of(words).opens[1:], True) | following(
            layout.is_bracketed_label
        )

    def left_ends(self, cue: Array) -> Options:
        low = np.maximum(self._reach_start[cue], self._sentences.start[cue] - 1)
        options = _flagged(self._may_end, np.maximum(low, cue - MAX_TO_CONTENT), cue)
        return _with_none(self._without(options, self._is_inner_end, cue))

    def left_starts(self, cue: Array, last: Array) -> Options:
        counts = self._n_unquoted_before
        earliest = counts.searchsorted(counts[last + 1] - MAX_UNQUOTED)
        low = np.maximum(self._reach_start[cue], np.maximum(earliest, last - MAX_WORDS))
        options = self._without(_flagged(self._may_start, low, last + 1), self._is_inner_start, cue)
        return _or_else(options, low)

    def right_starts(self, cue: Array, last: Array) -> Options:
        """`last` is the cue, or the last word of the piece before, which the next may not touch."""
        high = np.minimum(self._reach_end[cue], self._sentences.end[last] + 1)
        low = last + 1 + (last > cue)
        high = np.minimum(high, last + MAX_TO_CONTENT)
        options = _flagged(self._may_start, low, high)
        return _with_none(self._without(options, self._is_inner_start, cue))

    def right_ends(self, cue: Array, first: Array) -> Options:
        counts = self._n_unquoted_before
        latest = counts.searchsorted(counts[first] + MAX_UNQUOTED, side="right") - 1
        high = np.minimum(self._reach_end[cue], np.minimum(latest, first + MAX_WORDS))
        options = self._without(_flagged(self._may_end, first, high), self._is_inner_end, cue)
        return _or_else(options, np.maximum(high - 1, first))

    def source_heads(self, cue: Array) -> Options:
        low = np.maximum(self._sentences.start[cue], cue - MAX_TO_SOURCE_BEFORE)
        high = np.minimum(self._sentences.end[cue], cue + MAX_TO_SOURCE_AFTER)
        return _with_none(self._without(_flagged(self._is_head, low, high), self._is_quoted, cue))

    def extents(self, head: Array, reach: Array) -> Options:
        """List the words from each head to `reach` words before or after it, in its sentence.

        Far from its head, a span can end only with a phrase.
        """
        low = np.maximum(self._sentences.start[head], head + np.minimum(reach, 0))
        high = np.minimum(self._sentences.end[head], head + np.maximum(reach, 0) + 1)
        word, offsets = ranges(low, high)
        distance = word - head[owners(offsets)]
        is_kept = (np.abs(distance) <= NEAR_HEAD) | self._closes_phrase[word - (distance < 0)]
        return Options(offsets_of(is_kept)[offsets], word[is_kept])

    def _without(self, options: Options, flags: Array, cue: Array) -> Options:
        """Leave out the flagged words, unless their cue is quoted."""
        is_kept = ~flags[options.word] | self._is_quoted[cue][owners(options.offsets)]
        return Options(offsets_of(is_kept)[options.offsets], options.word[is_kept])


bounds_of = cached_per_batch(Bounds)


def _may_start(words: Words) -> Array:
    """Flag the words outside marks with which content may start."""
    phrases = phrases_of(words)
    # In "told Reuters prices had risen", nothing shows where one noun phrase ends.
    ends_name = word_column(words, "list").test(("body", "date").__contains__)
    is_outlet = words.lower.test(set(words.language.outlet_words).__contains__)
    may_start = previous(ends_name | is_outlet | words.has_tag("PROPN")) & phrases.are(
        PhraseKind.NOUN
    )
    may_start |= words.has_tag("PROPN", "DET") | phrases.are(PhraseKind.ADVERB)
    # But an outlet's name is not cut before its last word.
    may_start &= next_flagged(is_outlet, np.arange(len(words))) > phrases.head[phrases.of]
    has_gap = layout_of(words).before.test(bool)
    return may_start | phrases.opens | has_gap | previous(words.is_speech_verb)


def _precede_last_nouns(words: Words) -> Array:
    """Flag the word before a phrase's last noun, which may stand alone, as "today" does."""
    phrases = phrases_of(words)
    is_last_noun = (phrases.head[phrases.of] == np.arange(len(words))) & words.has_tag("NOUN")
    return following(is_last_noun & ~words.is_quoted) & ~words.has_tag("DET") & ~words.is_quoted


def _reach(words: Words) -> tuple[Array, Array]:
    """Return the start and end of what the content of each word may cover, were it a cue.

    That is its sentence, the quoted sentences on both sides, and one that a colon introduces.
    """
    layout, rows, is_quoted = layout_of(words), np.arange(len(words)), words.is_quoted
    opens_article, opens_sentence = words.articles.start == rows, layout.sentences.start == rows
    opens_paragraph = (layout.paragraphs.start == rows) & (stretch_edges(words) != Edge.RESUMED)
    follows_colon = previous(layout.after.test(lambda gap: ":" in gap))
    is_start = opens_article | (opens_sentence & (opens_paragraph | ~previous(is_quoted)))
    is_end = opens_article | (opens_sentence & ~is_quoted & ~follows_colon)
    return last_flagged(is_start), next_flagged(is_end, rows + 1)


def _possible_heads(words: Words) -> Array:
    """Flag the words that may be the head of a source."""
    layout, phrases = layout_of(words), phrases_of(words)
    is_noun, has_gap = phrases.are(PhraseKind.NOUN), layout.before.test(bool)
    is_head = np.full(len(words), not words.has_tagger)
    is_head[phrases.head[is_noun[phrases.first]]] = True
    is_head |= is_noun & ~words.is_quoted & following(words.is_quoted & ~phrases.opens)
    # The tagger takes some names and nouns for verbs.
    is_capital = words.word.test(lambda word: word[0].isupper())
    is_name = is_capital & ~words.lower.test(set(words.language.common_words).__contains__)
    is_name &= (layout.sentences.start < np.arange(len(words))) | ~words.is_speech_verb
    is_head |= is_name & ~following(is_capital & ~has_gap)
    is_head |= following(words.is_speech_verb & ~has_gap) & words.has_tag("VERB", "ADJ")
    return is_head & ~layout.is_bracketed_label


def _flagged(flags: Array, low: Array, high: Array) -> Options:
    flagged = np.flatnonzero(flags)
    rows, offsets = ranges(flagged.searchsorted(low), flagged.searchsorted(np.maximum(low, high)))
    return Options(offsets, flagged[rows])


def _with_none(options: Options) -> Options:
    """Give each question NO_WORD as its first option."""
    offsets, word = options
    return Options(offsets + np.arange(len(offsets)), np.insert(word, offsets[:-1], NO_WORD))


def _or_else(options: Options, fallback: Array) -> Options:
    """Give each question that has no option its word of `fallback`."""
    offsets, word = options
    is_empty = np.diff(offsets) == 0
    word = np.insert(word, offsets[:-1][is_empty], fallback[is_empty])
    return Options(offsets + offsets_of(is_empty), word)
