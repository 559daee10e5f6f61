"""Features for cue detection. Each cue is represented by one of its words, its anchor."""

from collections import Counter

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column, Table, templates
from sklearn_quote.quotes._attributions import Attribution, word_indices
from sklearn_quote.quotes._words import RangeCounter, Words

_TEMPLATES = templates("""
    bias; lower; lemma; tag; shape; suffix; speech tag; speech quoted; quoted tag; quoted lemma
    before tag; after tag; before after tag; after speech; after lemma; before lemma; lemma tag
    lower-1; lower+1; lower-2; lower+2; tag-1 tag; tag tag+1; tag-2 tag-1 tag; tag tag+1 tag+2
    lemma lower+1; lemma lower-1; lemma tag+1; lemma tag-1; lemma tag+1 tag+2; lemma lower+2
    tag lower+1; tag lower-1; speech lower+1; speech tag-1 tag+1; lemma-1 tag; lemma-2 tag
    lemma+1 tag; speech-1 speech speech+1; speech-2 speech speech+2; shape-1 tag; shape+1 tag
    since_mark tag quoted; until_mark tag quoted; since_mark until_mark speech quoted
    until_that tag; until_that lemma; since_mark before-1 tag; until_mark lemma; since_mark lemma
    verbs_before verbs_after speech; speech_before speech_after speech tag; speech_before lemma
    before-1 tag-1 tag after; before tag tag+1 after+1; headline tag; since_mark verbs_before tag
""")


def gold_anchors(words: Words, attributions: list[Attribution]) -> Array:
    """Pick each cue's anchor, or -1 if there is no cue.

    Verbs are preferred, and then the word that is most often part of a cue.
    """
    cues = [word_indices(attribution.cue) for attribution in attributions]
    codes = words.lower.codes
    in_cues = Counter(codes[[word for cue in cues for word in cue]].tolist())
    totals, is_verb = np.bincount(codes), words.has_tag("VERB")

    def preference(word: int) -> tuple[bool, float]:
        return is_verb[word], in_cues[codes[word]] / (totals[codes[word]] + 2)

    return np.array([max(cue, key=preference, default=-1) for cue in cues], dtype=np.int64)


def cue_table(words: Words) -> Table:
    """Describe every word as a possible anchor. Each paragraph is one sample."""
    rows, sentences = np.arange(len(words)), words.sentences
    speech = RangeCounter(words.is_speech_verb & ~words.is_quoted)
    verbs = RangeCounter(words.has_tag("VERB"))
    is_that = words.lower.test(words.language.complementizers.__contains__)
    columns = {
        "bias": Column.clipped(rows * 0),
        "lower": words.lower,
        "lemma": words.lemma,
        "tag": words.tag,
        "shape": words.shape,
        "suffix": words.lower.map(lambda word: word[-3:]),
        "speech": Column.clipped(words.is_speech_verb),
        "quoted": Column.clipped(words.is_quoted),
        "before": words.before,
        "after": words.after,
        "headline": Column.clipped(words.paragraphs.start == words.articles.start),
        "since_mark": _distance(words.is_quoted, sentences.start, backwards=True),
        "until_mark": _distance(words.is_quoted, sentences.end),
        "until_that": _distance(is_that, sentences.end),
        "verbs_before": Column.clipped(verbs.within(sentences.start, rows), 2),
        "verbs_after": Column.clipped(verbs.within(rows + 1, sentences.end), 2),
        "speech_before": Column.clipped(speech.within(sentences.start, rows)),
        "speech_after": Column.clipped(speech.within(rows + 1, sentences.end)),
    }
    columns = with_neighbours(words, columns, _TEMPLATES)
    return Table.from_columns(
        words.paragraphs.offsets, columns, _TEMPLATES, start=rows, end=rows + 1
    )


def with_neighbours(
    words: Words, columns: dict[str, Column], wanted: list[tuple[str, ...]]
) -> dict[str, Column]:
    """Add the columns such as ``tag-1`` or ``lower+2`` that the templates name."""
    names = {name for template in wanted for name in template if name[:-2] in columns}
    shifted = sorted(name for name in names if name[-2] in "+-")
    return columns | {name: words.near(columns[name[:-2]], int(name[-2:])) for name in shifted}


def _distance(flags: Array, limits: Array, backwards: bool = False) -> Column:
    """Bin the distance to the nearest flagged word on one side; NONE if it is past the limit."""
    rows = np.arange(len(flags))
    flagged = np.concatenate([[-1], np.flatnonzero(flags), [len(flags)]])
    if backwards:
        nearest = flagged[np.searchsorted(flagged, rows) - 1]
    else:
        nearest = flagged[np.searchsorted(flagged, rows, side="right")]
    is_within = nearest >= limits if backwards else nearest < limits
    return Column.binned(np.abs(nearest - rows), [2, 3, 4, 6, 10]).at(np.where(is_within, rows, -1))
