"""The stage that names each quotation's speaker."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.quotation import Quotation
from sklearn_quote._core.samples import Array, as_samples, check_same_length, ragged
from sklearn_quote._core.table import Table
from sklearn_quote.linear._adaptation import (
    MIN_GAIN,
    NEW_FEATURES_ONLY,
    AdaptationSettings,
    Task,
    adapt,
    net_gain,
)
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._scale import choice_gap
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.metrics import token_accuracy
from sklearn_quote.quotes._attributions import Attribution, word_attributions
from sklearn_quote.quotes._pretrained import bundled_speaker_model
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._examples import training_examples
from sklearn_quote.quotes.speakers._resolution import resolve_speakers
from sklearn_quote.quotes.stages._corpus import Corpus, folds
from sklearn_quote.quotes.stages._stage import Stage, check_pairs
from sklearn_quote.solvers import Enumeration

# With fewer examples whose answer is a name, a new model does worse than the rules.
MIN_EXAMPLES = 20
# How many units of the model's scale the typical gap between its scores counts for.
GAP = 4.0
ADAPTATION = AdaptationSettings(margin=2.0, step=2.0, known_share=0.25)
FOLDS = 4


class SpeakerResolver(Stage):
    """Give each quotation the fullest name that its article has for its source, or None.

    Rules read a name that stands in the source. For a pronoun, a description or a missing source,
    a perceptron chooses among the names nearby.

    A sample of X is a pair of an article and its list of `Quotation`, and a sample of y lists
    their speakers.

    Parameters
    ----------
    learner : StructuredPerceptron, default=None
    min_speakers : int, default=100
        With fewer labelled speakers than this, `fit` adapts the language's bundled model. A
        language that has none is left to rules.
    random_state : int, RandomState or None, default=0

    Examples
    --------
    >>> from sklearn_quote import Quotation, load_extractor
    >>> article = "Mayor Ann Lee left early. She said it was late."
    >>> quotation = Quotation(content=[(35, 46)], cue=[(30, 34)], source=[(26, 29)])
    >>> load_extractor("en").stages_["speaker_resolver"].predict([(article, [quotation])])[0]
    ['Ann Lee']
    """

    model_: LinearModel | None

    def __init__(
        self,
        learner: StructuredPerceptron | None = None,
        *,
        min_speakers: int = 100,
        random_state: Any = 0,
    ) -> None:
        self.learner = learner
        self.min_speakers = min_speakers
        self.random_state = random_state

    def predict(self, X: Any) -> Array:
        """Return, for each article, the list of its quotations' speakers."""
        (articles, quotations), found = check_pairs(X), list[list[str | None]]()
        for words in self._batches(articles):
            own = quotations[len(found) : len(found) + len(words.texts)]
            found += self._speakers_of(words, own)
        return ragged(found)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of quotations whose speaker is exactly right, or is rightly None."""
        gold, predicted = (
            [[name or "" for name in as_samples(each, "an article's y")] for each in names]
            for names in (as_samples(y, "y"), self.predict(X))
        )
        return token_accuracy(gold, predicted, sample_weight)

    def _fit(self, X: Any, y: Any, sample_weight: Any, earlier: Self | None) -> Self:
        articles, quotations = check_pairs(X)
        corpus, _ = self._corpus(articles, _with_speakers(quotations, y), sample_weight, earlier)
        self._learn(corpus, earlier)
        return self

    def _learn(self, corpus: Corpus, earlier: Self | None) -> None:
        check_number(self, "min_speakers", 0, whole=True)
        perceptron = self._new_perceptron(Enumeration(), self._seed())
        has_enough = sum(bool(each.speaker) for each in corpus.gold) >= self.min_speakers
        model = earlier.model_ if earlier else bundled_speaker_model(corpus.words.language.code)
        if (examples := training_examples(corpus.words, corpus.gold)) is not None:
            table, weights = examples.table(corpus.words), corpus.weights[examples.articles]
            task = Task(Enumeration(), table, examples.answers, weights)
            may_start_anew = has_enough and (model is None or earlier is None)
            if may_start_anew and np.count_nonzero(task.y) >= MIN_EXAMPLES:
                model = learn_speaker_model(perceptron, table, task.y, weights)
            elif model is not None:
                model = _adapt(model, perceptron, task, examples.articles)
        self.model_, self.preprocessor_ = model, corpus.preprocessor

    def _resolve(self, words: Words, attributions: list[Attribution]) -> list[str | None]:
        return resolve_speakers(self.model_, words, attributions)

    def _speakers_of(self, words: Words, quotations: list[list[Quotation]]) -> list[list[Any]]:
        """Resolve quotations that may be in any order, or have no words."""
        pairs = sorted(word_attributions(words, quotations), key=lambda pair: pair[1].content)
        names = self._resolve(words, [attribution for _, attribution in pairs])
        keys = ((words.articles.of[a.content[0][0]], id(quotation)) for quotation, a in pairs)
        found = dict(zip(keys, names, strict=True))
        return [[found.get((n, id(q))) for q in own] for n, own in enumerate(quotations)]


def learn_speaker_model(
    perceptron: StructuredPerceptron, table: Table, y: Array, weights: Array | None = None
) -> LinearModel:
    """Train a new model. The perceptron's solver must be `Enumeration`."""
    model = perceptron.fit(table, y, weights).model_
    return replace(model, scale=choice_gap(model, table, len(table)) / GAP)


def _adapt(
    model: LinearModel, perceptron: StructuredPerceptron, task: Task, articles: Array
) -> LinearModel:
    """Move all the weights if that gains on held-out examples, and else only add features."""
    trials = []
    for is_held in folds(articles, np.arange(len(articles)), FOLDS):
        used, held = (task.take(np.flatnonzero(flags)) for flags in (~is_held, is_held))
        trials.append((held, model, adapt(model, perceptron, used, ADAPTATION)))
    moves_all_weights = net_gain(trials) >= MIN_GAIN
    return adapt(model, perceptron, task, ADAPTATION if moves_all_weights else NEW_FEATURES_ONLY)


def _with_speakers(quotations: list[list[Quotation]], y: Any) -> list[list[Quotation]]:
    y, labelled = as_samples(y, "y"), []
    check_same_length(quotations, y)
    for number, (own, given) in enumerate(zip(quotations, y, strict=True)):
        names = as_samples(given, f"sample {number}: its y")
        if len(names) != len(own) or not all(isinstance(name, str | None) for name in names):
            raise ValueError(
                f"sample {number}: its y must have a name or None for each of {len(own)} quotations"
            )
        labelled.append([replace(q, speaker=name) for q, name in zip(own, names, strict=True)])
    return labelled
