"""The stage that chooses among the candidates: a structured perceptron with interval scheduling."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone

from sklearn_quote._core.overrides import same_settings
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.samples import Array, ragged
from sklearn_quote._core.table import Table
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.features._nested import apply_features, new_features
from sklearn_quote.linear._adaptation import (
    MIN_GAIN,
    RARE_FEATURES_ONLY,
    AdaptationSettings,
    Task,
    adapt,
    net_gain,
)
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._scale import choice_gap
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.metrics import quotation_f1
from sklearn_quote.quotes._attributions import Attribution, to_quotations
from sklearn_quote.quotes._calibration import (
    check_calibration,
    confidences,
    fit_calibration,
    recalibrated,
)
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidate_features import candidate_table
from sklearn_quote.quotes.stages._candidate_quotations import to_candidates
from sklearn_quote.quotes.stages._candidates import Candidates, Proposals
from sklearn_quote.quotes.stages._confidence_features import calibration_features
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._selector_training_set import SelectorTrainingSet
from sklearn_quote.quotes.stages._stage import Stage, check_pairs, with_wide_margin
from sklearn_quote.solvers import IntervalScheduling

# Few candidates are right, and the labels are noisy, so a wide margin and more passes pay.
MARGIN = 500
# A feature must occur once more for each such number of candidates, up to MAX_MIN_COUNT times.
CANDIDATES_PER_COUNT, MAX_MIN_COUNT = 60_000, 3
FOLDS = 3
# How many units of the model's scale the typical gap between its scores counts for.
GAP = 5.0
# Another bonus must gain this much F1 for each unit that it is from the usual one.
USUAL_BONUS, BONUSES, MIN_GAIN_BY_BONUS = 0.5, np.arange(-0.5, 2.6, 0.25), 0.002
ADAPTATION = AdaptationSettings(margin=6.0, step=2.0, known_share=1.0, miss_cost=0.7)
# Where held-out folds show that new features gain, they can take long steps.
LONG_STEPS_ON_NEW_FEATURES = AdaptationSettings(margin=1.0, step=3.0, known_share=0.0)

default_features = partial(EntropyGuidedFeatures, max_size=2, min_count=20, max_rows=200_000)


class CandidateSelector(Stage):
    """Choose the best candidates that do not overlap, and give each a confidence.

    A structured perceptron scores the candidates, and weighted interval scheduling chooses. A
    logistic regression, fitted on held-out folds, turns the scores into chances.

    A sample of X is a pair of an article and its list of candidates, and a sample of y is a list
    of `Quotation`. Candidates to learn from should come from a proposer that has not seen them.

    Parameters
    ----------
    learner : StructuredPerceptron, default=None
        It makes twice its passes, and "auto" means a margin of 500.
    features : transformer or "passthrough", default=None
        It gets lists of the candidates' feature dicts. None means
        ``EntropyGuidedFeatures(max_size=2, min_count=20, max_rows=200_000)``.
    bonus : float or "auto", default="auto"
        Added to each score, in units of the model's score scale. More finds more quotations, of
        which fewer are right. "auto" means `bonus_`.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    features_ : transformer or None
        The fitted `features`.
    bonus_ : float
        The bonus that gave the best F1 on held-out folds.

    Examples
    --------
    >>> from sklearn_quote import load_extractor
    >>> extractor, X = load_extractor("en"), ["The mayor said the bridge is safe."]
    >>> [chosen] = extractor.stages_["selector"].predict(zip(X, extractor.candidates(X)))
    >>> [quotation.content_text for quotation in chosen]
    ['the bridge is safe']
    """

    _defaults: ClassVar = {"learner": StructuredPerceptron, "features": default_features}
    features_: Any
    features_setting_: Any = None  # what `features` was when `features_` was fitted
    model_: LinearModel | None
    calibration_: Array | None
    bonus_: float = USUAL_BONUS

    def __init__(
        self,
        learner: StructuredPerceptron | None = None,
        *,
        features: Any = None,
        bonus: float | str = "auto",
        random_state: Any = 0,
    ) -> None:
        self.learner = learner
        self.features = features
        self.bonus = bonus
        self.random_state = random_state

    def predict(self, X: Any) -> Array:
        """Return the list of quotations chosen in each article. They have no speakers yet."""
        (articles, candidates), found = check_pairs(X), list[Any]()
        for words in self._batches(articles):
            own = candidates[len(found) : len(found) + len(words.texts)]
            found += to_quotations(words, self._select(words, to_candidates(words, own)))
        return ragged(found)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the F1 of quotations whose content and source are both right."""
        articles, candidates = check_pairs(X)
        predicted = self.predict(zip(articles, candidates, strict=True))
        return quotation_f1(articles, y, predicted, sample_weight=sample_weight)

    def _fit(self, X: Any, y: Any, sample_weight: Any, earlier: Self | None) -> Self:
        articles, candidates = check_pairs(X)
        corpus, kept = self._corpus(articles, y, sample_weight, earlier)
        proposals = Proposals(to_candidates(corpus.words, [candidates[number] for number in kept]))
        self._learn(corpus, proposals, earlier)
        return self

    def _learn(self, corpus: Corpus, proposals: Proposals, earlier: Self | None) -> None:
        self._bonus()
        seed, data = self._seed(), SelectorTrainingSet(corpus, proposals.candidates)
        perceptron = self._new_perceptron(IntervalScheduling(), seed)
        features = new_features(self._resolved("features"), IntervalScheduling(), seed)
        if earlier is not None and earlier.model_ is not None:
            self._take_over(earlier)
            if len(data.candidates):
                data.table = apply_features(self.features_, data.table)
                adapted = self._adapt(data, perceptron, earlier, proposals.moves_all_weights)
                self.model_, self.calibration_ = adapted
        elif data.is_target.any():
            if features is not None:
                features.fit(data.table, data.labels())
            data.table = apply_features(features, data.table)
            self.model_, self.calibration_ = self._train(data, perceptron)
            self.features_, self.features_setting_ = features, clone(self.features, safe=False)
        else:
            self.features_ = self.model_ = self.calibration_ = None
        self.preprocessor_ = corpus.preprocessor

    def _take_over(self, earlier: Self) -> None:
        """Start from a fitted selector. Its weights mean nothing without its own `features_`."""
        if self.features is not None and not same_settings(
            self.features, earlier.features_setting_
        ):
            message = "features is ignored: an adapted model keeps those that it was fitted with"
            warnings.warn(message, stacklevel=2)
        self.features_, self.features_setting_ = earlier.features_, earlier.features_setting_
        self.model_, self.calibration_ = earlier.model_, earlier.calibration_
        self.bonus_ = earlier.bonus_

    def _train(
        self, data: SelectorTrainingSet, perceptron: StructuredPerceptron
    ) -> tuple[LinearModel, Array]:
        everything, held_out = np.ones(len(data.candidates), dtype=bool), data.folds(FOLDS)
        by_fold = [_new_model(perceptron, data.task(~is_held)) for is_held in held_out]
        scores = _held_out_scores(data, held_out, by_fold)
        self.bonus_ = _best_bonus(data, scores)
        calibration = fit_calibration(*self._outcomes(data, scores), earlier=None)
        return _new_model(perceptron, data.task(everything)), calibration

    def _adapt(
        self,
        data: SelectorTrainingSet,
        perceptron: StructuredPerceptron,
        earlier: Self,
        moves_all_weights: bool | None,
    ) -> tuple[LinearModel, Array]:
        start, calibration = earlier.model_, earlier.calibration_
        assert start is not None
        assert calibration is not None
        everything, held_out = np.ones(len(data.candidates), dtype=bool), data.folds(FOLDS)

        def adapted(is_used: Array, settings: AdaptationSettings = ADAPTATION) -> LinearModel:
            return adapt(start, perceptron, data.task(is_used), settings)

        def has_gained(by_fold: list[LinearModel]) -> bool:
            trials = zip(map(data.task, held_out), [start] * len(by_fold), by_fold, strict=True)
            return net_gain(trials) >= MIN_GAIN

        by_fold = [] if moves_all_weights is False else [adapted(~is_held) for is_held in held_out]
        if moves_all_weights is None:
            moves_all_weights = has_gained(by_fold)
        if moves_all_weights:
            outcomes = self._outcomes(data, _held_out_scores(data, held_out, by_fold))
            return adapted(everything), fit_calibration(*outcomes, calibration)

        scores = _scores(start, data.table)
        calibration = recalibrated(*self._outcomes(data, scores), calibration)
        settings = LONG_STEPS_ON_NEW_FEATURES._replace(bonus=self._bonus())
        if not has_gained([adapted(~is_held, settings) for is_held in held_out]):
            settings = RARE_FEATURES_ONLY._replace(bonus=self._bonus())
        return adapted(everything, settings), calibration

    def _outcomes(self, data: SelectorTrainingSet, scores: Array) -> tuple[Array, Array, Array]:
        """Choose by some scores; describe the choices, say which are right, and weigh them."""
        corpus, candidates = data.corpus, data.candidates
        chosen = _choose(candidates, scores + self._bonus())
        features = calibration_features(corpus.words, candidates, scores, chosen)
        return features, data.is_right[chosen], corpus.weights_at(candidates.start[chosen])

    def _select(self, words: Words, candidates: Candidates) -> list[Attribution]:
        if self.model_ is None or self.calibration_ is None or len(candidates) == 0:
            return []
        scores = _scores(self.model_, self._table(words, candidates))
        chosen = _choose(candidates, scores + self._bonus())
        features = calibration_features(words, candidates, scores, chosen)
        chances = confidences(features, self.calibration_)
        pairs = zip(candidates[chosen].attributions(), chances, strict=True)
        return [attribution._replace(confidence=chance) for attribution, chance in pairs]

    def _table(self, words: Words, candidates: Candidates) -> Table:
        return apply_features(self.features_, candidate_table(words, candidates))

    def _bonus(self) -> float:
        if self.bonus == "auto":
            return self.bonus_
        check_number(self, "bonus", -100, 100)
        return float(self.bonus)

    def _check_loaded(self) -> None:
        check_calibration(self.calibration_)
        if not (self.features_ is None or hasattr(self.features_, "transform")):
            raise ValueError("its selector's features cannot transform")


