"""The quotation task as three tagging tasks. The column "rule" holds the baseline's label."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from sklearn_quote._core.quotation import Spans
from sklearn_quote._core.samples import Array, split
from sklearn_quote._core.table import Column, Table
from sklearn_quote.quotes._attributions import Attribution, merged, word_indices
from sklearn_quote.quotes._cue_features import cue_table
from sklearn_quote.quotes._window_features import Windows
from sklearn_quote.quotes._word_columns import word_column
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.etl._cue_rules import CueRules
from sklearn_quote.quotes.etl._phrase_rules import PhraseRules

OTHER, CUE, SOURCE, CONTENT = "other", "cue", "source", "content"
START, END, ALONE = "start", "end", "alone"
Labels = list[list[str]]
Baseline = PhraseRules | CueRules

CUE_COLUMNS = (
    "lemma", "tag", "speech", "quoted", "before", "after",
    "since_mark", "until_mark", "until_that", "speech_before", "previous_tag", "next_tag",
    "list", "next1", "major1", "major2", "past_major1", "next_word",
    "verbs_ahead", "run", "next_run", "last_run", "marks_ahead",
)  # fmt: skip
BOUNDARY_COLUMNS = (
    "lower", "tag", "before", "after", "edge", "side", "distance", "sentence", "commas",
    "verbs", "own_cue", "next_cue", "thats", "cue_tag", "cue_next", "opening", "closing",
    "previous_tag", "next_tag", "next_word", "phrase", "next1", "next2", "next_run", "cue_lemma",
)  # fmt: skip
SOURCE_COLUMNS = (
    "tag", "before", "after", "side", "distance", "sentence", "commas", "verbs",
    "nouns", "cue_tag", "opening", "previous_tag", "next_tag", "governed", "head_list", "major1",
    "verbs_behind", "run", "last_run", "next_run", "cue_lemma", "lower",
)  # fmt: skip
PHRASE_COLUMNS = (
    "list", "phrase", "next1", "next2", "major1", "major2", "past_major1", "next_run", "governed",
    "head_list", "verbs_behind", "verbs_ahead", "run", "last_run", "marks_ahead",
)  # fmt: skip


class CueStage:
    """Tags the words that are the anchor of a cue. Each paragraph is one sample."""

    def __init__(self, rules: Baseline) -> None:
        self.words, self.offsets = rules.words, rules.words.paragraphs.offsets
        features = cue_table(self.words).extend(_neighbours(self.words), [])
        rule = self.labels(rules.anchors())
        self.table = _table(features, CUE_COLUMNS, rule=rule)

    def labels(self, anchors: Array) -> Labels:
        is_anchor = np.isin(np.arange(len(self.words)), anchors)
        return split(np.where(is_anchor, CUE, OTHER).tolist(), self.offsets)

    def anchors(self, labels: Iterable[list[str]]) -> Array:
        return np.flatnonzero([label == CUE for label in chain.from_iterable(labels)])


class WindowStages:
    """Tags each anchor's content boundaries, and then its source. Each window is one sample."""

    def __init__(self, rules: Baseline, anchors: Array) -> None:
        windows = Windows(rules.words, anchors)
        near = {name: column[windows.word] for name, column in _neighbours(rules.words).items()}
        self.anchors, self.features = anchors.tolist(), windows.table().extend(near, [])
        self.windows = list(map(range, windows.start.tolist(), windows.end.tolist()))
        self.baselines = [rules.attribution_of(anchor) for anchor in self.anchors]
        self.sentences, self.rules = rules.words.sentences, rules

    def boundary_table(self) -> Table:
        rule = self.boundary_labels(self.baselines)
        part = self._content_labels([baseline.content for baseline in self.baselines])
        return _table(self.features, BOUNDARY_COLUMNS, rule=rule, part=part)

    def boundary_labels(self, attributions: Sequence[Attribution]) -> Labels:
        def edges(content: Spans) -> dict[int, str]:
            labels = {start: START for start, _ in content}
            return labels | {end - 1: END if end - start > 1 else ALONE for start, end in content}

        return self._window_labels(edges(attribution.content) for attribution in attributions)

    def contents(self, labels: Iterable[list[str]]) -> list[Spans]:
        """Convert labels to contents: one span on each side of the anchor that has a start."""
        found = []
        for window, anchor, baseline, row in zip(
            self.windows, self.anchors, self.baselines, labels, strict=True
        ):
            starts = self.rules.possible_starts(_words_labelled(window, row, START, ALONE))
            ends = self.rules.possible_ends(_words_labelled(window, row, END, ALONE))
            before = range(window.start, anchor), anchor
            after = range(anchor + 1, window.stop), int(self.sentences.end[anchor])
            found.append(
                merged(_content_span(starts, ends, baseline, *side) for side in (before, after))
            )
        return found

    def source_table(self, contents: Sequence[Spans]) -> Table:
        rule = self.source_labels(self.baselines)
        return _table(self.features, SOURCE_COLUMNS, rule=rule, part=self._content_labels(contents))

    def source_labels(self, attributions: Sequence[Attribution]) -> Labels:
        return self._window_labels(
            dict.fromkeys(word_indices(attribution.source), SOURCE)
            | dict.fromkeys(word_indices(attribution.cue), CUE)
            for attribution in attributions
        )

    def attributions(
        self, contents: Sequence[Spans], labels: Iterable[list[str]]
    ) -> list[Attribution]:
        """Give each content its anchor's run of cue words, and the nearest run of source words."""
        found = []
        for window, anchor, content, row in zip(
            self.windows, self.anchors, contents, labels, strict=True
        ):
            taken = {anchor, *word_indices(content)}
            cue = set(_words_labelled(window, row, CUE)) - taken
            source = (
                set(self.rules.possible_sources(_words_labelled(window, row, SOURCE), anchor))
                - taken
            )
            if content:
                found.append(
                    Attribution(
                        content, _nearest_run(cue | {anchor}, anchor), _nearest_run(source, anchor)
                    )
                )
        return found

    def _content_labels(self, contents: Sequence[Spans]) -> Labels:
        return self._window_labels(
            dict.fromkeys(word_indices(content), CONTENT) for content in contents
        )

    def _window_labels(self, labelled: Iterable[dict[int, str]]) -> Labels:
        return [
            [labels.get(word, OTHER) for word in window]
            for window, labels in zip(self.windows, labelled, strict=True)
        ]


