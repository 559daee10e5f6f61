"""What the proposer's models learn from."""

import numpy as np

from sklearn_quote._core.quotation import Spans
from sklearn_quote._core.samples import Array, ragged, split
from sklearn_quote.linear._adaptation import Task
from sklearn_quote.quotes._cue_features import cue_table, gold_anchors
from sklearn_quote.quotes._window_features import Windows
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages.tagging._models import (
    CONTENT_SOLVER,
    SOURCE_SOLVER,
    window_table,
    with_cue_features,
)
from sklearn_quote.solvers import IntervalScheduling


class TaggingTrainingSet:
    """The tables and labels of the three models, built once for all folds."""

    def __init__(self, corpus: Corpus) -> None:
        words, self._corpus, self.n_quotations = corpus.words, corpus, len(corpus.gold)
        anchors = gold_anchors(words, corpus.gold)
        cued = [each for each, anchor in zip(corpus.gold, anchors, strict=True) if anchor >= 0]
        self.anchors, self.cues = anchors[anchors >= 0], with_cue_features(cue_table(words), words)
        is_anchor = np.isin(np.arange(len(words)), self.anchors)
        self._cue_labels = ragged(map(np.flatnonzero, split(is_anchor, self.cues.offsets)))

        windows = Windows(words, self.anchors)
        self._windows = window_table(windows)
        bounds = list(zip(cued, windows.start.tolist(), windows.end.tolist(), strict=True))
        self._content_labels = ragged(_labels(q.content, (), *window) for q, *window in bounds)
        self._source_labels = ragged(_labels(q.source[:1], q.cue, *window) for q, *window in bounds)

    def tasks(self, is_used: Array) -> dict[str, Task]:
        """Take each model's samples from the words that `is_used` flags."""
        segments = self._corpus.words.paragraphs
        paragraphs, cued = np.unique(segments.of[is_used]), np.flatnonzero(is_used[self.anchors])
        by_paragraph = self._corpus.weights_at(segments.offsets[paragraphs])
        by_window = self._corpus.weights_at(self.anchors[cued])
        cues, windows = self.cues.take(paragraphs), self._windows.take(cued)
        return {
            "cues": Task(IntervalScheduling(), cues, self._cue_labels[paragraphs], by_paragraph),
            "contents": Task(CONTENT_SOLVER, windows, self._content_labels[cued], by_window),
            "sources": Task(SOURCE_SOLVER, windows, self._source_labels[cued], by_window),
        }


def _labels(spans: Spans, cue: Spans, start: int, end: int) -> list[str]:
    """Mark each span's Beginning, Inside and End, or its Single word, and the Cue's words."""
    labels = ["O"] * (end - start)
    for first, stop in cue:
        first, stop = max(first, start) - start, min(stop, end) - start
        labels[first : max(first, stop)] = "C" * (stop - first)
    for first, stop in spans:
        first, stop = max(first, start) - start, min(stop, end) - start
        if first < stop:
            labels[first:stop] = "S" if stop - first == 1 else f"B{'I' * (stop - first - 2)}E"
    return labels
