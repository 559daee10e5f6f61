"""Candidate quotations, as arrays with one row for each candidate."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._attributions import Attribution, merged
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._words import Words

MIN_WIDTH, N_SCORES = 2, 5
NO_ANCHOR = -1
MAX_WORDS_IN_SPEAKER_LABEL = 5


@dataclass(frozen=True)
class Candidates:
    """Pairs of a content and a source. Spans are word indices, and a missing one is (0, 0).

    `content` has at least MIN_WIDTH spans in each row. The scores come from the proposer, and are 0
    if it has none. `cue_score` is the cue's own. `content_lead` and `source_lead` set the content
    and the source against the alternatives for the same anchor. `content_strength` is the
    content's score minus that of having none. `probability` is that of the whole candidate.
    `CandidateProposer` gives log probabilities as leads, and no `content_strength`.
    """

    anchor: Array
    content: Array
    cue: Array
    source: Array
    cue_score: Array
    content_lead: Array
    content_strength: Array
    source_lead: Array
    probability: Array

    @classmethod
    def from_marks(cls, words: Words) -> Self:
        """Propose each quoted stretch, with those that continue it, as a quotation with no cue.

        Its source is empty, the clause before a colon, or the clause after a dash. The turns of a
        transcript are proposed too.
        """
        start = words.stretches[~np.roll(words.continues, 1), 0]
        end = words.stretches[~words.continues, 1]
        clause_start, clause_end = words.clauses
        last, following = start - 1, np.minimum(end, len(words) - 1)
        follows_colon = words.after.test(lambda gap: ":" in gap)[last]
        precedes_dash = words.before.test(lambda gap: "—" in gap)[following]
        sources = (
            (np.ones(len(start), dtype=bool), 0 * start, 0 * start),
            (follows_colon & (start > words.articles.start[start]), clause_start[last], start),
            (precedes_dash & (end < words.articles.end[start]), end, clause_end[following]),
        )
        spans = np.concatenate(
            [np.column_stack([start, end, *source])[is_kept] for is_kept, *source in sources]
        )
        spans = np.concatenate([spans, _transcript_turns(words)])
        content = np.zeros((len(spans), MIN_WIDTH, 2), dtype=np.int64)
        content[:, 0], source, no_score = spans[:, :2], spans[:, 2:], np.zeros(len(spans))
        return cls(
            np.full(len(spans), NO_ANCHOR), content, 0 * source, source, *[no_score] * N_SCORES
        )

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """Put candidates together, in the order of the text."""
        width = max(MIN_WIDTH, *(part.content.shape[1] for part in parts))
        parts = [replace(part, content=padded(part.content, width)) for part in parts]
        columns = (np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls))
        together = cls(*columns)
        return together[np.argsort(together.start, kind="stable")]

    def __len__(self) -> int:
        return len(self.anchor)

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def start(self) -> Array:
        return self.content[:, 0, 0]

    @property
    def end(self) -> Array:
        return self.content[:, :, 1].max(axis=1)

    def scores(self) -> Array:
        """The proposer's scores, as columns in the order of the fields."""
        return np.column_stack([getattr(self, field.name) for field in fields(self)[-N_SCORES:]])

    def intervals(self) -> dict[str, Array]:
        """The words that each candidate covers, including its anchor so that a cue is used once."""
        anchor = np.where(self.anchor == NO_ANCHOR, self.start, self.anchor)
        return {"start": np.minimum(self.start, anchor), "end": np.maximum(self.end, anchor + 1)}

    def attributions(self) -> list[Attribution]:
        return [
            Attribution(merged(map(tuple, content)), merged([tuple(cue)]), merged([tuple(source)]))
            for content, cue, source in zip(
                self.content.tolist(), self.cue.tolist(), self.source.tolist(), strict=True
            )
        ]


class Proposals(NamedTuple):
    """The candidates that a selector learns from.

    `moves_all_weights` says whether the proposer gained by moving all its weights when it was
    adapted. It is None if that was not tested.
    """

    candidates: Candidates
    moves_all_weights: bool | None = None


def _transcript_turns(words: Words) -> Array:
    """Find the paragraphs like "NAME: words". Each row is a content's span, then its source's."""
    first = np.flatnonzero(words.paragraphs.start == np.arange(len(words)))
    start, end = words.clauses[1][first], words.paragraphs.end[first]
    is_turn = words.after.test(lambda gap: ":" in gap)[start - 1] & (start < end)
    is_turn &= ~layout_of(words).is_credit[start - 1]
    is_turn &= start - first <= MAX_WORDS_IN_SPEAKER_LABEL
    is_turn &= ~words.is_lower[start - 1]
    return np.column_stack([start, end, first, start])[is_turn]


def padded(pieces: Array, width: int) -> Array:
    """Add empty spans to each row of pieces, until it has `width`."""
    return np.pad(pieces, [(0, 0), (0, width - pieces.shape[1]), (0, 0)])


def overlap(first: Array, second: Array) -> Array:
    """Tell which spans share a word; the last axis is (start, end)."""
    return np.maximum(first[..., 0], second[..., 0]) < np.minimum(first[..., 1], second[..., 1])
