"""A fitted parser: a rough pass that prunes the arcs, and a fine pass over those left."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from sklearn_quote._core.samples import Array, split
from sklearn_quote._core.table import Column, Table, templates
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.features._nested import apply_features
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.solvers import MaximumBranching
from sklearn_quote.solvers._kernels import OFF
from sklearn_quote.solvers._problems import Problems
from sklearn_quote.solvers._solver import NO_TRANSITIONS
from sklearn_quote.tagging._arcs import FINE, ROOT, ROUGH, Arcs, Sentences
from sklearn_quote.tagging._first_parse import add_context

HEADS_KEPT = 4
TOKENS_PER_BATCH = 3000
ROUGH_EPOCHS, ROUGH_MIN_COUNT = 3, 30
RELATIONS = templates("""
    dw; dp; dw hp side; hw dp side; hp dp distance; hw dw; ds hp side; hs dp side; d<p dp d>p
    hp dp side d_first; hw d_first; dw d_first; hp dp side h_first; hp dp side d_kinds d_second
    hp dp side grand; hp dp side sibling; hp dp side outer; hp dp side d_last; hp dp side twins
    d<w dp; dp d>w; hp dp side d_before; hp dp side h_kinds h_second; hp dp side verbs marks
""")


@dataclass(frozen=True)
class ParserModel:
    """Heads here count tokens across the batch, with ROOT for the root."""

    solver: MaximumBranching
    rough: LinearModel
    features: Any
    fine: LinearModel

    def __post_init__(self) -> None:
        if not (self.features is None or hasattr(self.features, "transform")):
            raise ValueError("its parser's features cannot transform")

    @classmethod
    def learn(
        cls,
        sentences: Sentences,
        heads: Array,
        perceptron: StructuredPerceptron,
        features: Any,
        sample_weight: Array | None = None,
    ) -> Self:
        """The perceptron must have a `MaximumBranching` solver. `features` may be None."""
        solver = perceptron._solver()
        assert isinstance(solver, MaximumBranching)
        y = split(sentences.local(heads), sentences.offsets)
        # With few passes and only common features, the rough model errs on its training trees
        # about as it will on new ones, which the fine model needs to see.
        min_count = min(ROUGH_MIN_COUNT, len(heads) // 5000 + 1)
        settings = perceptron.get_params(deep=False) | {
            "max_iter": ROUGH_EPOCHS,
            "min_count": min_count,
        }
        table = Arcs(sentences, *sentences.candidate_arcs(heads)).table(ROUGH)
        rough = StructuredPerceptron(**settings).fit(table, y, sample_weight).model_
        table = _pruned(solver, rough, sentences, heads).table(FINE)
        if isinstance(features, EntropyGuidedFeatures):
            features.fit(_alone(table), y)
        elif features is not None:
            features.fit(_with_columns(table), y)
        table = _transformed(features, table)
        return cls(solver, rough, features, perceptron.fit(table, y, sample_weight).model_)

    def parse(self, sentences: Sentences) -> Array:
        heads = np.full(sentences.offsets[-1], ROOT)
        for start, batch in batches(sentences):
            arcs = _pruned(self.solver, self.rough, batch)
            table = _transformed(self.features, arcs.table(FINE))
            found = _chosen_heads(arcs, self.fine.states(Problems.of(self.solver, table)))
            heads[start : start + len(found)] = np.where(found == ROOT, ROOT, found + start)
        return heads


def batches(sentences: Sentences) -> Iterator[tuple[int, Sentences]]:
    """Yield a few sentences at a time, with the number of their first token."""
    offsets = sentences.offsets
    cuts = np.searchsorted(offsets, np.arange(0, offsets[-1], TOKENS_PER_BATCH))
    for start, end in pairwise(np.unique([*cuts, len(sentences)]).tolist()):
        if offsets[start] < offsets[end]:
            yield int(offsets[start]), sentences.part(start, end)


def relation_table(sentences: Sentences, heads: Array) -> Table:
    """Describe the arcs of a tree, with a row a token."""
    arcs = Arcs(sentences, heads, np.arange(len(heads)))
    add_context(arcs, heads)
    return Table.from_columns(sentences.offsets, arcs.columns, RELATIONS)


def _pruned(
    solver: MaximumBranching, rough: LinearModel, sentences: Sentences, gold: Array | None = None
) -> Arcs:
    """Keep each token's likeliest heads, its head in the rough parse, and any gold one."""
    arcs = Arcs(sentences, *sentences.candidate_arcs(gold))
    heads, dependents, problems = (
        arcs.heads,
        arcs.dependents,
        Problems.of(solver, arcs.table(ROUGH)),
    )
    scores = rough.scores(problems.table)
    parse = _chosen_heads(arcs, problems.best(scores, NO_TRANSITIONS))

    runs, left = np.searchsorted(dependents, np.arange(len(parse) + 1)), scores[:, 0].copy()
    rank, tops = np.full(len(heads), HEADS_KEPT), []
    for place in range(HEADS_KEPT):
        tops.append(np.maximum.reduceat(left, runs[:-1]))
        best = np.flatnonzero((left == tops[-1][dependents]) & (rank == HEADS_KEPT))
        best = best[np.diff(dependents[best], prepend=-1) > 0]
        rank[best], left[best] = place, -np.inf
    is_kept = (rank < HEADS_KEPT) | (heads == parse[dependents])
    if gold is not None:
        is_kept |= heads == gold[dependents]

    kept = Arcs(sentences, heads[is_kept], dependents[is_kept])
    add_context(kept, parse)
    rival = np.where(rank[is_kept] == 0, tops[1][kept.dependents], tops[0][kept.dependents])
    lead = (scores[is_kept, 0] - rival) / len(ROUGH)
    # A gold arc that was pruned must look like the worst one kept, or it would stand out.
    kept.columns["rank"] = Column.clipped(rank[is_kept], 2)
    kept.columns["lead"] = Column.binned(lead, (-2, -1.5, -1, -0.6, -0.3, 0, 0.3, 0.6, 1, 1.5, 2))
    return kept


def _chosen_heads(arcs: Arcs, states: Array) -> Array:
    heads = np.full(arcs.sentences.offsets[-1], ROOT)
    heads[arcs.dependents[states != OFF]] = arcs.heads[states != OFF]
    return heads


def _alone(table: Table) -> Table:
    """Make a table whose only features are the single columns, for the tree to choose from."""
    return Table.from_columns(table.offsets, table.columns, **table.layout)


def _with_columns(table: Table) -> Table:
    return table.extend({}, ((name,) for name in table.columns))


def _transformed(features: Any, table: Table) -> Table:
    """Apply `features`. Any but the tree sees only features, so it gets each column as one."""
    if features is None or isinstance(features, EntropyGuidedFeatures):
        return apply_features(features, table)
    return apply_features(features, _with_columns(table))
