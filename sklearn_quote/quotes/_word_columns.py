"""Features of each word in its sentence, whatever the cue. Each column has a row a word."""

from enum import IntEnum

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column, Vocabulary
from sklearn_quote._core.table.table import neighbours
from sklearn_quote.quotes._flags import next_flagged
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._phrases import PhraseKind, phrases_of
from sklearn_quote.quotes._words import RangeCounter, Words, cached_per_batch
from sklearn_quote.text import Language

_WORD_COUNTS = (1, 2, 3, 5, 8, 13)
_PHRASE_COUNTS = (2, 3, 4, 6, 9)


class Edge(IntEnum):
    """Where a word stands in its quoted stretch. The last two are where it crosses a paragraph."""

    NONE = 0
    FIRST = 1
    LAST = 2
    ONLY = 3
    LEFT_OPEN = 4
    RESUMED = 5


def word_column(words: Words, name: str) -> Column:
    """Return a column. ``tag+2`` is the tag two words on, within the sentence."""
    columns = _columns(words)
    if name not in columns:
        rows = neighbours(layout_of(words).sentences.offsets, int(name[-2:]))
        columns[name] = columns[name[:-2]].at(rows)
    return columns[name]


@cached_per_batch
def stretch_edges(words: Words) -> Array:
    first, last = words.stretches[:, 0], words.stretches[:, 1] - 1
    edges = np.zeros(len(words), dtype=int)
    edges[first] += Edge.FIRST
    edges[last] += Edge.LAST
    edges[last[words.continues]] = Edge.LEFT_OPEN
    edges[first[1:][words.continues[:-1]]] = Edge.RESUMED
    return edges


@cached_per_batch
def _columns(words: Words) -> dict[str, Column]:
    layout, lists = layout_of(words), _word_lists(words.language)
    columns = {
        "bias": Column.clipped(np.zeros(len(words))),
        "lower": words.lower,
        "lemma": words.lemma,
        "ending": words.lower.map(lambda word: word[-2:]),
        "tag": words.tag,
        "shape": words.shape,
        "list": words.lower.map(lambda word: _list_of(word, lists)),
        "before": layout.before,
        "after": layout.after,
    }
    return (
        columns
        | _mark_columns(words)
        | _sentence_columns(words)
        | _run_columns(words, columns["list"])
        | _phrase_columns(words, columns["list"])
        | _next_verb_columns(words, columns)
    )


def _word_lists(language: Language) -> dict[str, str]:
    """Name the list that each listed word is in. A later list wins."""
    speech, thought = set(language.speech_verbs), set(language.thought_verbs)
    titles = (*language.titles, *language.masculine_titles, *language.feminine_titles)
    lists = {
        "thought": thought,
        "speech": speech,
        "opinion": speech & thought,
        "pronoun": language.pronouns,
        "name": (*language.masculine_names, *language.feminine_names),
        "date": language.calendar_words,
        "document": [*language.document_words, *(f"{w}s" for w in language.document_words)],
        "body": language.body_words,
        "title": [*titles, *(f"{title}s" for title in titles)],
    }
    return {word: name for name, listed in lists.items() for word in listed}


def _list_of(word: str, lists: dict[str, str]) -> str:
    return lists.get(word) or lists.get(word.rstrip(".").partition("-")[0], "")


def _mark_columns(words: Words) -> dict[str, Column]:
    """Describe a word's quoted stretch, and those before and after it in its sentence."""
    rows, sentences = np.arange(len(words)), layout_of(words).sentences
    start, end = np.append(words.stretches, [[0, 0]], axis=0)[words.stretch].T
    quoted = RangeCounter(words.is_quoted)
    n_lower = RangeCounter(words.is_long_lower)
    is_title = words.is_quoted & (n_lower.within(start, end) == 0) & (end - start > 1)
    is_title &= words.word.test(str.istitle)[end - 1]
    is_whole = (start == sentences.start[start]) + 2 * (end == sentences.end[end - 1])
    is_next_quoted = np.append(words.is_quoted, False)[sentences.end]
    is_previous_quoted = words.is_quoted[sentences.start - 1]
    return {
        "quoted": Column.clipped(words.is_quoted),
        "edge": Column.clipped(stretch_edges(words), max(Edge)),
        "stretch": Column.binned(end - start, [1, 2, 4, 7, 12]),
        "whole": Column.clipped(is_whole * words.is_quoted, 3),
        "title_case": Column.clipped(is_title),
        "marks_ahead": Column.clipped(quoted.within(rows + 1, sentences.end)),
        "marks_behind": Column.clipped(quoted.within(sentences.start, rows)),
        "next_quoted": Column.clipped(is_next_quoted & (sentences.end < words.articles.end)),
        "last_quoted": Column.clipped(
            is_previous_quoted & (sentences.start > words.articles.start)
        ),
    }


