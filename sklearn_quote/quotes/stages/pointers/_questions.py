"""The questions that the pointers answer about a cue, each as a table of its options."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, owners
from sklearn_quote._core.table import Column, Table
from sklearn_quote._core.table.table import Template
from sklearn_quote.quotes._added_features import NO_TOKEN, adjacent_tokens, with_added_features
from sklearn_quote.quotes._phrases import PhraseKind, phrases_of
from sklearn_quote.quotes._word_columns import word_column
from sklearn_quote.quotes._words import RangeCounter, Words
from sklearn_quote.quotes.stages.pointers import _templates
from sklearn_quote.quotes.stages.pointers._options import NO_WORD, Options, bounds_of
from sklearn_quote.quotes.stages.pointers._relations import relation

# How many words before and after its head a span may reach.
EXTENTS = {"source_extent": (-10, 18), "cue_extent": (-3, 3)}


class State(IntEnum):
    """What content a cue has, when a piece after it is looked for."""

    NO_CONTENT = 0
    QUOTED_LEFT = 1
    CLAUSE_LEFT = 2
    FRAGMENT_LEFT = 3  # with no finite verb, so that it probably goes on
    RIGHT = 4


class Questions(NamedTuple):
    """A sample of `table` for each question, and the word that each of its rows stands for."""

    table: Table
    word: Array


def cue_questions(words: Words, cues: Array) -> Questions:
    """Describe possible cues. Each paragraph is a sample, in which any number may be chosen."""
    starts = np.flatnonzero(np.diff(words.paragraphs.of[cues], prepend=-1))
    names = {name for template in _templates.CUE for name in template}
    columns = {name: word_column(words, name)[cues] for name in names}
    offsets = np.append(starts, len(cues))
    table = Table.from_columns(offsets, columns, _templates.CUE, start=cues, end=cues + 1)
    if words.added is not None:
        # The word itself is in some thirty built-in features. An added one counts four times, or
        # the training cues would be learned by heart before it had gained any weight.
        places = {"word": words.token[cues], **adjacent_tokens(words, cues)}
        table = with_added_features(table, words, places, n_copies=4)
    return Questions(table, cues)


def left_end_questions(words: Words, cue: Array) -> Questions:
    options = bounds_of(words).left_ends(cue)
    return _questions(words, options, {"cue": cue}, _templates.LEFT_END, _templates.NO_LEFT)


def left_start_questions(words: Words, cue: Array, last: Array) -> Questions:
    options = bounds_of(words).left_starts(cue, last)
    return _questions(words, options, {"cue": cue, "last": last}, _templates.LEFT_START)


def right_start_questions(words: Words, cue: Array, last: Array, state: Array) -> Questions:
    options, references = bounds_of(words).right_starts(cue, last), {"cue": cue, "last": last}
    return _questions(
        words, options, references, _templates.RIGHT_START, _templates.NO_RIGHT, state
    )


def right_end_questions(words: Words, cue: Array, first: Array, state: Array) -> Questions:
    options, references = bounds_of(words).right_ends(cue, first), {"cue": cue, "first": first}
    return _questions(words, options, references, _templates.RIGHT_END, state=state)


def source_questions(words: Words, cue: Array) -> Questions:
    options = bounds_of(words).source_heads(cue)
    return _questions(words, options, {"cue": cue}, _templates.SOURCE, _templates.NO_SOURCE)


def extent_questions(words: Words, name: str, cue: Array, head: Array) -> Questions:
    """Ask two questions of each head: for its span's first word, and for its last."""
    reach = np.tile(EXTENTS[name], len(head))
    cue, head = cue.repeat(2), head.repeat(2)
    options = bounds_of(words).extents(head, reach)
    references = {"cue": cue, "head": head}
    return _questions(words, options, references, _templates.EXTENT, state=reach > 0)


def state_after_left(words: Words, start: Array, end: Array) -> Array:
    """Tell the `State` that each piece before a cue leads to. An empty one is (0, 0)."""
    has_verb = RangeCounter(phrases_of(words).are(PhraseKind.FINITE)).within(start, end) > 0
    return np.select(
        [start == end, words.is_quoted[start] & words.is_quoted[end - 1], has_verb],
        [State.NO_CONTENT, State.QUOTED_LEFT, State.CLAUSE_LEFT],
        State.FRAGMENT_LEFT,
    )


def _questions(
    words: Words,
    options: Options,
    references: Mapping[str, Array],
    of_word: Sequence[Template],
    of_none: Sequence[Template] = (),
    state: Array | None = None,
) -> Questions:
    """Give the options that are words the templates `of_word`, and NO_WORD those `of_none`."""
    question, is_none = owners(options.offsets), options.word == NO_WORD
    references = {name: rows[question] for name, rows in references.items()}
    word = np.where(is_none, references["cue"], options.word)
    columns = {"none": Column.clipped(is_none)}
    if state is not None:
        columns["state"] = Column.clipped(state[question], max(State))
    for name in {name for template in (*of_word, *of_none) for name in template} - columns.keys():
        columns[name] = _column(words, name, word, references)
    absent = dict.fromkeys(of_word, is_none) | dict.fromkeys(of_none, ~is_none) if of_none else {}
    table = Table.from_columns(options.offsets, columns, [*of_word, *of_none]).extend(
        {}, [], absent
    )
    if words.added is not None:
        places = {"word": words.token[word], **adjacent_tokens(words, word)}
        places = {name: np.where(is_none, NO_TOKEN, tokens) for name, tokens in places.items()}
        places["cue_of_none"] = np.where(is_none, words.token[word], NO_TOKEN)
        table = with_added_features(table, words, places)
    return Questions(table, options.word)


def _column(words: Words, name: str, word: Array, references: Mapping[str, Array]) -> Column:
    if ":" in name:
        reference, _, between = name.partition(":")
        return relation(words, between, word, references[reference])
    reference, _, own = name.rpartition(".")
    return word_column(words, own)[references[reference] if reference else word]
