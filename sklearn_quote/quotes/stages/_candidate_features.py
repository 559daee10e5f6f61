"""The features by which the perceptron chooses among (content, source) candidates."""

from dataclasses import replace

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column, Table, templates
from sklearn_quote._core.table.items import Items
from sklearn_quote.quotes._added_features import tokens_of, with_added_features
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._words import RangeCounter, Words
from sklearn_quote.quotes.stages._candidates import NO_ANCHOR, Candidates

_DISTANCES = (1, 2, 3, 4, 6, 10, 20)
_LENGTHS = (2, 3, 4, 6, 9, 14, 22, 35, 60)
# Conjunctions that the decision tree would miss, because they are rare or have many values.
_CONJUNCTIONS = templates("""
    order kind cuts_marks; order kind cue_speech cue_opening; order cue kind; cue first_tag order
    cue first; order before after kind; order direction source_after source_before before after
    order direction kind source_shape; order direction capitals length; after following_tag kind
    order kind left_in_marks following_cue; cue direction; order break_start break_end cue_opening
    order kind preceding following_gap; order source_first source_last direction cue_tag
    unbroken order before preceding_cue
""")


def candidate_table(words: Words, candidates: Candidates) -> Table:
    """Describe the candidates, which are in the order of the text."""
    columns = _content_columns(words, candidates) | _cue_columns(words, candidates)
    columns |= _source_columns(words, candidates)
    intervals = candidates.intervals()
    table = Table.from_columns(_independent_groups(**intervals), columns, **intervals)
    unbroken = Column.clipped(layout_of(words).unbroken[candidates.start], 2)
    table = table.extend({"unbroken": unbroken}, _CONJUNCTIONS)
    scores = {
        "cue_score": np.clip(candidates.cue_score, -3, 2),
        "content_lead": np.clip(candidates.content_lead, -5, 2),
        "source_lead": np.clip(candidates.source_lead, -3, 2),
        "content_strength": np.log1p(np.clip(candidates.content_strength, 0, 50)),
        "probability": 3 * candidates.probability,
    }
    table = replace(table, items=Items.of_numbers({k: 3 * v for k, v in scores.items()}))
    return with_added_features(table, words, _tokens(words, candidates))


def _tokens(words: Words, candidates: Candidates) -> dict[str, Array]:
    """Find the tokens whose added features describe each candidate."""
    first, last, (source_start, source_end) = (
        candidates.start,
        candidates.end - 1,
        candidates.source.T,
    )
    rows = {
        "cue": candidates.anchor,
        "first": first,
        "last": last,
        "preceding": np.where(first > words.articles.start[first], first - 1, -1),
        "following": np.where(last + 1 < words.articles.end[last], last + 1, -1),
        "source_first": np.where(source_start < source_end, source_start, -1),
        "source_last": np.where(source_start < source_end, source_end - 1, -1),
    }
    return {place: tokens_of(words, each) for place, each in rows.items()}


def _independent_groups(start: Array, end: Array) -> Array:
    """Split the candidates into groups that do not overlap: training is faster on short samples."""
    latest_end = np.maximum.accumulate(end)
    earliest_start = np.minimum.accumulate(start[::-1])[::-1]
    return np.unique([0, *(np.flatnonzero(latest_end[:-1] <= earliest_start[1:]) + 1), len(start)])


def _content_columns(words: Words, candidates: Candidates) -> dict[str, Column]:
    content, first, last = candidates.content, candidates.start, candidates.end - 1

    def count(flags: Array) -> Array:
        return RangeCounter(flags).within(content[..., 0], content[..., 1]).sum(axis=1)

    length, quoted = count(np.ones(len(words), dtype=bool)), count(words.is_quoted)
    is_unquoted, has_two_pieces = ~words.is_quoted, content[:, 1, 1] > 0
    stretches = np.append(words.stretches, [[-1, -1]], axis=0)[words.stretch]
    cuts_start = words.is_quoted[first] & (stretches[first, 0] < first)
    cuts_end = words.is_quoted[last] & (stretches[last, 1] > last + 1)
    following = np.where(last + 1 < words.articles.end[last], last + 1, -1)
    preceding = np.where(first > words.articles.start[first], first - 1, -1)
    sentences = words.sentences
    speech = RangeCounter(words.is_speech_verb & is_unquoted)
    own_cue = Column.clipped(speech.within(sentences.start, sentences.end))
    return {
        "length": Column.binned(length, _LENGTHS),
        "kind": Column.clipped((quoted > 0).astype(int) + (quoted == length), 2),
        "cuts_marks": Column.clipped(cuts_start + 2 * cuts_end, 3),
        "sentences": Column.clipped(sentences.of[last] - sentences.of[first], 3),
        "paragraphs": Column.clipped(words.paragraphs.of[last] - words.paragraphs.of[first], 2),
        "verbs": Column.clipped(count(words.has_tag("VERB:Fin", "AUX:Fin")), 3),
        "free_cues": Column.clipped(count(words.is_speech_verb & is_unquoted), 2),
        "free_commas": Column.clipped(
            count(words.before.test(lambda g: "," in g) & is_unquoted), 3
        ),
        "capitals": Column.binned(count(words.word.test(str.istitle)) / length, (0.2, 0.5, 0.8)),
        "before": words.before[first],
        "first": words.lower[first],
        "first_tag": words.tag[first],
        "first_shape": words.shape[first],
        "second_tag": words.near(words.tag, 1)[first],
        "preceding": words.lower.at(preceding),
        "preceding_tag": words.tag.at(preceding),
        "preceding_gap": words.after.at(preceding),
        "preceding_cue": own_cue.at(preceding),
        "after": words.after[last],
        "last_tag": words.tag[last],
        "following": words.lower.at(following),
        "following_tag": words.tag.at(following),
        "following_gap": words.before.at(following),
        "following_cue": own_cue.at(following),
        "words_before": Column.binned(first - sentences.start[first], _DISTANCES),
        "headline": Column.clipped(words.paragraphs.start == words.articles.start)[first],
        "words_left": Column.binned(sentences.end[last] - last - 1, _DISTANCES),
        "break_start": words.after.at(np.where(has_two_pieces, content[:, 0, 1] - 1, -1)),
        "break_end": words.before.at(np.where(has_two_pieces, content[:, 1, 0], -1)),
    }


