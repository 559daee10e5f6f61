"""The quotation extractor that learns with the structured perceptron."""

import warnings
from dataclasses import replace
from typing import Any, ClassVar, Self

from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import check_predictor
from sklearn_quote._core.overrides import override, same_settings, seeded
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.quotation import check_articles
from sklearn_quote._core.samples import Array, ragged
from sklearn_quote.features._nested import check_transformer
from sklearn_quote.features._word_list_features import WordListFeatures
from sklearn_quote.linear._chain_crf import ChainCRF
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._extractor import QuoteExtractor, batches
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes._pretrained import bundled_tagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages import _calling
from sklearn_quote.quotes.stages._candidate_quotations import to_candidate_quotations
from sklearn_quote.quotes.stages._candidates import Candidates
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.quotes.stages._proposer import Proposer
from sklearn_quote.quotes.stages._selector import CandidateSelector, default_features
from sklearn_quote.quotes.stages._speaker_resolver import SpeakerResolver
from sklearn_quote.quotes.stages._stage import Stage
from sklearn_quote.quotes.stages.pointers._proposer import CandidateProposer
from sklearn_quote.quotes.stages.tagging._proposer import TaggingProposer

PREDICTING_STAGES = {
    "proposer": Proposer,
    "selector": CandidateSelector,
    "speaker_resolver": SpeakerResolver,
}


