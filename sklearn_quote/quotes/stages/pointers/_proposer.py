"""The default stage that proposes candidate quotations."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import logit

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.samples import Array
from sklearn_quote.linear._adaptation import AdaptationSettings, Task, adapt
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.linear._scale import median_lead
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._linear_proposer import Folds, LinearProposer, lowered_threshold
from sklearn_quote.quotes.stages._stage import with_wide_margin
from sklearn_quote.quotes.stages.pointers._models import PointerModels, possible_cues
from sklearn_quote.quotes.stages.pointers._questions import cue_questions
from sklearn_quote.quotes.stages.pointers._search import Search
from sklearn_quote.quotes.stages.pointers._training_set import AUXILIARY, PointerTrainingSet

MARGIN = 100
# The log odds that a lead of one margin stands for, as measured on held-out folds.
CUE_LOG_ODDS, POINTER_LOG_ODDS = 3.3, 2.1
ADAPTATION = AdaptationSettings(margin=4.0, step=2.0, known_share=0.4)
# Twenty articles of a model's own kind gain up to 7, and fifty of another kind 45 or more.
MIN_LOG_LIKELIHOOD_GAIN = 10.0
CUES_AT_ONCE = 5000
# A sentence gets this many cues, and one more for so many words. News stays well below that.
CUES_PER_SENTENCE, WORDS_PER_CUE = 8, 20


class CandidateProposer(LinearProposer):
    """Propose candidate quotations, several times more than are right, for a selector.

    One perceptron scores each verb, and each other word that has been a cue. For a likely cue,
    others point to the first and last word of the content before it, of each piece of content
    after it, and of the source. A beam search keeps every likely reading. Each passage in
    quotation marks, and each turn of a transcript, is also a candidate with no cue.

    A sample of X is an article, as a string, and a sample of y is a list of `Quotation`.

    Parameters
    ----------
    learner : StructuredPerceptron, default=None
        The settings of all the models. It makes twice its passes, and "auto" means a margin of 100.
    min_cue_probability : float, default=0.03
        Read only the cues that are at least this likely.
    min_probability : float, default=0.006
        Keep the readings of a cue that are at least this likely. An unlikely cue gets fewer.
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

    models_: PointerModels | None

    def __init__(
        self,
        learner: StructuredPerceptron | None = None,
        *,
        min_cue_probability: float = 0.03,
        min_probability: float = 0.006,
        cv: int = 4,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.learner = learner
        self.min_cue_probability = min_cue_probability
        self.min_probability = min_probability
        self.cv = cv
        self.random_state = random_state
        self.verbose = verbose

    def _check_parameters(self) -> None:
        check_number(self, "min_cue_probability", 1e-9, 1 - 1e-9)
        check_number(self, "min_probability", 1e-9, 0.2)

    def _training_set(self, corpus: Corpus, start: PointerModels | None) -> PointerTrainingSet:
        return PointerTrainingSet(corpus, start.cue_lemmas if start else ())

    def _train(self, data: PointerTrainingSet, is_used: Array, seed: int) -> PointerModels | None:
        if not is_used[data.anchors].any():
            return None
        tasks = data.tasks(is_used).items()
        models = {name: self._new_model(name, task, seed) for name, task in tasks}
        return PointerModels(models, data.cue_lemmas)

    def _new_model(self, name: str, task: Task, seed: int) -> LinearModel:
        perceptron = with_wide_margin(self._new_perceptron(task.solver, seed), MARGIN)
        if task.table.n_rows == 0:
            return LinearModel.blank()
        model = perceptron.fit(task.table, task.y, task.weights).model_
        # The score gap of a close decision is the margin, or one update if that is larger. It is
        # capped at the observed median, since training may not reach the margin.
        lead = max(float(perceptron.margin), len(task.table.templates) / 2)
        lead = min(lead, median_lead(model, task.table, task.solver))
        scale = lead / (CUE_LOG_ODDS if name == "cue" else POINTER_LOG_ODDS)
        return replace(model.without(f"{AUXILIARY}|"), scale=scale)

    def _adapt(
        self,
        start: PointerModels,
        data: PointerTrainingSet,
        is_used: Array,
        seed: int,
        settings: AdaptationSettings | None,
    ) -> PointerModels:
        models = {}
        for name, task in data.tasks(is_used).items():
            perceptron = self._new_perceptron(task.solver, seed)
            adapted = adapt(start.models[name], perceptron, task, settings or ADAPTATION)
            models[name] = adapted.without(f"{AUXILIARY}|")
        return PointerModels(models, data.cue_lemmas)

    def _has_gained(self, data: PointerTrainingSet, start: PointerModels, by_fold: Folds) -> bool:
        """Compare likelihoods, which on a few articles vary far less than counts of errors do."""
        gain = sum(
            adapted.log_likelihood(name, task) - start.log_likelihood(name, task)
            for is_held, adapted in by_fold
            for name, task in data.tasks(is_held).items()
        )
        return gain >= MIN_LOG_LIKELIHOOD_GAIN

    def _candidates(
        self, models: PointerModels, words: Words, is_read: Array, min_cues: int = 0
    ) -> Candidates:
        cues = possible_cues(words, models.cue_lemmas)
        cues = cues[is_read[cues]]
        log_odds = models.log_odds("cue", cue_questions(words, cues).table)
        threshold = lowered_threshold(log_odds, logit(self.min_cue_probability), min_cues)
        likely = np.flatnonzero(log_odds >= threshold)
        if not min_cues:  # which only training asks for
            likely = likely[_fit_in_sentences(words, cues[likely], log_odds[likely])]
        searches = (
            Search(models, words, cues[part], log_odds[part], self.min_probability)
            for part in np.array_split(likely, len(likely) // CUES_AT_ONCE + 1)
        )
        return Candidates.joined([search.candidates() for search in searches])


def _fit_in_sentences(words: Words, cues: Array, log_odds: Array) -> Array:
    """Flag the likeliest cues of each sentence, so that one made of speech verbs is not slow."""
    sentence = words.sentences.of[cues]
    order = np.lexsort((-log_odds, sentence))
    rank = order.argsort() - sentence.searchsorted(sentence)
    n_words = np.diff(words.sentences.offsets)[sentence]
    return rank < CUES_PER_SENTENCE + n_words // WORDS_PER_CUE
