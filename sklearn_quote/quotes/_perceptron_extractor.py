"""The quotation extractor that learns with the structured perceptron."""

from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.progress import progress
from sklearn_quote._core.quotation import check_articles, check_quotations
from sklearn_quote.features._entropy_guided_features import EntropyGuidedFeatures
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._attributions import Attribution, gold_attributions
from sklearn_quote.quotes._cue_features import cue_table
from sklearn_quote.quotes._extractor import QuoteExtractor
from sklearn_quote.quotes._part_of_speech import PartOfSpeechTagger
from sklearn_quote.quotes._pretrained import bundled_resolver, bundled_tagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers import Resolver
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.quotes.stages._proposer import Proposer
from sklearn_quote.quotes.stages._proposer_training_set import ProposerLessons
from sklearn_quote.quotes.stages._selector import Chooser, thorough
from sklearn_quote.text import Language

FOLDS = 4
# With fewer cues than this, a proposer that lacks a fold of them has too little to learn from.
MIN_CUES_FOR_FOLDS = 40
MIN_SPEAKERS_TO_LEARN = 100
# Few quotations are learned by heart too soon, unless the margin is wide.
SMALL_CORPUS, MARGIN_FOR_SMALL_CORPORA = 5000, 200


class PerceptronQuoteExtractor(QuoteExtractor):
    """Find quotations and their authors with a large-margin structured perceptron.

    Quotation marks, and taggers that read the text around each likely cue, propose pairs of a
    content and an author. The perceptron scores the pairs, on features that a decision tree
    conjoins, and weighted interval scheduling picks the best ones that do not overlap.

    A sample of X is an article, as a string, and a sample of y is a list of `Quotation`.

    Parameters
    ----------
    language : str, default="en"
        "en" and "pt" bring word lists and a part-of-speech tagger. Any other code learns from
        the corpus alone.
    speech_verbs : list of str, default=None
        Forms of speech verbs, beyond those that the language lists.
    perceptron : StructuredPerceptron, default=None
        The settings of every perceptron inside, as in ``perceptron__max_iter``.
    features : EntropyGuidedFeatures, default=None
        The settings of the tree's features, as in ``features__max_size``. None means
        ``EntropyGuidedFeatures(max_templates=100, max_rows=200_000)``.
    min_confidence : float, default=0.0
        Leave out quotations whose `confidence` is lower. It can be changed after fitting.
    random_state : int, RandomState or None, default=0
        Seeds the perceptrons and the tree.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> X = ["The mayor said the bridge is safe."]
    >>> y = [[Quotation(content=[(15, 33)], cue=[(10, 14)], source=[(0, 9)])]]
    >>> extractor = PerceptronQuoteExtractor(language="en").fit(X, y)
    >>> extractor.predict(["The judge said the law is clear."])[0][0].content_text
    'the law is clear'
    """

    _defaults: ClassVar = {
        "perceptron": StructuredPerceptron,
        "features": partial(EntropyGuidedFeatures, max_templates=100, max_rows=200_000),
    }
    language_: Language
    grammar_: PartOfSpeechTagger | None
    proposer_: Proposer | None
    chooser_: Chooser | None
    resolver_: Resolver

    def __init__(
        self,
        language: str = "en",
        *,
        speech_verbs: list[str] | None = None,
        perceptron: StructuredPerceptron | None = None,
        features: EntropyGuidedFeatures | None = None,
        min_confidence: float = 0.0,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.language = language
        self.speech_verbs = speech_verbs
        self.perceptron = perceptron
        self.features = features
        self.min_confidence = min_confidence
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from articles and their quotations, of which only the outermost count."""
        code = self._load_language().code
        return self._fit(X, y, bundled_tagger(code), bundled_resolver(code))

    def _fit(self, X: Any, y: Any, tagger: PartOfSpeechTagger | None, resolver: Resolver) -> Self:
        texts, language = check_articles(X), self._load_language()
        y = check_quotations(texts, y)
        words = Words(texts, language, tagger)
        gold = gold_attributions(words, y)
        if not gold:
            raise ValueError("there is nothing to learn from: no article has a quotation")
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        perceptron, features = (
            clone(self._resolved(name)).set_params(random_state=seed) for name in self._defaults
        )
        proposer, candidates = self._learn_proposer(words, gold, perceptron)
        self.chooser_ = Chooser.learn(words, candidates, gold, features, perceptron)
        if sum(attribution.speaker is not None for attribution in gold) >= MIN_SPEAKERS_TO_LEARN:
            resolver = Resolver.learn(words, gold, perceptron)
        self.resolver_ = resolver
        self.language_, self.grammar_, self.proposer_ = language, tagger, proposer
        return self

    def _learn_proposer(
        self, words: Words, gold: list[Attribution], perceptron: StructuredPerceptron
    ) -> tuple[Proposer | None, Candidates]:
        """Also return candidates for each fold from a proposer that has not seen it."""
        lessons, everything = ProposerLessons(words, gold), np.ones(len(words), dtype=bool)
        runs = words.articles if len(words.texts) >= 2 * FOLDS else words.paragraphs
        folds = [runs.of % FOLDS == fold for fold in range(FOLDS)]
        rounds = [(~held, held) for held in folds] + [(everything, ~everything)]
        if len(lessons.anchors) < MIN_CUES_FOR_FOLDS or len(runs.offsets) <= FOLDS:
            rounds = [(everything, everything)]
        if len(gold) < SMALL_CORPUS:
            perceptron = thorough(perceptron, MARGIN_FOR_SMALL_CORPORA)
        parts = [Candidates.from_marks(words)]
        for is_used, is_held in progress(rounds, "Training", self.verbose):
            proposer = Proposer.learn(lessons, is_used, perceptron)
            if proposer is not None:
                parts.append(proposer.propose(words, lessons.cues, np.flatnonzero(is_held)))
        return proposer, Candidates.joined(parts)

    def _words(self, texts: list[str]) -> Words:
        check_is_fitted(self)
        return Words(texts, self.language_, self.grammar_)

    def _candidates(self, words: Words) -> Candidates:
        parts = [Candidates.from_marks(words)]
        if self.proposer_ is not None:
            parts.append(self.proposer_.propose(words, cue_table(words), np.arange(len(words))))
        return Candidates.joined(parts)

    def _find_attributions(self, words: Words) -> list[Attribution]:
        candidates = self._candidates(words)
        if self.chooser_ is None or len(candidates) == 0:
            return []
        attributions = sorted(self.chooser_.choose(words, candidates))
        speakers = zip(attributions, self.resolver_.resolve(words, attributions), strict=True)
        return [attribution._replace(speaker=speaker) for attribution, speaker in speakers]
