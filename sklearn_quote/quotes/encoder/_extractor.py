"""The quotation extractor whose candidates come from a pretrained encoder."""

import warnings
from copy import copy
from os import PathLike
from typing import Any, ClassVar, Self

from sklearn_quote.linear._chain_crf import ChainCRF
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._perceptron_extractor import PerceptronQuoteExtractor
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._files import Encoder
from sklearn_quote.quotes.encoder._languages import (
    UNSEEN_LANGUAGE_FACTOR,
    check_language,
    language_codes,
    seen_languages,
)
from sklearn_quote.quotes.encoder._proposer import EncoderProposer
from sklearn_quote.quotes.encoder._speakers import MultilingualSpeakerResolver
from sklearn_quote.quotes.stages._corpus import Corpus
from sklearn_quote.text import Language, any_language

# The extractor's parameters that a stage gets, also after fitting.
HANDED_DOWN = {
    "proposer": ("encoder", "device", "batch_size", "checkpoint"),
    "speaker_resolver": ("language",),
}


class EncoderQuoteExtractor(PerceptronQuoteExtractor):
    """Find quotations in any language, with a pretrained encoder as the proposer.

    It is a `PerceptronQuoteExtractor` whose candidates come from an `EncoderProposer`. That is more
    accurate, and much slower. It needs the extra ``encoder``. The articles may be in several
    languages at once.

    A sample of X is an article, as a string, and a sample of y is a list of `Quotation`.

    Parameters
    ----------
    language : str, default=None
        The articles' language, which matters to speakers' names and to confidences. None recognises
        each article's.
    encoder : str or path, default=None
        The proposer's `encoder`: a name on the Hugging Face hub, or a folder.
    device : str, default=None
        The proposer's `device`, such as "cuda".
    batch_size : int, default=None
        The proposer's `batch_size`.
    checkpoint : str or path, default=None
        The proposer's `checkpoint` folder. These first five can be changed after fitting, and None
        leaves a stage its own.
    speech_verbs : list of str, default=None
        Forms of speech verbs, for the selector and the speaker resolver.
    word_features : transformer, default=None
        The keys that it adds to the tokens reach the selector and the speaker resolver.
    proposer : estimator, default=None
        None means ``EncoderProposer()``, as in ``proposer__max_iter``.
    selector : estimator, default=None
        None means ``CandidateSelector()``.
    speaker_resolver : estimator, default=None
        None means a `SpeakerResolver` for English, one for Portuguese, and one for all the others.
    perceptron : StructuredPerceptron, default=None
        The `learner` of each stage that has none of its own.
    features : transformer or "passthrough", default=None
        The selector's `features`, unless it has its own.
    min_confidence : float, default=0.0
        Leave out quotations whose `confidence` is lower. It can be changed after fitting.
    random_state : int, RandomState or None, default=0
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    stages_ : dict
        The fitted "word_features", "proposer", "selector" and "speaker_resolver".
    languages_ : list of str
        The languages with 20 articles or more in one `fit` or `partial_fit`, or else the commonest.
        In any other, each `confidence` is lowered by 8%.
    """

    _defaults: ClassVar = PerceptronQuoteExtractor._defaults | {
        "proposer": EncoderProposer,
        "speaker_resolver": MultilingualSpeakerResolver,
    }
    languages_: list[str]

    def __init__(
        self,
        language: str | None = None,
        *,
        encoder: Encoder | None = None,
        device: str | None = None,
        batch_size: int | None = None,
        checkpoint: str | PathLike[str] | None = None,
        speech_verbs: list[str] | None = None,
        word_features: Any = None,
        proposer: Any = None,
        selector: Any = None,
        speaker_resolver: Any = None,
        perceptron: StructuredPerceptron | None = None,
        features: Any = None,
        min_confidence: float = 0.0,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        super().__init__(
            speech_verbs=speech_verbs,
            word_features=word_features,
            proposer=proposer,
            selector=selector,
            speaker_resolver=speaker_resolver,
            perceptron=perceptron,
            features=features,
            min_confidence=min_confidence,
            random_state=random_state,
            verbose=verbose,
        )
        self.language: Any = language
        self.encoder = encoder
        self.device = device
        self.batch_size = batch_size
        self.checkpoint = checkpoint

    def _base_language(self) -> Language:
        check_language(self.language)  # now, and not after hours of training
        return any_language()

    def _new_stages(self, fitted: dict[str, Any]) -> dict[str, Any]:
        if isinstance(self.perceptron, ChainCRF):
            raise ValueError("perceptron must be a StructuredPerceptron: no stage takes a ChainCRF")
        return super()._new_stages(fitted)

    def _warm_stages(self, stages: dict[str, Any]) -> list[str]:
        """The proposer has no `warm_start`, so it goes on whenever the selector does."""
        warm = super()._warm_stages(stages)
        return ["proposer", *warm] if "selector" in warm else warm

    def _learn(self, corpus: Corpus, stages: dict[str, Any], earlier: dict[str, Any]) -> Self:
        configured = {name: self._configured(name, stage) for name, stage in stages.items()}
        super()._learn(corpus, configured, earlier)
        # A fitted stage keeps its own settings, so that None can bring them back.
        for name, keys in HANDED_DOWN.items():
            own = stages[name].get_params(deep=False)
            self.stages_[name].set_params(**{key: own[key] for key in keys if key in own})
        codes = language_codes(corpus.words.texts, self.language)
        self.languages_ = seen_languages(codes, self.languages_ if earlier else [])
        return self

    def _find_attributions(self, words: Words) -> list[Attribution]:
        is_seen = [code in self.languages_ for code in language_codes(words.texts, self.language)]
        found = []
        for each in super()._find_attributions(words):
            article = words.articles.of[each.content[0][0]]
            if not is_seen[article] and each.confidence is not None:
                each = each._replace(confidence=round(UNSEEN_LANGUAGE_FACTOR * each.confidence, 3))
            found.append(each)
        return found

    def _stage(self, name: str) -> Any:
        return self._configured(name, self.stages_[name])

    def _configured(self, name: str, stage: Any) -> Any:
        """Copy a stage, and hand it the extractor's settings that are not None."""
        keys = [key for key in HANDED_DOWN.get(name, ()) if getattr(self, key) is not None]
        stage, accepted = copy(stage), stage.get_params(deep=False)
        for key in keys:
            if key in accepted:
                stage.set_params(**{key: getattr(self, key)})
            else:
                warnings.warn(f"{key} is ignored: the {name} does not take it", stacklevel=2)
        return stage

    def _fetch_encoder(self) -> None:
        """Download and check the encoder now, before processes that would each do so start."""
        if isinstance(proposer := self._stage("proposer"), EncoderProposer):
            proposer._folder(proposer.weights_)
