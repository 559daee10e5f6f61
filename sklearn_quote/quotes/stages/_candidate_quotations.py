"""Candidates as `Quotation` objects, for users and for stages that they write."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.quotes._attributions import Attribution, as_quotations, word_attributions
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidates import MIN_WIDTH, N_SCORES, NO_ANCHOR, Candidates


@dataclass(frozen=True)
class Candidate(Quotation):
    """A quotation that keeps its proposer's scores, so that a selector can still use them.

    `anchor` is how many words after the start of the cue the scored word stands.
    """

    anchor: int = field(default=0, repr=False, kw_only=True)
    scores: tuple[float, ...] = field(default=(0.0,) * N_SCORES, repr=False, kw_only=True)


def to_candidate_quotations(words: Words, candidates: Candidates) -> list[list[Quotation]]:
    """List each article's candidates."""
    found: list[list[Quotation]] = [[] for _ in words.texts]
    anchors = np.maximum(candidates.anchor - candidates.cue[:, 0], 0).tolist()
    articles, scores = words.articles.of[candidates.start].tolist(), candidates.scores().tolist()
    for row, quotation in enumerate(as_quotations(words, list(candidates.attributions()))):
        candidate = Candidate(**vars(quotation), anchor=anchors[row], scores=(*scores[row],))
        found[articles[row]].append(candidate)
    return found


def to_candidates(words: Words, quotations: list[list[Quotation]]) -> Candidates:
    """Undo `to_candidate_quotations`. A cue or a source in several pieces keeps its first."""
    pairs = list(word_attributions(words, quotations))
    n_pieces = max([MIN_WIDTH, *(len(attribution.content) for _, attribution in pairs)])
    content = np.zeros((len(pairs), n_pieces, 2), dtype=np.int64)
    cue, source = np.zeros((2, len(pairs), 2), dtype=np.int64)
    anchor, scores = np.full(len(pairs), NO_ANCHOR), np.zeros((len(pairs), N_SCORES))
    is_verb = words.has_tag("VERB") | words.is_speech_verb
    for row, (quotation, attribution) in enumerate(pairs):
        content[row, : len(attribution.content)] = attribution.content
        if attribution.source:
            source[row] = attribution.source[0]
        if attribution.cue:
            cue[row] = attribution.cue[0]
            anchor[row] = _anchor(quotation, attribution, is_verb)
        if isinstance(quotation, Candidate):
            scores[row] = quotation.scores
        elif quotation.confidence is not None:
            scores[row] = 2 * quotation.confidence - 1
            scores[row, -1] = quotation.confidence
    return Candidates.joined([Candidates(anchor, content, cue, source, *scores.T)])


def _anchor(quotation: Quotation, attribution: Attribution, is_verb: Any) -> int:
    """Take the word that the proposer scored, or else the cue's first verb or first word."""
    start, end = attribution.cue[0]
    if isinstance(quotation, Candidate):
        return min(start + quotation.anchor, end - 1)
    return start + int(np.argmax(is_verb[start:end]))