class PerceptronQuoteExtractor(QuoteExtractor):
    """Find quotations, their sources and their speakers with a large-margin structured perceptron.

    Four stages run in turn, and each is an estimator that can be tuned by nested names or be
    replaced. `word_features` describes the tokens. The `proposer` offers pairs of a content and a
    source. The `selector` scores them, and picks the best that do not overlap. The
    `speaker_resolver` names their speakers.

    A sample of X is an article, as a string, and a sample of y is a list of `Quotation`.

    Parameters
    ----------
    language : str, default="en"
        "en" and "pt" bring word lists and a part-of-speech tagger. Any other code learns from
        the corpus alone.
    speech_verbs : list of str, default=None
        Forms of speech verbs, beyond those that the language lists.
    word_features : transformer, default=None
        Its sample is an article's tokens, as dicts with ``word``, ``start``, ``end`` and ``tag``.
        The keys that it adds reach every stage. None means ``WordListFeatures()``, which adds none.
    proposer : estimator, default=None
        None means ``CandidateProposer()``.
    selector : estimator, default=None
        None means ``CandidateSelector()``.
    speaker_resolver : estimator, default=None
        None means ``SpeakerResolver()``.
    perceptron : StructuredPerceptron or ChainCRF, default=None
        The `learner` of each stage that has none of its own. A `ChainCRF` serves only a
        `TaggingProposer`, which is then the default. With ``warm_start=True``, a second `fit`
        adapts the stages that it serves.
    features : transformer or "passthrough", default=None
        The selector's `features`, unless it has its own, as in ``features__max_size``.
    min_confidence : float, default=0.0
        Leave out quotations whose `confidence` is lower. It can be changed after fitting.
    random_state : int, RandomState or None, default=0
        Seeds each stage, learner and tree whose own `random_state` is at its default.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    stages_ : dict
        The fitted "word_features", "proposer", "selector" and "speaker_resolver".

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
        "word_features": WordListFeatures,
        "proposer": CandidateProposer,
        "selector": CandidateSelector,
        "speaker_resolver": SpeakerResolver,
        "perceptron": StructuredPerceptron,
        "features": default_features,
    }
    preprocessor_: Preprocessor
    stages_: dict[str, Any]

    def __init__(
        self,
        language: str = "en",
        *,
        speech_verbs: list[str] | None = None,
        word_features: Any = None,
        proposer: Any = None,
        selector: Any = None,
        speaker_resolver: Any = None,
        perceptron: StructuredPerceptron | ChainCRF | None = None,
        features: Any = None,
        min_confidence: float = 0.0,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.language = language
        self.speech_verbs = speech_verbs
        self.word_features = word_features
        self.proposer = proposer
        self.selector = selector
        self.speaker_resolver = speaker_resolver
        self.perceptron = perceptron
        self.features = features
        self.min_confidence = min_confidence
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None, auxiliary: Any = None) -> Self:
        """Learn from articles and their quotations, of which only the outermost count.

        Only the ratios of the articles' weights matter, and 0 leaves an article out. `auxiliary`
        flags the articles that are labelled by other guidelines: the model learns from them what
        both agree on, and follows the guidelines of the rest.
        """
        if hasattr(self, "stages_"):
            stages = self._new_stages(self.stages_)
            if warm := self._warm_stages(stages):
                return self._adapt((X, y, sample_weight, auxiliary), stages, warm)
        stages, language = self._new_stages({}), self._load_language()
        preprocessor = Preprocessor(
            language, bundled_tagger(language.code), self._new_word_features()
        )
        corpus = Corpus.of(preprocessor, X, y, sample_weight, auxiliary, fit_features=True)
        return self._learn(corpus, stages, {})

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None, auxiliary: Any = None) -> Self:
        """Adapt a fitted or loaded model to more articles, confidences and speakers included.

        The model keeps its fitted `word_features`, unless that parameter has been changed.
        """
        if not hasattr(self, "stages_"):
            return self.fit(X, y, sample_weight, auxiliary)
        stages = self._new_stages(self.stages_)
        return self._adapt((X, y, sample_weight, auxiliary), stages, list(PREDICTING_STAGES))

    def candidates(self, X: Any) -> Array:
        """Return, for each article, every candidate `Quotation` that the selector chooses from."""
        check_is_fitted(self)
        found = []
        for words in map(self._words, batches(check_articles(X))):
            found += to_candidate_quotations(words, self._propose(words))
        return ragged(found)

    def _warm_stages(self, stages: dict[str, Any]) -> list[str]:
        return [
            name for name, each in stages.items() if isinstance(each, Stage) and each._is_warm()
        ]

    def _adapt(self, data: tuple[Any, ...], stages: dict[str, Any], names: list[str]) -> Self:
        """Go on from the fitted stages that `names` lists, and fit the others anew."""
        known, wanted = self.preprocessor_.language, self._load_language()
        if wanted.code != known.code:
            raise ValueError(f"a model for {known.code!r} cannot be adapted to {wanted.code!r}")
        language = replace(known, speech_verbs=wanted.speech_verbs | known.speech_verbs)
        preprocessor = replace(self.preprocessor_, language=language)
        word_features = self._new_word_features()
        is_changed = not same_settings(word_features, preprocessor.word_features)
        if is_changed:
            preprocessor = replace(preprocessor, word_features=word_features)
        corpus = Corpus.of(preprocessor, *data, fit_features=is_changed)
        # A stage that was replaced by one of another class starts from nothing.
        earlier = {n: self.stages_[n] for n in names if type(self.stages_[n]) is type(stages[n])}
        for name, stage in earlier.items():
            if getattr(self, name) is None:
                stages[name].set_params(**stage._own_settings())
        return self._learn(corpus, stages, earlier)

    def _learn(self, corpus: Corpus, stages: dict[str, Any], earlier: dict[str, Any]) -> Self:
        check_number(self, "min_confidence", 0, 1)
        if not corpus.gold and not {"proposer", "selector"} <= earlier.keys():
            raise ValueError("there is nothing to learn from: no article has a quotation")
        proposer, proposals = _calling.fit_proposer(
            stages["proposer"], earlier.get("proposer"), corpus
        )
        selector = _calling.fit_selector(
            stages["selector"], earlier.get("selector"), corpus, proposals
        )
        resolver = _calling.fit_speaker_resolver(
            stages["speaker_resolver"], earlier.get("speaker_resolver"), corpus
        )
        fitted = {
            "word_features": corpus.preprocessor.word_features,
            "proposer": proposer,
            "selector": selector,
            "speaker_resolver": resolver,
        }
        self.preprocessor_, self.stages_ = corpus.preprocessor, fitted
        return self

    def _new_word_features(self) -> Any:
        transformer = check_transformer(self._resolved("word_features"), "word_features")
        return WordListFeatures() if transformer is None else clone(transformer, safe=False)

    def _new_stages(self, fitted: dict[str, Any]) -> dict[str, Any]:
        """Copy the stages, and hand the shared settings to those that have none of their own."""
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        stages = {name: self._checked_stage(name) for name in PREDICTING_STAGES}
        was_tagging = isinstance(fitted.get("proposer"), TaggingProposer)
        if self.proposer is None and (was_tagging or isinstance(self.perceptron, ChainCRF)):
            stages["proposer"] = TaggingProposer()
        stages = {name: seeded(stage, seed) for name, stage in stages.items()}
        if self.verbose and "verbose" in stages["proposer"].get_params(deep=False):
            stages["proposer"].set_params(verbose=self.verbose)
        learner = self._shared_learner()
        served = TaggingProposer if isinstance(learner, ChainCRF) else Stage
        self._share("perceptron", learner, stages, served, "learner")
        self._share("features", self.features, stages, CandidateSelector, "features")
        return stages

    def _checked_stage(self, name: str) -> Any:
        stage = self._resolved(name)
        methods = ("fit", "predict", "get_params")
        if isinstance(stage, type) or not all(hasattr(stage, method) for method in methods):
            raise ValueError(f"{name} must be an estimator with fit and predict, not {stage!r:.60}")
        expected: Any = self._defaults[name]
        if isinstance(stage, Stage) and not isinstance(stage, PREDICTING_STAGES[name]):
            raise ValueError(
                f"{name} cannot be a {type(stage).__name__}; try a {expected.__name__}"
            )
        return clone(stage)

    def _shared_learner(self) -> Any:
        learner, reason = self.perceptron, "each stage has its own solver"
        if isinstance(learner, StructuredPerceptron):
            return override(learner, "perceptron", reason, solver=None)
        if isinstance(learner, ChainCRF):
            return override(learner, "perceptron", reason, allowed=None)
        if learner is not None:
            raise ValueError(
                f"perceptron must be a StructuredPerceptron or a ChainCRF, not {learner!r:.60}"
            )
        return None

    @staticmethod
    def _share(name: str, value: Any, stages: dict[str, Any], served: Any, parameter: str) -> None:
        if value is None:
            return
        takers = [
            stage
            for stage in stages.values()
            if isinstance(stage, served) and getattr(stage, parameter, False) is None
        ]
        for stage in takers:
            stage.set_params(**{parameter: clone(value, safe=False)})
        if not takers:
            message = f"{name} is ignored: each stage that it serves has its own {parameter}"
            warnings.warn(message, stacklevel=4)

    def _check_loaded(self) -> None:
        if self.stages_.keys() != {"word_features", *PREDICTING_STAGES}:
            raise ValueError("it lacks a stage")
        for name in PREDICTING_STAGES:
            check_predictor(self.stages_[name], name)

    def _words(self, texts: list[str]) -> Words:
        check_is_fitted(self)
        return self.preprocessor_.words(texts)

    def _stage(self, name: str) -> Any:
        """Return a fitted stage, to predict with."""
        return self.stages_[name]

    def _propose(self, words: Words) -> Candidates:
        return _calling.propose(self._stage("proposer"), self.preprocessor_, words)

    def _find_attributions(self, words: Words) -> list[Attribution]:
        preprocessor = self.preprocessor_
        chosen = _calling.select(self._stage("selector"), preprocessor, words, self._propose(words))
        return _calling.resolve(self._stage("speaker_resolver"), preprocessor, words, chosen)
