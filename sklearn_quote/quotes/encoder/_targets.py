"""What the heads point to, and the answers that they learn from."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._attributions import Attribution, word_indices
from sklearn_quote.quotes._cue_features import gold_anchors
from sklearn_quote.quotes.encoder._windows import Window
from sklearn_quote.quotes.stages._corpus import Corpus

# A pointer's answer where there is no such span, and where nothing is to be learned.
NONE, IGNORED = -1, -100


class Anchor(IntEnum):
    """A quotation is anchored at any word of its cue, or else at the first word of its content."""

    NOTHING = 0
    CUE = 1
    CONTENT = 2


class Span(IntEnum):
    """The spans of an anchor. The first two are its content before it, and from it on."""

    LEFT = 0
    RIGHT = 1
    SOURCE = 2
    CUE = 3


class WindowTargets(NamedTuple):
    """The answers in one window, whose words are numbered from 0.

    `kinds` has each word's `Anchor`, and `roles` whether it is in a content, a cue and a source.
    `anchors` has one word for each quotation, which training may swap for another word of its cue.
    `spans` has the first and last word of each `Span`.
    """

    kinds: Array
    roles: Array
    anchors: Array
    spans: Array
    weight: float


class Targets:
    """The answers in a whole corpus, from which windows are taken."""

    def __init__(self, corpus: Corpus) -> None:
        words, gold, self._corpus = corpus.words, corpus.gold, corpus
        cues = gold_anchors(words, gold)
        anchors = np.where(cues < 0, [each.content[0][0] for each in gold], cues).astype(np.int64)
        self._roles = np.zeros((len(words), 3), dtype=np.float32)
        for attribution in gold:
            for role, pieces in enumerate(attribution[:3]):
                self._roles[word_indices(pieces), role] = 1
        spans = np.array(list(map(_spans, gold, anchors.tolist())), dtype=np.int64)
        order = np.argsort(anchors, kind="stable")
        self._anchors, self._spans = anchors[order], spans.reshape(-1, len(Span), 2)[order]
        self._kinds = np.zeros(len(words), dtype=np.int64)
        self._kinds[anchors[cues < 0]] = Anchor.CONTENT
        for start, end in self._spans[:, Span.CUE]:
            self._kinds[start:end] = Anchor.CUE

    def has_anchor(self, window: Window) -> bool:
        return bool(self._kinds[window.core_start : window.core_end].any())

    def take(self, window: Window) -> WindowTargets:
        start, core_start, core_end, end = window
        kinds = np.full(end - start, IGNORED)
        kinds[core_start - start : core_end - start] = self._kinds[core_start:core_end]
        own = slice(*self._anchors.searchsorted([core_start, core_end]))
        first, stop = self._spans[own, :, 0], self._spans[own, :, 1]
        spans = np.stack([first, stop - 1], axis=-1).clip(start, end - 1) - start
        spans[(stop <= start) | (first >= end)] = IGNORED
        spans[first == stop] = NONE, IGNORED
        weight = float(self._corpus.weights_at(np.array(start)))
        return WindowTargets(
            kinds, self._roles[start:end], self._anchors[own] - start, spans, weight
        )


def _spans(gold: Attribution, anchor: int) -> list[tuple[int, int]]:
    """List a quotation's spans in the order of `Span`, with (0, 0) for a missing one."""
    left = [piece for piece in gold.content if piece[1] <= anchor]
    right = [piece for piece in gold.content if piece[0] >= anchor]
    cue = [span for span in gold.cue if span[0] <= anchor < span[1]]
    return [spans[0] if spans else (0, 0) for spans in (left[::-1], right, gold.source, cue)]
