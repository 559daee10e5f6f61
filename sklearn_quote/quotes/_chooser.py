"""The last step: a structured perceptron chooses among the candidates by interval scheduling."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sklearn_quote._samples import Array, split
from sklearn_quote._storage import storable
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._candidates import Candidates
from sklearn_quote.quotes._pair_features import pair_table
from sklearn_quote.quotes._readings import Reading
from sklearn_quote.quotes._targets import are_right, best_reachable
from sklearn_quote.quotes._words import Words
from sklearn_quote.solvers import IntervalScheduling

# F1 gains from quotations that are somewhat less likely right than wrong.
BONUS = 0.4


@storable
@dataclass(frozen=True)
class Chooser:
    """The tree's templates, and the weights over them."""

    features: EntropyGuidedFeatures
    model: LinearModel

    @classmethod
    def learn(
        cls,
        words: Words,
        candidates: Candidates,
        gold: list[Reading],
        features: EntropyGuidedFeatures,
        perceptron: StructuredPerceptron,
    ) -> Self | None:
        """Learn to choose the right candidates; None if there is none."""
        is_right = are_right(candidates, gold)
        is_target = best_reachable(candidates, is_right)
        if not is_target.any():
            return None
        # A right candidate that lost to its equal must not be taught as wrong.
        is_clear = is_target | ~is_right
        table = pair_table(words, candidates[is_clear])
        y = [np.flatnonzero(flags) for flags in split(is_target[is_clear], table.offsets)]
        table = features.set_params(solver=IntervalScheduling()).fit_transform(table, y)
        return cls(
            features, perceptron.set_params(solver=IntervalScheduling()).fit(table, y).model_
        )

    def choose(self, words: Words, candidates: Candidates) -> Array:
        """Return the rows of the best candidates that do not overlap."""
        table = self.features.transform(pair_table(words, candidates))
        scores = self.model.scores(table)[:, 0] / len(table.templates)
        layout = np.column_stack([table.layout["start"], table.layout["end"]])
        return IntervalScheduling().argmax(scores + BONUS, layout)
