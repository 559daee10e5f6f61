"""The stage that proposes candidate quotations."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np

from sklearn_quote._core.overrides import override
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.quotation import check_articles
from sklearn_quote._core.samples import Array, ragged
from sklearn_quote.linear._adaptation import (
    MIN_GAIN,
    NEW_FEATURES_ONLY,
    AdaptationSettings,
    Task,
    adapt,
    net_gain,
)
from sklearn_quote.linear._chain_crf import ChainCRF
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._scale import choice_gap, path_gap
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.metrics import quotation_recall
from sklearn_quote.quotes._cue_features import cue_table
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidate_quotations import to_candidate_quotations
from sklearn_quote.quotes.stages._candidates import Candidates, Proposals
from sklearn_quote.quotes.stages._corpus import Corpus, folds
from sklearn_quote.quotes.stages._proposer_models import Limits, ProposerModels, with_cue_features
from sklearn_quote.quotes.stages._proposer_training_set import ProposerTrainingSet
from sklearn_quote.quotes.stages._stage import Stage, with_wide_margin
from sklearn_quote.solvers import Viterbi

# With fewer cues than this, the models of a fold have too little to learn from.
MIN_CUES_FOR_FOLDS = 40
# The selector must see wrong cues to learn to refuse them, even if none passes the threshold.
CUES_PER_QUOTATION = 2
# A few quotations are soon learned by heart, unless the margin is wide.
SMALL_CORPUS, MARGIN_FOR_SMALL_CORPORA = 5000, 200
# How many units of its scale each model's typical gap between scores counts for.
GAPS = {"cues": 3.5, "contents": 9.0, "sources": 4.5}
ADAPTATION = {
    "cues": AdaptationSettings(margin=3.0, step=2.0, known_share=0.25),
    "contents": AdaptationSettings(margin=8.0, step=1.5, known_share=0.25),
    "sources": AdaptationSettings(margin=3.0, step=2.0, known_share=0.25),
}


class CandidateProposer(Stage):
    """Propose candidate quotations, far more than are right, for a selector to choose from.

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
    >>> from sklearn_quote import load_extractor
    >>> proposer = load_extractor("en").stages_["proposer"]
    >>> [candidates] = proposer.predict(["“It is close,” Lee said. “We will wait.”"])
    >>> sorted({candidate.content_text for candidate in candidates})
    ['“It is close,”', '“It is close,” “We will wait.”', '“We will wait.”']
    """

    models_: ProposerModels | None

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

    def predict(self, X: Any) -> Array:
        """Return each article's candidates, as a list of `Quotation` that may overlap."""
        found = []
        for words in self._batches(check_articles(X)):
            found += to_candidate_quotations(words, self._propose(words))
        return ragged(found)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of quotations whose content and source are among the candidates."""
        return quotation_recall(X, y, self.predict(X), sample_weight=sample_weight)

    def _fit(self, X: Any, y: Any, sample_weight: Any, earlier: Self | None) -> Self:
        corpus, _ = self._corpus(check_articles(X), y, sample_weight, earlier)
        self._learn(corpus, earlier, for_selector=False)
        return self

    def _learn(self, corpus: Corpus, earlier: Self | None, for_selector: bool = True) -> Proposals:
        """Fit, and return the candidates that a selector is to learn from."""
        limits, seed, words = self._limits(), self._seed(), corpus.words
        data, start = ProposerTrainingSet(corpus), earlier.models_ if earlier else None
        everything, moves_all_weights = np.ones(len(words), dtype=bool), None
        # For each fold, its words and the models that have not seen them.
        by_fold: list[tuple[Array, Any]] = []
        if start is None:
            has_folds = for_selector and len(data.anchors) >= MIN_CUES_FOR_FOLDS
            for is_held in self._folds(words) if has_folds else ():
                by_fold.append((is_held, self._train(data, ~is_held, seed)))
            models = self._train(data, everything, seed)
        else:
            for is_held in self._folds(words):
                by_fold.append(
                    (is_held, self._adapt(start, data.tasks(~is_held), seed, fully=True))
                )
            moves_all_weights = self._gains_by_moving_all_weights(data, start, by_fold, seed)
            models = self._adapt(start, data.tasks(everything), seed, fully=moves_all_weights)
        self.models_, self.preprocessor_ = models, corpus.preprocessor

        if not by_fold or moves_all_weights is False:
            by_fold = [(everything, models)]
        parts = [Candidates.from_marks(words)]
        for is_held, proposer in by_fold if for_selector else ():
            if proposer is not None:
                min_cues = CUES_PER_QUOTATION * len(data.anchors) * is_held.mean()
                wider = limits._replace(min_cues=int(min_cues))
                parts.append(proposer.propose(words, data.cues, np.flatnonzero(is_held), wider))
        return Proposals(Candidates.joined(parts), moves_all_weights)

    def _folds(self, words: Words) -> Iterable[Array]:
        held_out = folds(words.articles.of, words.paragraphs.of, self.cv)
        return progress(held_out, "Training", self.verbose)

    def _gains_by_moving_all_weights(
        self,
        data: ProposerTrainingSet,
        start: ProposerModels,
        by_fold: list[tuple[Array, ProposerModels]],
        seed: int,
    ) -> bool:
        """Tell whether moving all weights beats both doing nothing and only adding features."""

        def gain_over(rivals: Iterable[ProposerModels]) -> float:
            return net_gain(
                (task, getattr(rival, name), getattr(adapted, name))
                for (is_held, adapted), rival in zip(by_fold, rivals, strict=True)
                for name, task in data.tasks(is_held).items()
            )

        extended = (self._adapt(start, data.tasks(~held), seed, fully=False) for held, _ in by_fold)
        return gain_over([start] * len(by_fold)) >= MIN_GAIN and gain_over(extended) > 0

    def _train(self, data: ProposerTrainingSet, is_used: Array, seed: int) -> ProposerModels | None:
        """Learn from the words that `is_used` flags; None if they hold no cue."""
        tasks, models = data.tasks(is_used), {}
        if not tasks["contents"].table.n_rows:
            return None
        for name, task in tasks.items():
            learner = self._new_learner(task, seed, data.n_quotations)
            model = learner.fit(task.table, task.y, task.weights).model_
            models[name] = _with_scale(model, name, task)
        return ProposerModels(**models)

    def _adapt(
        self, start: ProposerModels, tasks: dict[str, Task], seed: int, fully: bool
    ) -> ProposerModels:
        models = {}
        for name, task in tasks.items():
            model, perceptron = getattr(start, name), self._new_perceptron(task.solver, seed)
            if fully:
                adapted = adapt(model, perceptron, task, ADAPTATION[name])
                models[name] = _with_scale(adapted, name, task)
            else:
                models[name] = adapt(model, perceptron, task, NEW_FEATURES_ONLY)
        return ProposerModels(**models)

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

    def _propose(self, words: Words) -> Candidates:
        limits, parts = self._limits(), [Candidates.from_marks(words)]
        if self.models_ is not None and len(words):
            cues = with_cue_features(cue_table(words), words)
            parts.append(self.models_.propose(words, cues, np.arange(len(words)), limits))
        return Candidates.joined(parts)

    def _limits(self) -> Limits:
        check_number(self, "cue_threshold", -100, 100)
        check_number(self, "n_contents", 1, 100, whole=True)
        check_number(self, "max_gap", 0.001, 100)
        check_number(self, "cv", 2, whole=True)
        return Limits(float(self.cue_threshold), int(self.n_contents), float(self.max_gap))


def _with_scale(model: LinearModel, name: str, task: Task) -> LinearModel:
    """Measure the scale of a model's scores on its samples, if they have a cue."""
    n_labels = sum(map(len, task.y))
    if n_labels == 0:
        return model
    if isinstance(task.solver, Viterbi):
        return replace(model, scale=path_gap(model, task.table, task.solver) / GAPS[name])
    return replace(model, scale=choice_gap(model, task.table, n_labels) / GAPS[name])