def _new_model(perceptron: StructuredPerceptron, task: Task) -> LinearModel:
    min_count = min(task.table.n_rows // CANDIDATES_PER_COUNT + 1, MAX_MIN_COUNT)
    learner = with_wide_margin(perceptron, MARGIN)
    learner.set_params(min_count=max(perceptron.min_count, min_count))
    model = learner.fit(task.table, task.y, task.weights).model_
    return replace(model, scale=choice_gap(model, task.table, sum(map(len, task.y))) / GAP)


def _scores(model: LinearModel, table: Table) -> Array:
    return model.scores(table)[:, 0] / model.scale


def _choose(candidates: Candidates, scores: Array) -> Array:
    intervals = np.column_stack(list(candidates.intervals().values()))
    return IntervalScheduling().argmax(scores, intervals)


def _held_out_scores(
    data: SelectorTrainingSet, held_out: list[Array], models: list[LinearModel]
) -> Array:
    """Score the candidates of each fold by its model."""
    scores = np.full(len(data.candidates), -np.inf)
    for is_held, model in zip(held_out, models, strict=True):
        held = data.table.take_rows(np.flatnonzero(is_held), np.array([0, is_held.sum()]))
        scores[is_held] = _scores(model, held)
    return scores


def _f1(data: SelectorTrainingSet, scores: Array) -> float:
    """Compute the weighted F1 of the candidates that some scores choose."""
    corpus, chosen = data.corpus, _choose(data.candidates, scores)
    first_words = np.array([attribution.content[0][0] for attribution in corpus.gold], dtype=int)
    # An encoder proposes only in the articles that were held out from it.
    articles = corpus.words.articles.of
    first_words = first_words[np.isin(articles[first_words], articles[data.candidates.start])]
    n_gold = corpus.weights_at(first_words) @ ~corpus.are_auxiliary(first_words)
    weights = corpus.weights_at(data.candidates.start[chosen])
    total = n_gold + weights.sum()
    return 2 * weights @ data.is_right[chosen] / total if total else 0.0


def _best_bonus(data: SelectorTrainingSet, scores: Array) -> float:
    def merit(bonus: float) -> float:
        return _f1(data, scores + bonus) - MIN_GAIN_BY_BONUS * abs(bonus - USUAL_BONUS)

    return max(BONUSES.tolist(), key=merit)
