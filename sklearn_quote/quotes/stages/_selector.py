"""The last step: a structured perceptron chooses among the candidates by interval scheduling."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn.base import clone

from sklearn_quote._core.samples import Array, owners, split
from sklearn_quote._core.table import Table
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidate_features import pair_table
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.quotes.stages._targets import are_right, best_reachable
from sklearn_quote.solvers import IntervalScheduling

# F1 gains from quotations that are somewhat less likely right than wrong.
BONUS = 0.5
# Few candidates are right, and the labels are noisy: a wide margin and more passes pay.
MARGIN = 300
CANDIDATES_PER_COUNT = 60_000
CALIBRATION_FOLDS = 3


@dataclass(frozen=True)
class Chooser:
    """The tree's templates, the weights over them, and a logistic curve from scores to chances."""

    features: EntropyGuidedFeatures
    model: LinearModel
    calibration: Array

    def __post_init__(self) -> None:
        curve = self.calibration
        if curve.ndim != 1 or curve.dtype.kind != "f" or not np.isfinite(curve).all():
            raise ValueError("the calibration must be a list of finite numbers")

    @classmethod
    def learn(
        cls,
        words: Words,
        candidates: Candidates,
        gold: list[Attribution],
        features: EntropyGuidedFeatures,
        perceptron: StructuredPerceptron,
    ) -> Self | None:
        """Learn to choose the right candidates; None if there is none."""
        is_right = are_right(candidates, gold)
        is_target = best_reachable(candidates, is_right)
        if not is_target.any():
            return None
        table = pair_table(words, candidates)
        y = [np.flatnonzero(flags) for flags in split(is_target, table.offsets)]
        table = features.set_params(solver=IntervalScheduling()).fit_transform(table, y)

        min_count = max(perceptron.min_count, min(len(candidates) // CANDIDATES_PER_COUNT + 1, 3))
        perceptron = thorough(perceptron, MARGIN)
        perceptron.set_params(solver=IntervalScheduling(), min_count=min_count)

        def learn_from(is_used: Array) -> LinearModel:
            # A right candidate that lost to its equal must not be taught as wrong.
            rows = np.flatnonzero(is_used & (is_target | ~is_right))
            part = table.take_rows(rows, np.searchsorted(rows, table.offsets))
            y = [np.flatnonzero(flags) for flags in split(is_target[rows], part.offsets)]
            return perceptron.fit(part, y).model_

        is_divisible = len(words.texts) >= 2 * CALIBRATION_FOLDS
        units = words.articles.of[candidates.start] if is_divisible else owners(table.offsets)
        scores = np.full(len(candidates), -np.inf)
        for fold in range(CALIBRATION_FOLDS):
            is_held = units % CALIBRATION_FOLDS == fold
            if not is_held.all():
                held = table.take_rows(np.flatnonzero(is_held), np.array([0, is_held.sum()]))
                scores[is_held] = _scores(learn_from(~is_held), held)
        chosen, signs = _choose(words, candidates, table, scores)
        return cls(features, learn_from(units >= 0), _fit_curve(signs, is_right[chosen]))

    def table(self, words: Words, candidates: Candidates) -> Table:
        return self.features.transform(pair_table(words, candidates))

    def choose(self, words: Words, candidates: Candidates) -> list[Attribution]:
        """Return the best candidates that do not overlap, each with its chance of being right."""
        table = self.table(words, candidates)
        chosen, signs = _choose(words, candidates, table, _scores(self.model, table))
        chances = expit((signs * self.calibration).sum(axis=1)).round(3).tolist()
        pairs = zip(candidates[chosen].attributions(), chances, strict=True)
        return [attribution._replace(confidence=chance) for attribution, chance in pairs]


def thorough(perceptron: StructuredPerceptron, margin: float) -> StructuredPerceptron:
    """Copy a perceptron with twice the passes, and with `margin` unless the user set one."""
    margin = margin if perceptron.margin == "auto" else float(perceptron.margin)
    return clone(perceptron).set_params(margin=margin, max_iter=2 * perceptron.max_iter)


def _scores(model: LinearModel, table: Table) -> Array:
    return model.scores(table)[:, 0] / len(table.templates)


def _choose(
    words: Words, candidates: Candidates, table: Table, scores: Array
) -> tuple[Array, Array]:
    """Return the rows chosen, and the signs by which to judge each of them."""
    layout = np.column_stack([table.layout["start"], table.layout["end"]])
    chosen = IntervalScheduling().argmax(scores + BONUS, layout)
    # A rival is another attribution from the same cue.
    best_rival, is_rival = np.full(len(words) + 1, -2.0), ~np.isin(np.arange(len(scores)), chosen)
    np.maximum.at(best_rival, candidates.anchor[is_rival], scores[is_rival])
    best_rival[-1] = -2.0
    picked, score = candidates[chosen], scores[chosen]
    signs = (
        np.ones(len(chosen)),
        score,
        np.tanh(score - best_rival[picked.anchor]),
        np.tanh(picked.cue_score),
        np.tanh(picked.content_lead),
        np.tanh(picked.source_lead),
        words.is_quoted[picked.start] & words.is_quoted[picked.end - 1],
        picked.anchor < 0,
    )
    return chosen, np.column_stack(signs)


def _fit_curve(signs: Array, is_right: Array) -> Array:
    from sklearn.linear_model import LogisticRegression  # slow to import, and only fit needs it

    # One blank case of each outcome keeps the fit defined when all are right, or all wrong.
    X, y = np.vstack([signs, np.zeros((2, signs.shape[1]))]), [*is_right, True, False]
    return LogisticRegression(fit_intercept=False).fit(X, y).coef_[0].round(6)
