"""The quotation task as three label sequences, each with the rules' answer in a column "rule"."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from sklearn_quote._core.quotation import Spans
from sklearn_quote._core.samples import Array, split
from sklearn_quote._core.table import Column, Table
from sklearn_quote.quotes._cue_features import cue_table, gold_anchors
from sklearn_quote.quotes._readings import Reading, members, merged
from sklearn_quote.quotes._window_features import Windows
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.etl._cue_rules import CueRules

OTHER, CUE, SOURCE, CONTENT = "other", "cue", "source", "content"
START, END, ALONE = "start", "end", "alone"
Labels = list[list[str]]

CUE_COLUMNS = (
    "lemma", "tag", "speech", "quoted", "before", "after",
    "since_mark", "until_mark", "until_that", "speech_before", "previous_tag", "next_tag",
)  # fmt: skip
BOUNDARY_COLUMNS = (
    "lower", "tag", "before", "after", "edge", "side", "distance", "sentence", "commas",
    "verbs", "own_cue", "next_cue", "thats", "cue_tag", "cue_next", "opening", "closing",
    "previous_tag", "next_tag", "next_word",
)  # fmt: skip
AUTHOR_COLUMNS = (
    "tag", "before", "after", "side", "distance", "sentence", "commas", "verbs",
    "nouns", "cue_tag", "opening", "previous_tag", "next_tag",
)  # fmt: skip


class CueStage:
    """Which words anchor a cue. A sample is a paragraph."""

    def __init__(self, rules: CueRules) -> None:
        self.words, self.offsets = rules.words, rules.words.paragraphs.offsets
        features = cue_table(self.words).extend(_neighbours(self.words), [])
        rule = self.labels(gold_anchors(self.words, rules.readings()))
        self.table = _table(features, CUE_COLUMNS, rule=rule)

    def labels(self, anchors: Array) -> Labels:
        is_anchor = np.isin(np.arange(len(self.words)), anchors)
        return split(np.where(is_anchor, CUE, OTHER).tolist(), self.offsets)

    def anchors(self, labels: Iterable[list[str]]) -> Array:
        return np.flatnonzero([label == CUE for label in chain.from_iterable(labels)])


class WindowStages:
    """Where each anchor's content starts and ends, and who says it. A sample is a window."""

    def __init__(self, rules: CueRules, anchors: Array) -> None:
        windows = Windows(rules.words, anchors)
        near = {name: column[windows.word] for name, column in _neighbours(rules.words).items()}
        self.anchors, self.features = anchors.tolist(), windows.table().extend(near, [])
        self.windows = list(map(range, windows.start.tolist(), windows.end.tolist()))
        self.guesses = [rules.reading_of(anchor) for anchor in self.anchors]
        self.sentences = rules.words.sentences

    def boundary_table(self) -> Table:
        rule = self.boundary_labels(self.guesses)
        part = self._parts([guess.content for guess in self.guesses])
        return _table(self.features, BOUNDARY_COLUMNS, rule=rule, part=part)

    def boundary_labels(self, readings: Sequence[Reading]) -> Labels:
        def edges(content: Spans) -> dict[int, str]:
            labels = {start: START for start, _ in content}
            return labels | {end - 1: END if end - start > 1 else ALONE for start, end in content}

        return self._spread(edges(reading.content) for reading in readings)

    def contents(self, labels: Iterable[list[str]]) -> list[Spans]:
        """Make a piece of content on each side of the anchor that has a start."""
        found = []
        for window, anchor, guess, row in zip(
            self.windows, self.anchors, self.guesses, labels, strict=True
        ):
            starts, ends = _having(window, row, START, ALONE), _having(window, row, END, ALONE)
            before = range(window.start, anchor), anchor
            after = range(anchor + 1, window.stop), int(self.sentences.end[anchor])
            found.append(merged(_piece(starts, ends, guess, *side) for side in (before, after)))
        return found

    def author_table(self, contents: Sequence[Spans]) -> Table:
        rule = self.author_labels(self.guesses)
        return _table(self.features, AUTHOR_COLUMNS, rule=rule, part=self._parts(contents))

    def author_labels(self, readings: Sequence[Reading]) -> Labels:
        return self._spread(
            dict.fromkeys(members(reading.source), SOURCE)
            | dict.fromkeys(members(reading.cue), CUE)
            for reading in readings
        )

    def readings(self, contents: Sequence[Spans], labels: Iterable[list[str]]) -> list[Reading]:
        """Give each content its anchor's run of cue words, and the nearest run of source words."""
        found = []
        for window, anchor, content, row in zip(
            self.windows, self.anchors, contents, labels, strict=True
        ):
            taken = {anchor, *members(content)}
            cue, source = (set(_having(window, row, role)) - taken for role in (CUE, SOURCE))
            if content:
                found.append(
                    Reading(content, _run_near(cue | {anchor}, anchor), _run_near(source, anchor))
                )
        return found

    def _parts(self, contents: Sequence[Spans]) -> Labels:
        return self._spread(dict.fromkeys(members(content), CONTENT) for content in contents)

    def _spread(self, labelled: Iterable[dict[int, str]]) -> Labels:
        return [
            [labels.get(word, OTHER) for word in window]
            for window, labels in zip(self.windows, labelled, strict=True)
        ]


def _neighbours(words: Words) -> dict[str, Column]:
    """The few neighbours that matter: a window over every column gives worse templates."""
    return {
        "previous_tag": words.near(words.tag, -1),
        "next_tag": words.near(words.tag, 1),
        "next_word": words.near(words.lower, 1),
    }


def _table(features: Table, names: Sequence[str], **labels: Labels) -> Table:
    columns = {name: Column.of(chain.from_iterable(rows)) for name, rows in labels.items()}
    columns |= {name: features.column(name) for name in names}
    return Table.from_columns(features.offsets, columns)


def _having(window: range, labels: list[str], *wanted: str) -> list[int]:
    return [word for word, label in zip(window, labels, strict=True) if label in wanted]


def _piece(
    starts: list[int], ends: list[int], guess: Reading, side: range, stop: int
) -> tuple[int, int]:
    """Pair the boundaries on one side. A missing end is the rules', or else the sentence's."""
    starts, ends = [w for w in starts if w in side], [w + 1 for w in ends if w in side]
    if not starts:
        return 0, 0
    stop = next((end for start, end in guess.content if start in side), stop)
    start = max((start for start in starts if start < max(ends, default=stop)), default=starts[0])
    end = min((end for end in ends if end > start), default=stop)
    return start, min(end, side.stop)


def _run_near(words: set[int], anchor: int) -> Spans:
    runs = merged((word, word + 1) for word in words)
    return tuple(sorted(runs, key=lambda run: max(run[0] - anchor, anchor + 1 - run[1]))[:1])
