"""How the extractor fits and runs each stage.

The package's own classes get the words as arrays. Any other estimator, a subclass included, is
called through `fit` and `predict`, with texts and quotations.
"""

import warnings
from copy import deepcopy
from itertools import compress
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from sklearn_quote._core.quotation import Quotation, check_quotations
from sklearn_quote._core.samples import Array, as_samples
from sklearn_quote.quotes._attributions import Attribution, to_quotations, word_attributions
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.encoder._proposer import EncoderProposer
from sklearn_quote.quotes.encoder._speakers import MultilingualSpeakerResolver
from sklearn_quote.quotes.stages._candidate_quotations import to_candidate_quotations, to_candidates
from sklearn_quote.quotes.stages._candidates import Candidates, Proposals
from sklearn_quote.quotes.stages._corpus import Corpus, TokenizedArticle, folds
from sklearn_quote.quotes.stages._linear_proposer import LinearProposer
from sklearn_quote.quotes.stages._selector import CandidateSelector
from sklearn_quote.quotes.stages._speaker_resolver import SpeakerResolver
from sklearn_quote.quotes.stages.pointers._proposer import CandidateProposer
from sklearn_quote.quotes.stages.tagging._proposer import TaggingProposer

FOLDS = 4
OWN_PROPOSERS = CandidateProposer, TaggingProposer, EncoderProposer
OWN_RESOLVERS = SpeakerResolver, MultilingualSpeakerResolver


def fit_proposer(new: Any, earlier: Any, corpus: Corpus) -> tuple[Any, Proposals]:
    """Fit `new`, or adapt `earlier`. Also return candidates from folds that it had not seen."""
    if corpus.is_auxiliary.any() and type(new) is not CandidateProposer:
        raise ValueError(f"auxiliary articles need a CandidateProposer, not a {type(new).__name__}")
    if type(new) in OWN_PROPOSERS:
        return new, new._learn(corpus, earlier)
    words, X, y = corpus.words, _articles(corpus), to_quotations(corpus.words, corpus.gold)

    def fit_on(numbers: Array) -> Any:
        samples = [X[number] for number in numbers], [y[number] for number in numbers]
        return _fit("proposer", new, earlier, *samples, corpus.weights[numbers])

    # Articles with no quotations are never held out, so that every fold has some to learn from.
    numbers, labelled = np.arange(len(X)), np.flatnonzero(list(map(len, y)))
    fitted = fit_on(numbers)
    found = _quotations("proposer", fitted, X)
    n_folds = new.cv if isinstance(new, LinearProposer) else FOLDS
    for is_held in folds(labelled, labelled, n_folds):
        held = labelled[is_held]
        proposer = fit_on(np.setdiff1d(numbers, held))
        for number, own in zip(
            held, _quotations("proposer", proposer, [X[n] for n in held]), strict=True
        ):
            found[number] = own
    return fitted, Proposals(to_candidates(words, found))


def fit_selector(new: Any, earlier: Any, corpus: Corpus, proposals: Proposals) -> Any:
    if type(new) is CandidateSelector:
        new._learn(corpus, proposals, earlier)
        return new
    candidates = to_candidate_quotations(corpus.words, proposals.candidates)
    is_own, y = ~corpus.is_auxiliary, to_quotations(corpus.words, corpus.gold)
    X = list(compress(zip(_articles(corpus), candidates, strict=True), is_own))
    return _fit("selector", new, earlier, X, list(compress(y, is_own)), corpus.weights[is_own])


def fit_speaker_resolver(new: Any, earlier: Any, corpus: Corpus) -> Any:
    if type(new) in OWN_RESOLVERS:
        new._learn(corpus, earlier)
        return new
    unnamed = to_quotations(corpus.words, [each._replace(speaker=None) for each in corpus.gold])
    y = [[each.speaker for each in own] for own in to_quotations(corpus.words, corpus.gold)]
    X = list(zip(_articles(corpus), unnamed, strict=True))
    return _fit("speaker_resolver", new, earlier, X, y, corpus.weights)


def propose(proposer: Any, preprocessor: Preprocessor, words: Words) -> Candidates:
    if type(proposer) in OWN_PROPOSERS:
        return proposer._propose(words)
    articles = TokenizedArticle.all_of(preprocessor, words)
    return to_candidates(words, _quotations("proposer", proposer, articles))


def select(
    selector: Any, preprocessor: Preprocessor, words: Words, candidates: Candidates
) -> list[Attribution]:
    """Return the attributions chosen, in the order of the text."""
    if type(selector) is CandidateSelector:
        return sorted(selector._select(words, candidates))
    articles = TokenizedArticle.all_of(preprocessor, words)
    X = list(zip(articles, to_candidate_quotations(words, candidates), strict=True))
    pairs = word_attributions(words, _quotations("selector", selector, articles, X))
    chosen = [each._replace(confidence=quotation.confidence) for quotation, each in pairs]
    return sorted(chosen, key=lambda each: each.content)


def resolve(
    resolver: Any, preprocessor: Preprocessor, words: Words, attributions: list[Attribution]
) -> list[Attribution]:
    """Fill in the speaker of each attribution."""
    if type(resolver) in OWN_RESOLVERS:
        return resolver._resolve(words, attributions)
    quotations = to_quotations(words, attributions)
    X = list(zip(TokenizedArticle.all_of(preprocessor, words), quotations, strict=True))
    names = [as_samples(own, "an article's speakers") for own in resolver.predict(X)]
    speakers = [name for own in names for name in own]
    are_names = all(isinstance(name, str | None) for name in speakers)
    if list(map(len, names)) != list(map(len, quotations)) or not are_names:
        raise ValueError("speaker_resolver must predict a name or None for each quotation")
    return [each._replace(speaker=name) for each, name in zip(attributions, speakers, strict=True)]


def _articles(corpus: Corpus) -> list[TokenizedArticle]:
    return TokenizedArticle.all_of(corpus.preprocessor, corpus.words)


def _quotations(name: str, stage: Any, articles: list[Any], X: Any = None) -> list[list[Quotation]]:
    predicted = stage.predict(articles if X is None else X)
    try:
        return check_quotations(articles, predicted)
    except ValueError as error:
        raise ValueError(f"{name} must predict a list of Quotation an article: {error}") from None


def _fit(name: str, new: Any, earlier: Any, X: list[Any], y: list[Any], weights: Array) -> Any:
    """Fit a copy of an estimator of the user's, or adapt a copy of the one fitted before."""
    options = {} if (weights == 1).all() else {"sample_weight": weights}
    if options and not has_fit_parameter(new, "sample_weight"):
        raise ValueError(f"sample_weight was given, but the {name}'s fit does not take it")
    if earlier is None:
        stage = clone(new)
        stage.fit(X, y, **options)
        return stage
    if not hasattr(earlier, "partial_fit"):
        warnings.warn(f"the {name} has no partial_fit, so it stays as it was", stacklevel=2)
        return earlier
    stage = deepcopy(earlier).set_params(**new.get_params(deep=False))
    stage.partial_fit(X, y, **options)
    return stage
