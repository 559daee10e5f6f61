"""What the perceptron and the CRF share."""

from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.samples import Array, as_samples, check_weights, owners, ragged, split
from sklearn_quote._core.table import Table
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.solvers import Solver, Viterbi
from sklearn_quote.solvers._kernels import OFF
from sklearn_quote.solvers._problems import Problems
from sklearn_quote.solvers._transitions import first_forbidden
from sklearn_quote.solvers._viterbi import k_best_paths


class Examples(NamedTuple):
    """Checked training samples, none of which weighs 0."""

    problems: Problems
    y: list[Any]
    classes: Array
    gold: Array
    weights: Array

    @classmethod
    def of(cls, solver: Solver, X: Any, y: Any, sample_weight: Any, known: Any = ()) -> Self:
        """Check samples. `known` lists labels that count as classes whether or not y has them."""
        problems, y = Problems.of(solver, X), as_samples(y, "y")
        table, classes = problems.table, solver._classes([*y, known])
        gold, weights = problems.gold(y, classes), check_weights(sample_weight, len(table))
        if not weights @ np.diff(table.offsets):
            raise ValueError("there is nothing to learn from: every sample is empty or weighs 0")
        if (
            forbidden := first_forbidden(gold, table.offsets, solver._allowed(classes))
        ) is not None:
            raise ValueError(
                f"sample {forbidden}: its labels take a transition that is not allowed "
                '(with "bio", every chunk must open with B-)'
            )
        examples = cls(problems, y, classes, gold, weights)
        # Left in, those of weight 0 would still count in the classes and in min_count.
        return examples if weights.all() else examples.take(np.flatnonzero(weights), known)

    @property
    def table(self) -> Table:
        return self.problems.table

    def take(self, samples: Array, known: Any) -> Self:
        X, y = self.table.take(samples), [self.y[sample] for sample in samples]
        return self.of(self.problems.solver, X, y, self.weights[samples], known)

    def score(self, model: LinearModel) -> float:
        return parts_f1(self.gold, model.states(self.problems), self.weights, self.table.offsets)


class LinearLearner(RaggedEstimator):
    """Predicts with a fitted linear model, and shows its weights."""

    model_: LinearModel

    def predict(self, X: Any) -> Array:
        """Return the best output of each sample."""
        problems = self._problems(X)
        return problems.outputs(self.model_.states(problems), self.classes_)

    def predict_k_best(self, X: Any, k: int) -> Array:
        """For each sample of a chain, list up to k pairs of labels and their score, best first."""
        problems = self._problems(X)
        if not isinstance(problems.solver, Viterbi):
            raise ValueError("only the Viterbi solver gives the k best outputs")
        scores, offsets = self.model_.scores(problems.table), problems.table.offsets
        transitions = self.model_.allowed_transitions(problems.solver)
        found = (k_best_paths(each, transitions, k) for each in split(scores, offsets))
        return ragged([(self.classes_[p].tolist(), total) for p, total in each] for each in found)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the F1 of the predicted parts.

        That is token accuracy for chains, accuracy for `Enumeration`, and attachment for trees.
        """
        problems = self._problems(X)
        gold, found = problems.gold(y, self.classes_), self.model_.states(problems)
        weights = check_weights(sample_weight, len(problems.table))
        return parts_f1(gold, found, weights, problems.table.offsets)

    @property
    def classes_(self) -> Array:
        """The labels of a chain. A solver that only chooses parts has the one class True."""
        return self.model_.classes

    @property
    def state_features_(self) -> dict[tuple[str, Any], float]:
        """The weights that are not 0, by feature name and class, as ``("word=the", "DET")``."""
        return self.model_.named_weights()

    @property
    def transition_features_(self) -> dict[tuple[Any, Any], float]:
        """The weights that are not 0, by label and next label; None is a sample's edge."""
        labels, weights = [*self.classes_, None], self.model_.transitions
        return {(labels[a], labels[b]): float(weights[a, b]) for a, b in np.argwhere(weights)}

    def _solver(self) -> Solver:
        raise NotImplementedError

    def _problems(self, X: Any) -> Problems:
        check_is_fitted(self)
        problems = Problems.of(self._solver(), X)
        self.model_.features.warn_of_other_keys(problems.table)
        return problems


def parts_f1(gold: Array, found: Array, sample_weights: Array, offsets: Array) -> float:
    weights = sample_weights[owners(offsets)]
    total = weights @ (gold != OFF) + weights @ (found != OFF)
    return float(2 * weights @ ((gold == found) & (gold != OFF)) / total) if total else 0.0
