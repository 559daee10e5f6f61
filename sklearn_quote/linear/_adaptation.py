"""Adapting a fitted linear model to a few new samples.

Moving all the weights suits samples of a new kind, but on samples of the kind that the model knows
it only adds noise. Training only the features that the model lacks suits a new word. Callers try
these on held-out folds, and if none gains, they train only the rare ones among those features.
That mends some errors on the samples and changes little else.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from sklearn_quote._core.samples import Array, owners
from sklearn_quote._core.table import Table
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.linear._training_features import TrainingFeatures
from sklearn_quote.solvers import Solver
from sklearn_quote.solvers._problems import Problems

# A change must get this many more held-out samples right than it gets wrong.
MIN_GAIN = 5
# A feature is common if it is in this many samples.
COMMON_COUNT = 6


class AdaptationSettings(NamedTuple):
    """How to train on. The first two are in units of the model's scale.

    `margin` serves if the perceptron's is "auto". `step` is how far an update would move a part's
    score if all its features were new. The model's own weights move by `known_share` of that.
    With `rare_only`, a common feature that the model lacks counts as one of its own.
    Where parts are chosen or not, `miss_cost` is the share of the loss that falls on a missed one,
    and `bonus` is what prediction will add to each score, in units of the scale.
    """

    margin: float
    step: float
    known_share: float
    miss_cost: float = 0.5
    bonus: float = 0.0
    rare_only: bool = False


NEW_FEATURES_ONLY = AdaptationSettings(margin=0.2, step=0.8, known_share=0.0)
RARE_FEATURES_ONLY = NEW_FEATURES_ONLY._replace(rare_only=True)


class Task(NamedTuple):
    """The samples of one model."""

    solver: Solver
    table: Table
    y: Array
    weights: Array

    def take(self, samples: Array) -> "Task":
        return Task(self.solver, self.table.take(samples), self.y[samples], self.weights[samples])

    def are_right(self, model: LinearModel) -> Array:
        """Flag the samples whose whole output the model gets right."""
        problems = Problems.of(self.solver, self.table)
        is_wrong = problems.gold(self.y, model.classes) != model.states(problems)
        return np.bincount(owners(self.table.offsets), is_wrong, len(self.table)) == 0


def net_gain(trials: Iterable[tuple[Task, LinearModel, LinearModel]]) -> float:
    """Take tasks with two models each, and weigh how many more samples the second gets right."""
    return sum(
        float(task.weights @ (task.are_right(second).astype(int) - task.are_right(first)))
        for task, first, second in trials
    )


def adapt(
    model: LinearModel, perceptron: StructuredPerceptron, task: Task, settings: AdaptationSettings
) -> LinearModel:
    """Train on from the weights of a model, which any learner may have made."""
    table, weights = task.table, task.weights
    if table.n_rows == 0:
        return model
    features_per_row = len(table.templates) + len(table.items.codes) / table.n_rows
    step = settings.step * model.scale / features_per_row
    if settings.rare_only:
        model = _with_common_features(model, task)
    learner: Any = clone(perceptron)
    margin = settings.margin * model.scale if learner.margin == "auto" else learner.margin
    if learner.loss is None and margin and (settings.miss_cost != 0.5 or settings.bonus):
        # Training adds the loss, times the margin, to each score. So the loss can carry the bonus.
        offset = settings.bonus * model.scale / margin
        learner.set_params(loss=partial(_uneven_loss, miss_cost=settings.miss_cost, offset=offset))
    if learner.update == "mira":
        learner.set_params(C=learner.C * step)  # a weight would shorten even its short steps
    else:
        weights = step * weights
    learner._start_from(model, settings.margin * model.scale, settings.known_share)
    return replace(learner.fit(table, task.y, weights).model_, scale=model.scale)


def _with_common_features(model: LinearModel, task: Task) -> LinearModel:
    """Add the common features that a model lacks, with no weight, so that they count as known.

    Most were dropped from it as weak, and training them as new would shift most of its scores.
    """
    table = task.table
    found = TrainingFeatures(table, COMMON_COUNT, task.solver.layout_keys, model.features)
    samples = owners(table.offsets)[owners(found.rows.offsets)]
    uses = np.unique(samples.astype(np.int64) * len(found.keys) + found.rows.features)
    common = np.flatnonzero(np.bincount(uses % max(len(found.keys), 1)) >= COMMON_COUNT)
    index = found.index(common[model.features.find(found.keys[common]) < 0])
    weights = np.pad(model.weights, [(0, len(index) - len(model.features)), (0, 0)])
    return replace(model, features=index, weights=weights)


def _uneven_loss(gold: Array, classes: Array, miss_cost: float, offset: float) -> Array:
    """Charge `miss_cost` for a missed part and the rest of 1 for a wrong one, and add `offset`."""
    return np.where(gold, -miss_cost, 1 - miss_cost) + offset