def _sentence_columns(words: Words) -> dict[str, Column]:
    """Describe a word's place in its sentence."""
    layout, rows = layout_of(words), np.arange(len(words))
    start, end = layout.sentences.start, layout.sentences.end
    phrases = [phrase.split() for phrase in words.language.source_prepositions]
    # A short preposition, such as "para", seldom introduces a source.
    prepositions = {longest for phrase in phrases if len(longest := max(phrase, key=len)) > 4}
    is_unquoted = ~words.is_quoted
    speech_verbs = RangeCounter(words.is_speech_verb & is_unquoted)
    source_prepositions = RangeCounter(words.lower.test(prepositions.__contains__) & is_unquoted)
    verbs = RangeCounter(words.has_tag("VERB:Fin", "AUX:Fin") & is_unquoted)

    def cues(low: Array, high: Array) -> Array:
        return speech_verbs.within(low, high) + 2 * source_prepositions.within(low, high)

    has_cue = Column.clipped(cues(start, end))
    return {
        "headline": Column.clipped(layout.is_headline),
        "unbroken": Column.clipped(layout.unbroken, 2),
        "has_cue": has_cue,
        "next_has_cue": has_cue.at(np.where(end < words.articles.end, end, -1)),
        "last_has_cue": has_cue.at(np.where(start > words.articles.start, start - 1, -1)),
        "cue_follows": Column.clipped(speech_verbs.within(rows + 1, np.minimum(rows + 5, end))),
        "cues_ahead": Column.clipped(cues(rows + 1, end), 2),
        "cues_behind": Column.clipped(cues(start, rows), 2),
        "verbs_ahead": Column.clipped(verbs.within(rows + 1, end), 2),
        "verbs_behind": Column.clipped(verbs.within(start, rows), 2),
        "words_ahead": Column.binned(end - rows - 1, _WORD_COUNTS),
        "words_behind": Column.binned(rows - start, _WORD_COUNTS),
        "sentence_first": words.lower[start],
        "sentence_end": layout.after[end - 1],
    }


def _run_columns(words: Words, lists: Column) -> dict[str, Column]:
    """Describe a word's run of words without punctuation, and the runs beside it.

    A run's outline is the kind of its first word, and whether it has a finite verb. It tells an
    apposition from a clause.
    """
    layout, phrases, rows = layout_of(words), phrases_of(words), np.arange(len(words))
    start, end = words.clauses
    first_verb = next_flagged(phrases.are(PhraseKind.FINITE), start)
    first_link = next_flagged(phrases.are(PhraseKind.RELATIVE, PhraseKind.SUBORDINATOR), start)
    verb = (first_verb < end).astype(int) + (first_link < np.minimum(first_verb, end)) * (
        first_verb < end
    )
    kinds = phrases.kind.vocabulary.values
    outline = Column(
        (phrases.kind.codes[start] * 3 + verb).astype(np.int32),
        Vocabulary([kind + ending for kind in kinds for ending in ("", "+V", "+who V")]),
    )
    after = np.where(end < layout.sentences.end, end, -1)
    before = np.where(start > layout.sentences.start, start - 1, -1)
    return {
        "opening": layout.before[start],
        "closing": layout.after[end - 1],
        "run": outline,
        "run_first": words.lower[start],
        "run_list": lists[phrases.head[phrases.of[start]]],
        "run_ahead": Column.binned(end - rows - 1, _WORD_COUNTS[:-1]),
        "next_run": outline.at(after),
        "second_run": outline.at(np.append(after, -1)[after]),
        "last_run": outline.at(before),
    }


def _phrase_columns(words: Words, lists: Column) -> dict[str, Column]:
    """Label the phrases around a word: ``next1`` and so on, and ``major1`` without minor ones."""
    phrases = phrases_of(words)
    own, head = phrases.of, phrases.head
    columns = {
        "kind": phrases.kind,
        "phrase": phrases.label[own],
        "opens": Column.clipped(phrases.opens),
        "closes": Column.clipped(np.append(phrases.opens[1:], True)),
        "governed": Column.clipped(phrases.is_governed[own]),
        "phrase_first": words.lower[phrases.first[own]],
        "head": words.lower[head[own]],
        "head_tag": words.tag[head[own]],
        "head_list": lists[head[own]],
    }
    nearest = {}
    for name, sign, skip_minor, reach in (
        ("next", 1, False, 3),
        ("previous", -1, False, 2),
        ("major", 1, True, 3),
        ("past_major", -1, True, 2),
    ):
        near = [phrases.near(sign * distance, skip_minor) for distance in range(1, reach + 1)]
        columns |= {f"{name}{n}": phrases.label.at(each) for n, each in enumerate(near, 1)}
        nearest[name] = near[0]
    for name in ("next", "previous", "past_major"):
        columns[f"{name}_head"] = words.lemma[head].at(nearest[name])
    columns["past_major_tag"] = words.tag[head].at(nearest["past_major"])
    return columns


def _next_verb_columns(words: Words, columns: dict[str, Column]) -> dict[str, Column]:
    """Describe the next verb of the sentence, and the next finite one."""
    rows, phrase, end = np.arange(len(words)), phrases_of(words).of, layout_of(words).sentences.end
    described = {}
    for name, tags, keys in (
        ("verb", ("VERB", "AUX:Fin"), ("lemma", "tag", "list")),
        ("finite", ("VERB:Fin", "AUX:Fin"), ("list", "ending")),
    ):
        verb = next_flagged(words.has_tag(*tags), rows + 1)
        verb = np.where(verb < end, verb, -1)
        distance = Column.binned(phrase[verb] - phrase, _PHRASE_COUNTS)
        described[f"{name}_distance"] = distance.at(np.where(verb < 0, -1, rows))
        described |= {f"{name}_{key}": columns[key].at(verb) for key in keys}
    return described
