"""Features of the words around each anchor (a cue's main word), relative to that anchor."""

import numpy as np

from sklearn_quote._core.samples import Array, owners, ranges
from sklearn_quote._core.table import Column, Table, templates
from sklearn_quote.quotes._cue_features import with_neighbours
from sklearn_quote.quotes._words import RangeCounter, Words, cached_per_batch

MAX_BEFORE, MAX_AFTER = 120, 250

TEMPLATES = templates(
    """
    distance; lower; tag; before; after; lower-1; lower+1; tag-1 tag; tag tag+1; tag tag+1 tag+2
    before lower; before tag; after lower+1; after tag+1; after tag+1 tag+2; before tag tag+1
    before tag-1; after tag; tag-1 lower; lower tag+1; shape tag; speech quoted; lemma-1 tag
    distance tag; distance before; distance after; distance lower; distance tag cue_tag
    sentence quoted edge; sentence paragraph quoted own_cue; sentence paragraph before quoted
    sentence paragraph after quoted; sentence quoted opening closing; sentence own_cue before
    commas verbs quoted; commas before opening; commas after closing; verbs tag; verbs after
    cues quoted; cues tag; cues after; thats quoted; thats before lower; stretches quoted edge
    nouns verbs tag; nouns commas tag tag+1; nouns commas verbs before; nouns tag cue_tag opening
    cue_lemma; cue_lemma distance; cue_lemma lower; cue_lemma lower-1; cue_lemma tag
    cue_lemma nouns tag; cue_lemma after; cue_tag cue_next commas; cue_next distance
    cue_after cue_before quoted; cue_after distance; cue_before distance tag; opening closing tag
    cue_quoted quoted stretches; next_cue after; next_cue after lower+1; cue_previous distance
    after lower+1 verbs; after tag+1 commas; before lower opening; verbs_left after commas
    quoted opening closing sentence; quoted opening distance edge; quoted opening lower-1 sentence
    tag-1 tag tag+1; lower lower+1; after lower+1 tag+2; lower+1 tag+2 verbs; lower+1 cue_tag nouns
    """,
    within="side",
)


class Windows:
    """For each anchor, the range of words that its quotation may cover."""

    def __init__(self, words: Words, anchors: Array) -> None:
        self.words, self.anchors = words, anchors
        self.start, self.end = (limits[anchors] for limits in window_bounds(words))
        self.word, self.offsets = ranges(self.start, self.end)
        self.owner = owners(self.offsets)

    def table(self) -> Table:
        words, word, anchor = self.words, self.word, self.anchors[self.owner]
        columns = {name: column[word] for name, column in _word_columns(words).items()}
        columns |= {name: column[anchor] for name, column in _anchor_columns(words).items()}
        return Table.from_columns(
            self.offsets, columns | _relations(words, word, anchor), TEMPLATES
        )


@cached_per_batch
def window_bounds(words: Words) -> tuple[Array, Array]:
    """Return the start and end of the window that each word would have as an anchor.

    A window is the anchor's sentence, the quoted sentences on both sides of it, and any sentence
    that a colon introduces.
    """
    sentences, rows = words.sentences, np.arange(len(words))
    opens, is_quoted = sentences.start == rows, words.is_quoted
    starts_unquoted = opens & ((words.articles.start == rows) | ~is_quoted)
    follows_colon = np.roll(words.after.test(lambda gap: ":" in gap), 1)
    stops = np.flatnonzero(starts_unquoted & ((words.articles.start == rows) | ~follows_colon))
    stops = np.append(stops, len(words))
    end = stops[np.searchsorted(stops, rows, side="right")]
    # The window includes the previous sentence, whole, only if that ends inside quotation marks.
    continues = np.roll(words.continues[words.stretch] if len(words.continues) else is_quoted, 1)
    is_boundary = ~np.roll(is_quoted, 1) | ((words.paragraphs.start == rows) & ~continues)
    stops = np.flatnonzero(opens & (is_boundary | (words.articles.start == rows)))
    start = stops[np.searchsorted(stops, rows, side="right") - 1]
    return np.maximum(start, rows - MAX_BEFORE), np.minimum(end, rows + MAX_AFTER)


@cached_per_batch
def _word_columns(words: Words) -> dict[str, Column]:
    rows, sentences = np.arange(len(words)), words.sentences
    speech = RangeCounter(words.is_speech_verb & ~words.is_quoted)
    edge = np.zeros(len(words), dtype=int)
    edge[words.stretches[:, 0]] += 1
    edge[words.stretches[:, 1] - 1] += 2
    edge[words.stretches[words.continues, 1] - 1] = 4
    columns = {
        "lower": words.lower,
        "lemma": words.lemma,
        "tag": words.tag,
        "shape": words.shape,
        "before": words.before,
        "after": words.after,
        "speech": Column.clipped(words.is_speech_verb),
        "quoted": Column.clipped(words.is_quoted),
        "edge": Column.clipped(edge, 4),
        "own_cue": Column.clipped(speech.within(sentences.start, sentences.end)),
        "next_cue": Column.clipped(speech.within(rows + 1, np.minimum(rows + 5, sentences.end))),
        "verbs_left": Column.clipped(
            RangeCounter(words.has_tag("VERB:Fin", "AUX:Fin")).within(rows + 1, sentences.end), 2
        ),
    }
    return with_neighbours(words, columns, TEMPLATES)


@cached_per_batch
def _anchor_columns(words: Words) -> dict[str, Column]:
    clause_start, clause_end = words.clauses
    return {
        "cue_lemma": words.lemma,
        "cue_tag": words.tag,
        "cue_next": words.near(words.tag, 1),
        "cue_previous": words.near(words.tag, -1),
        "cue_before": words.before,
        "cue_after": words.after,
        "cue_quoted": Column.clipped(words.is_quoted),
        "opening": words.before[clause_start],
        "closing": words.after[clause_end - 1],
    }


@cached_per_batch
def _range_counters(words: Words) -> dict[str, RangeCounter]:
    is_unquoted = ~words.is_quoted
    return {
        "commas": RangeCounter(words.before.test(lambda gap: "," in gap) & is_unquoted),
        "stretches": RangeCounter(words.before.test(lambda gap: "“" in gap)),
        "verbs": RangeCounter(words.has_tag("VERB:Fin", "AUX:Fin") & is_unquoted),
        "nouns": RangeCounter(words.has_tag("NOUN", "PROPN", "PRON")),
        "cues": RangeCounter(words.is_speech_verb & is_unquoted),
        "thats": RangeCounter(words.lower.test(words.language.complementizers.__contains__)),
    }


def _relations(words: Words, word: Array, anchor: Array) -> dict[str, Column]:
    low, high = np.minimum(word, anchor) + 1, np.maximum(word, anchor)

    def between(name: str, most: int, to: Array = high) -> dict[str, Column]:
        return {name: Column.clipped(_range_counters(words)[name].within(low, to), most)}

    return {
        "side": Column.clipped(word - anchor, 1, -1),
        "distance": Column.binned(np.abs(word - anchor), [2, 3, 4, 5, 7, 10, 15, 25]),
        "sentence": Column.clipped(words.sentences.of[word] - words.sentences.of[anchor], 2, -2),
        "paragraph": Column.clipped(words.paragraphs.of[word] - words.paragraphs.of[anchor], 2, -1),
        **between("commas", 3, high + 1),
        **between("stretches", 3, high + 1),
        **between("verbs", 2),
        **between("nouns", 3),
        **between("cues", 1),
        **between("thats", 1),
    }
