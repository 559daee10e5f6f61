"""A batch of articles as the network reads it."""

from typing import Any, NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._flags import following, last_flagged, next_flagged, previous
from sklearn_quote.quotes._layout import have_a_sentence_a_line, layout_of
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._subwords import Subwords, opening_id_of, split_into_subwords
from sklearn_quote.quotes.encoder._windows import USUAL_SIZE, Cut, Window, windows

# Punctuation further than this from any word of its paragraph is not read.
MAX_TO_WORD = 4
N_FLAGS = 9


class WindowInput(NamedTuple):
    """A window's subwords, and a row for each of its words.

    `first` and `last` are places in `ids`. `segments` numbers the word's sentence, its paragraph,
    and its run of words that are all inside marks or all outside.
    """

    ids: Array
    first: Array
    last: Array
    flags: Array
    segments: Array


class Inputs:
    """The subwords and the layout of a batch, from which windows are taken."""

    def __init__(self, words: Words, tokenizer: Any) -> None:
        self._words, self._opening_id = words, opening_id_of(tokenizer)
        rows = np.arange(len(words))
        opens_sentence = words.sentences.start == rows
        # Where each sentence has a line, a quoted one is read as part of the paragraph before it.
        is_joined = have_a_sentence_a_line(words) & words.is_quoted & (words.articles.start < rows)
        is_joined &= ~previous(layout_of(words).is_headline) & (words.paragraphs.start == rows)
        opens_paragraph = (words.paragraphs.start == rows) & ~is_joined
        paragraphs = words.token_paragraphs
        offsets = np.setdiff1d(paragraphs.offsets, paragraphs.start[words.token[is_joined]])
        self._subwords = _subwords_of_tokens(words, offsets, tokenizer)
        # A window that starts at a word takes in the punctuation that opens its sentence.
        opening_token = np.select(
            [opens_paragraph, opens_sentence],
            [paragraphs.start[words.token], words.token_sentences.start[words.token]],
            words.token,
        )
        self._positions = np.append(self._subwords.first[opening_token], len(self._subwords.ids))
        opens_run = np.diff(words.stretch, prepend=-1) != 0
        opens_segment = np.column_stack([opens_sentence, opens_paragraph, opens_run])
        self._segments, self._flags = opens_segment.cumsum(axis=0), _flags(words, opens_paragraph)
        self._cuts = _cuts(words, opens_sentence, opens_paragraph)

    def windows(self, size: int = USUAL_SIZE) -> list[Window]:
        return windows(self._positions, self._cuts, self._words.articles.offsets, size)

    def n_subwords(self, window: Window) -> int:
        return int(self._positions[window.end] - self._positions[window.start])

    def take(self, window: Window) -> WindowInput:
        own, bounds = slice(window.start, window.end), self._positions[[window.start, window.end]]
        subwords = self._subwords.window(
            self._opening_id, bounds[0], bounds[1], self._words.token[own]
        )
        return WindowInput(*subwords, self._flags[own], self._segments[own])


def _subwords_of_tokens(words: Words, paragraphs: Array, tokenizer: Any) -> Subwords:
    """A token that is not read gets the subwords of the next one that is."""
    # French sets spaces inside marks and before a colon, and the training languages do not.
    follows_space = words.token_starts > np.roll(words.token_ends, 1)
    follows_space &= ~words.tokens.test(("”", ":", ";", "?", "!").__contains__)
    follows_space &= ~previous(words.tokens.test("“".__eq__))
    read = np.flatnonzero(_are_near_words(words))
    ids, first, last = split_into_subwords(
        tokenizer, words.tokens[read].tolist(), follows_space[read], read.searchsorted(paragraphs)
    )
    next_read = read.searchsorted(np.arange(len(follows_space)))
    return Subwords(ids, np.append(first, 0)[next_read], np.append(last, 0)[next_read])


def _are_near_words(words: Words) -> Array:
    tokens, paragraphs = np.arange(len(words.token_starts)), words.token_paragraphs
    is_word = np.isin(tokens, words.token)
    before, after = last_flagged(is_word), next_flagged(is_word, tokens)
    follows_word = before >= np.maximum(paragraphs.start, tokens - MAX_TO_WORD)
    return follows_word | (after < np.minimum(paragraphs.end, tokens + MAX_TO_WORD + 1))


def _flags(words: Words, opens_paragraph: Array) -> Array:
    rows = np.arange(len(words))
    is_left_open = np.isin(rows + 1, words.stretches[words.continues, 1])
    is_resumed = previous(is_left_open) & ~opens_paragraph  # on a line that was joined
    flags = (
        words.is_quoted,
        np.isin(rows, words.stretches[:, 0]) & ~is_resumed,
        np.isin(rows + 1, words.stretches[:, 1]) & ~following(is_resumed),
        is_left_open & following(opens_paragraph),
        words.sentences.start == rows,
        words.sentences.end == rows + 1,
        opens_paragraph,
        words.before.test(bool),
        words.after.test(bool),
    )
    return np.column_stack(flags).astype(np.float32)


def _cuts(words: Words, opens_sentence: Array, opens_paragraph: Array) -> Array:
    """A paragraph may go on with a quotation if it opens with a mark, or follows a colon."""
    is_announced = previous(words.after.test(lambda gap: ":" in gap))
    is_free = opens_paragraph & ~words.is_quoted & ~is_announced
    kinds = [Cut.FREE, Cut.PARAGRAPH, Cut.SENTENCE]
    return np.select([is_free, opens_paragraph, opens_sentence], kinds, Cut.WORD)
