"""Training a speaker model, or adapting one."""

from dataclasses import replace

import numpy as np
from sklearn.base import clone

from sklearn_quote._core.samples import Array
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
from sklearn_quote.metrics._matching import name_key
from sklearn_quote.quotes._calibration import fit_calibration, recalibrated
from sklearn_quote.quotes.speakers._boundaries import Boundaries
from sklearn_quote.quotes.speakers._context import NameModel, SpeakerContext
from sklearn_quote.quotes.speakers._examples import has_labelled_speakers, training_examples
from sklearn_quote.quotes.speakers._lexicon import Gazetteer, Lexicon
from sklearn_quote.quotes.speakers._model import SpeakerModel, confidence_features
from sklearn_quote.quotes.speakers._resolution import resolve_speakers
from sklearn_quote.quotes.speakers._sources import NOBODY
from sklearn_quote.quotes.stages._corpus import Corpus, folds
from sklearn_quote.solvers import Enumeration

# With fewer examples whose answer is a name, a new model does worse than the rules.
MIN_EXAMPLES = 20
# With fewer examples of names' bounds, the bundled model or the rules do better.
MIN_BOUNDARY_EXAMPLES = 2000
MARGIN, FOLDS = 400, 4
# How many units of the model's scale the typical gap between its scores counts for.
GAP = 6.0
ADAPTATION = AdaptationSettings(margin=3.0, step=3.0, known_share=0.25)


def learn_speakers(
    corpus: Corpus, perceptron: StructuredPerceptron, start: SpeakerModel, may_start_anew: bool
) -> SpeakerModel:
    """Train a new model if that is allowed and there are enough examples, or else adapt `start`."""
    if not any(attribution.speaker for attribution in corpus.gold):
        return start
    trainer = _Trainer(corpus, perceptron, start)
    return (trainer.new_model() if may_start_anew else None) or trainer.adapted_model()


class _Trainer:
    def __init__(
        self, corpus: Corpus, perceptron: StructuredPerceptron, start: SpeakerModel
    ) -> None:
        self._corpus, self._perceptron, self._start = corpus, perceptron, start
        first_words = [attribution.content[0][0] for attribution in corpus.gold]
        self._articles = corpus.words.articles.of[first_words]
        self._everything = np.ones(len(corpus.weights), dtype=bool)
        # Each fold is a flag for each article.
        distinct = np.unique(self._articles)
        self._folds = [
            np.isin(np.arange(len(corpus.weights)), distinct[is_held])
            for is_held in folds(distinct, distinct, FOLDS)
        ]

    def new_model(self) -> SpeakerModel | None:
        known = self._start.names or NameModel(Gazetteer(), None)
        words, gold, weights = self._corpus.words, self._corpus.gold, self._corpus.weights
        bounds, articles = Boundaries(words, Lexicon(words, known.gazetteer)).task(gold, weights)

        def trained(is_used: Array) -> tuple[SpeakerModel, SpeakerContext]:
            names = known
            if len(articles) >= MIN_BOUNDARY_EXAMPLES:
                task = bounds.take(np.flatnonzero(is_used[articles]))
                learner = clone(self._perceptron).fit(task.table, task.y, task.weights)
                names = replace(known, boundaries=learner.model_)
            context = SpeakerContext(words, gold, names)
            return SpeakerModel(self._new_chooser(context, is_used), names), context

        model, _ = trained(self._everything)
        if model.chooser is None:
            return None
        outcomes = []
        for is_held in self._folds:
            fold_model, context = trained(~is_held)
            if fold_model.chooser is not None:  # the rules' outcomes say nothing of a chooser's
                outcomes.append(self._outcomes(fold_model, context, is_held))
        if not outcomes:
            return model
        features, is_right, weights = map(np.concatenate, zip(*outcomes, strict=True))
        return replace(model, calibration=fit_calibration(features, is_right, weights, None))

    def adapted_model(self) -> SpeakerModel:
        model = self._start
        context = SpeakerContext(self._corpus.words, self._corpus.gold, model.names)
        if model.chooser is not None and (examples := self._examples(context)) is not None:
            model = replace(model, chooser=self._adapted_chooser(model.chooser, *examples))
        if model.calibration is not None and len(context.names):
            outcomes = self._outcomes(model, context, self._everything)
            model = replace(model, calibration=recalibrated(*outcomes, model.calibration))
        return model

    def _adapted_chooser(self, start: LinearModel, task: Task, articles: Array) -> LinearModel:
        """Move all the weights if that gains on held-out examples, and else only add features."""
        trials = []
        for is_held in folds(articles, np.arange(len(articles)), FOLDS):
            used, held = (task.take(np.flatnonzero(flags)) for flags in (~is_held, is_held))
            trials.append((held, start, adapt(start, self._perceptron, used, ADAPTATION)))
        settings = ADAPTATION if net_gain(trials) >= MIN_GAIN else RARE_FEATURES_ONLY
        return adapt(start, self._perceptron, task, settings)

    def _examples(self, context: SpeakerContext) -> tuple[Task, Array] | None:
        """Return the chooser's samples and each one's article, if there are any."""
        if (examples := training_examples(context, self._corpus.gold)) is None:
            return None
        table, weights = examples.table(context.words), self._corpus.weights[examples.articles]
        return Task(Enumeration(), table, examples.answers, weights), examples.articles

    def _new_chooser(self, context: SpeakerContext, is_used: Array) -> LinearModel | None:
        if (examples := self._examples(context)) is None:
            return None
        task = examples[0].take(np.flatnonzero(is_used[examples[1]]))
        if np.count_nonzero(task.y) < MIN_EXAMPLES:
            return None
        learner = clone(self._perceptron)
        if learner.margin == "auto":
            learner.set_params(margin=MARGIN)
        model = learner.fit(task.table, task.y, task.weights).model_
        return replace(model, scale=choice_gap(model, task.table, len(task.table)) / GAP)

    def _outcomes(
        self, model: SpeakerModel, context: SpeakerContext, is_held: Array
    ) -> tuple[Array, Array, Array]:
        """Describe the names given in the flagged articles, say which are right, and weigh them."""
        gold, resolution = self._corpus.gold, resolve_speakers(model.chooser, context)
        pairs = zip(resolution.names(context), gold, strict=True)
        is_right = np.array([name_key(name) == name_key(each.speaker) for name, each in pairs])
        rows = is_held[self._articles] & (resolution.entity != NOBODY)
        rows &= has_labelled_speakers(context, gold)
        weights = self._corpus.weights[self._articles[rows]]
        return confidence_features(context, resolution)[rows], is_right[rows], weights
