"""The stage that proposes candidate quotations by tagging the words around each cue."""

from dataclasses import replace
from typing import Any

import numpy as np

from sklearn_quote._core.overrides import override
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.samples import Array
from sklearn_quote.linear._adaptation import (
    AdaptationSettings,
    Task,
    adapt,
)
from sklearn_quote.linear._chain_crf import ChainCRF
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._scale import choice_gap, path_gap
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._cue_features import cue_table
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._linear_proposer import LinearProposer
from sklearn_quote.quotes.stages._stage import with_wide_margin
from sklearn_quote.quotes.stages.tagging._models import Limits, TaggingModels, with_cue_features
from sklearn_quote.quotes.stages.tagging._training_set import TaggingTrainingSet
from sklearn_quote.solvers import Viterbi

# A few quotations are soon learned by heart, unless the margin is wide.
SMALL_CORPUS, MARGIN_FOR_SMALL_CORPORA = 5000, 200
# How many units of its scale each model's typical gap between scores counts for.
GAPS = {"cues": 3.5, "contents": 9.0, "sources": 4.5}
ADAPTATION = {
    "cues": AdaptationSettings(margin=3.0, step=2.0, known_share=0.25),
    "contents": AdaptationSettings(margin=8.0, step=1.5, known_share=0.25),
    "sources": AdaptationSettings(margin=3.0, step=2.0, known_share=0.25),
}


class TaggingProposer(LinearProposer):
    """Propose candidate quotations by tagging. It finds fewer than `CandidateProposer`.

    Models from version 0.1 have this proposer, and so has an extractor whose `perceptron` is a
    `ChainCRF`.

    One model scores each word as a cue. Two taggers label the text around each likely cue: one
    its content, and one its source. Their best few paths are paired. Each passage in quotation
    marks, and each turn of a transcript, is also a candidate with no cue.

    A sample of X is an article, as a string, and a sample of y is a list of `Quotation`.
    Thresholds are in units of each model's score scale, which `fit` measures.

    Parameters
    ----------
    learner : StructuredPerceptron or ChainCRF, default=None
        The settings of the three models. With a `ChainCRF`, that makes the two taggers, and a
        default perceptron scores the cues and does the work of `partial_fit`. With fewer than
        5,000 quotations, a perceptron makes twice its passes and "auto" means a margin of 200.
    cue_threshold : float, default=-1.2
        A word with a higher score is a likely cue.
    n_contents : int, default=7
        How many of the content tagger's best paths to try for each cue.
    max_gap : float, default=3.5
        Leave out a pair that scores this far below the best pair of its cue.
    cv : int, default=4
        In an extractor, the selector learns from the candidates of this many held-out folds.
    random_state : int, RandomState or None, default=0
    verbose : bool, default=False
        Show a progress bar on standard error.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> y = [[Quotation(content=[(15, 33)], cue=[(10, 14)], source=[(0, 9)])]]
    >>> proposer = TaggingProposer().fit(["The mayor said the bridge is safe."], y)
    >>> proposer.predict(["The judge said the law is clear."])[0][0].content_text
    'the law is clear'
    """

    models_: TaggingModels | None

    def __init__(
        self,
        learner: StructuredPerceptron | ChainCRF | None = None,
        *,
        cue_threshold: float = -1.2,
        n_contents: int = 7,
        max_gap: float = 3.5,
        cv: int = 4,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.learner = learner
        self.cue_threshold = cue_threshold
        self.n_contents = n_contents
        self.max_gap = max_gap
        self.cv = cv
        self.random_state = random_state
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_number(self, "cue_threshold", -100, 100)
        check_number(self, "n_contents", 1, 100, whole=True)
        check_number(self, "max_gap", 0.001, 100)

    def _training_set(self, corpus: Corpus, start: TaggingModels | None) -> TaggingTrainingSet:
        return TaggingTrainingSet(corpus)

    def _train(self, data: TaggingTrainingSet, is_used: Array, seed: int) -> TaggingModels | None:
        tasks, models = data.tasks(is_used), {}
        if not tasks["contents"].table.n_rows:
            return None
        for name, task in tasks.items():
            learner = self._new_learner(task, seed, data.n_quotations)
            model = learner.fit(task.table, task.y, task.weights).model_
            models[name] = _with_scale(model, name, task)
        return TaggingModels(**models)

    def _adapt(
        self,
        start: TaggingModels,
        data: TaggingTrainingSet,
        is_used: Array,
        seed: int,
        settings: AdaptationSettings | None,
    ) -> TaggingModels:
        models = {}
        for name, task in data.tasks(is_used).items():
            model, perceptron = start.models[name], self._new_perceptron(task.solver, seed)
            if settings is None:
                adapted = adapt(model, perceptron, task, ADAPTATION[name])
                models[name] = _with_scale(adapted, name, task)
            else:
                models[name] = adapt(model, perceptron, task, settings)
        return TaggingModels(**models)

    def _new_learner(self, task: Task, seed: int, n_quotations: int) -> Any:
        if isinstance(self.learner, ChainCRF) and isinstance(task.solver, Viterbi):
            reason = "each tagger has its own transitions"
            return override(self.learner, "learner", reason, allowed=task.solver.allowed)
        perceptron = self._new_perceptron(task.solver, seed)
        if n_quotations < SMALL_CORPUS:
            return with_wide_margin(perceptron, MARGIN_FOR_SMALL_CORPORA)
        return perceptron

    def _perceptron(self) -> Any:
        return (
            StructuredPerceptron() if isinstance(self.learner, ChainCRF) else super()._perceptron()
        )

    def _candidates(
        self, models: TaggingModels, words: Words, is_read: Array, min_cues: int = 0
    ) -> Candidates:
        limits = Limits(self.cue_threshold, int(self.n_contents), self.max_gap, min_cues)
        cues = with_cue_features(cue_table(words), words)
        return models.propose(words, cues, np.flatnonzero(is_read), limits)


def _with_scale(model: LinearModel, name: str, task: Task) -> LinearModel:
    """Measure the scale of a model's scores on its samples, if they have a cue."""
    n_labels = sum(map(len, task.y))
    if n_labels == 0:
        return model
    if isinstance(task.solver, Viterbi):
        return replace(model, scale=path_gap(model, task.table, task.solver) / GAPS[name])
    return replace(model, scale=choice_gap(model, task.table, n_labels) / GAPS[name])