def _neighbours(words: Words) -> dict[str, Column]:
    """Return the few useful neighbour columns. A window over all columns gives worse templates."""
    return {
        "previous_tag": words.near(words.tag, -1),
        "next_tag": words.near(words.tag, 1),
        "next_word": words.near(words.lower, 1),
    } | {name: word_column(words, name) for name in PHRASE_COLUMNS}


def _table(features: Table, names: Sequence[str], **labels: Labels) -> Table:
    columns = {name: Column.of(chain.from_iterable(rows)) for name, rows in labels.items()}
    columns |= {name: features.column(name) for name in names}
    return Table.from_columns(features.offsets, columns)


def _words_labelled(window: range, labels: list[str], *wanted: str) -> list[int]:
    return [word for word, label in zip(window, labels, strict=True) if label in wanted]


def _content_span(
    starts: list[int], ends: list[int], baseline: Attribution, side: range, stop: int
) -> tuple[int, int]:
    """Pair a start and an end on one side of the anchor.

    If no end was tagged, use the baseline's, or else that of the sentence.
    """
    starts, ends = [w for w in starts if w in side], [w + 1 for w in ends if w in side]
    if not starts:
        return 0, 0
    stop = next((end for start, end in baseline.content if start in side), stop)
    start = max((start for start in starts if start < max(ends, default=stop)), default=starts[0])
    end = min((end for end in ends if end > start), default=stop)
    return start, min(end, side.stop)


def _nearest_run(words: set[int], anchor: int) -> Spans:
    runs = merged((word, word + 1) for word in words)
    return tuple(sorted(runs, key=lambda run: max(run[0] - anchor, anchor + 1 - run[1]))[:1])
