"""What a proposer learns from."""

import numpy as np

from sklearn_quote._core.quotation import Spans
from sklearn_quote._core.samples import ragged, split
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._cue_features import cue_table, gold_anchors
from sklearn_quote.quotes._window_features import Windows
from sklearn_quote.quotes._words import Words


class ProposerLessons:
    """The tables and labels that a proposer learns from, built once for all folds."""

    def __init__(self, words: Words, attributions: list[Attribution]) -> None:
        self.words, self.cues = words, cue_table(words)
        anchors = gold_anchors(words, attributions)
        attributions = [
            attribution for attribution, a in zip(attributions, anchors, strict=True) if a >= 0
        ]
        self.anchors = anchors[anchors >= 0]
        is_anchor = np.isin(np.arange(len(words)), self.anchors)
        self.cue_labels = ragged(map(np.flatnonzero, split(is_anchor, self.cues.offsets)))

        windows = Windows(words, self.anchors)
        self.windows = windows.table()
        limits = list(zip(attributions, windows.start.tolist(), windows.end.tolist(), strict=True))
        self.content_labels = ragged(_labels(r.content, (), *window) for r, *window in limits)
        self.frame_labels = ragged(_labels(r.source[:1], r.cue, *window) for r, *window in limits)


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