def _cue_columns(words: Words, candidates: Candidates) -> dict[str, Column]:
    anchor, start, end = candidates.anchor, candidates.start, candidates.end
    has_cue = anchor != NO_ANCHOR
    order = np.select([~has_cue, anchor < start, anchor >= end], [0, 1, 2], 3)
    low = np.where(
        anchor < start, anchor + 1, np.where(anchor < end, candidates.content[:, 0, 1], end)
    )
    high = np.where(has_cue, np.maximum(anchor, start), low)
    clause_start, clause_end = words.clauses
    # Quoted words of the cue's paragraph that the content leaves out, before it and after it.
    quoted, paragraphs = RangeCounter(words.is_quoted), words.paragraphs
    marked_nearby = (quoted.within(paragraphs.start[anchor], start) > 0).astype(int)
    marked_nearby += 2 * (quoted.within(end, paragraphs.end[anchor]) > 0)
    return {
        "order": Column.clipped(order, 3),
        "cue": words.lemma.at(anchor),
        "cue_tag": words.tag.at(anchor),
        "cue_speech": Column.clipped(words.is_speech_verb).at(anchor),
        "cue_quoted": Column.clipped(words.is_quoted).at(anchor),
        "cue_previous": words.near(words.lower, -1).at(anchor),
        "cue_next": words.near(words.lower, 1).at(anchor),
        "cue_length": Column.clipped(candidates.cue[:, 1] - candidates.cue[:, 0], 4),
        "cue_opening": words.before[clause_start].at(anchor),
        "cue_closing": words.after[clause_end - 1].at(anchor),
        "left_in_marks": Column.clipped(marked_nearby * has_cue, 3),
        "cue_distance": Column.binned(high - low, _DISTANCES),
        "cue_verbs": Column.clipped(RangeCounter(words.has_tag("VERB")).within(low, high), 2),
    }


def _source_columns(words: Words, candidates: Candidates) -> dict[str, Column]:
    anchor = np.where(candidates.anchor == NO_ANCHOR, candidates.start, candidates.anchor)
    start, end = candidates.source.T
    has_source = start < end
    first, last = np.where(has_source, start, -1), np.where(has_source, end - 1, -1)
    low = np.minimum(end, anchor + 1) * has_source
    high = np.maximum(start, anchor) * has_source

    def between(flags: Array, most: int) -> Column:
        return Column.clipped(RangeCounter(flags).within(low, high), most)

    return {
        "direction": Column.clipped(np.sign(start - anchor) * has_source, 1, -1),
        "source_distance": Column.binned(high - low, _DISTANCES),
        "source_length": Column.binned(end - start, _DISTANCES),
        "source_first": words.tag.at(first),
        "source_last": words.tag.at(last),
        "source_shape": words.shape.at(last),
        "source_word": words.lower.at(last),
        "source_before": words.before.at(first),
        "source_after": words.after.at(last),
        "source_previous": words.near(words.tag, -1).at(first),
        "source_quoted": Column.clipped(words.is_quoted).at(first),
        "source_named": Column.clipped(RangeCounter(words.has_tag("PROPN")).within(start, end)),
        "cues_between": between(words.is_speech_verb, 2),
        "authors_between": between(words.has_tag("PROPN", "PRON"), 2),
        "quotations_between": between(words.before.test(lambda gap: "“" in gap), 2),
    }
