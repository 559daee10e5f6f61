"""What the proposer, the selector and the speaker resolver share."""

from collections.abc import Iterator
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.overrides import override, seeded
from sklearn_quote._core.quotation import Quotation, check_articles, check_quotations
from sklearn_quote._core.samples import Array, as_samples, check_weights
from sklearn_quote.features._word_list_features import WordListFeatures
from sklearn_quote.linear._structured_perceptron import StructuredPerceptron
from sklearn_quote.quotes._extractor import batches
from sklearn_quote.quotes._preprocessor import Preprocessor
from sklearn_quote.quotes._pretrained import bundled_tagger
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.stages._corpus import Corpus, TokenizedArticle
from sklearn_quote.solvers import Solver
from sklearn_quote.text import Language, commonest_language, load_language


class Stage(RaggedEstimator):
    """A step of the perceptron extractor that is also an estimator of its own.

    The extractor calls `_learn` and the like on words that it has already analysed. The public
    methods take and give texts and quotations, and are thin wrappers around those.
    """

    _defaults: ClassVar = {"learner": StructuredPerceptron}
    learner: Any
    random_state: Any
    preprocessor_: Preprocessor

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from the samples. Outside an extractor, their language is recognised."""
        is_warm = self._is_warm() and hasattr(self, "preprocessor_")
        return self._fit(X, y, sample_weight, copy(self) if is_warm else None)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Adapt what was learned to more samples."""
        return self._fit(
            X, y, sample_weight, copy(self) if hasattr(self, "preprocessor_") else None
        )

    def _fit(self, X: Any, y: Any, sample_weight: Any, earlier: Self | None) -> Self:
        raise NotImplementedError

    def _own_settings(self) -> dict[str, Any]:
        """The parameters that an extractor does not hand down, such as thresholds."""
        shared = ("learner", "features", "random_state", "verbose", "checkpoint")
        return {
            key: value for key, value in self.get_params(deep=False).items() if key not in shared
        }

    def _is_warm(self) -> bool:
        return bool(getattr(getattr(self, "learner", None), "warm_start", False))

    def _corpus(
        self, articles: list[str], y: Any, sample_weight: Any, earlier: Self | None
    ) -> tuple[Corpus, Array]:
        """Analyse the articles that weigh more than 0, and return their numbers too."""
        if articles and isinstance(articles[0], TokenizedArticle):
            preprocessor = articles[0].preprocessor
        elif earlier is not None:
            preprocessor = earlier.preprocessor_
        else:
            language = self._language_of(articles)
            preprocessor = Preprocessor(language, bundled_tagger(language.code), WordListFeatures())
        corpus = Corpus.of(preprocessor, articles, y, sample_weight, fit_features=False)
        return corpus, np.flatnonzero(check_weights(sample_weight, len(articles)))

    def _language_of(self, articles: list[str]) -> Language:
        return load_language(commonest_language(articles))

    def _batches(self, articles: list[str]) -> Iterator[Words]:
        check_is_fitted(self)
        return map(self.preprocessor_.words, batches(articles))

    def _seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _perceptron(self) -> Any:
        return self._resolved("learner")

    def _new_perceptron(self, solver: Solver, seed: int) -> StructuredPerceptron:
        """Copy the learner's settings for one model. A stage does its own warm start."""
        learner = self._perceptron()
        if not isinstance(learner, StructuredPerceptron):
            raise ValueError(
                f"the learner of {type(self).__name__} must be a StructuredPerceptron, "
                f"not {learner!r:.60}; only a TaggingProposer takes a ChainCRF"
            )
        learner = override(learner, "learner", "each stage has its own solver", solver=solver)
        return seeded(learner, seed).set_params(warm_start=False)


def with_wide_margin(perceptron: StructuredPerceptron, margin: float) -> StructuredPerceptron:
    """Copy a perceptron with `margin`, unless the user set one, and with twice the passes."""
    chosen = margin if perceptron.margin == "auto" else perceptron.margin
    return clone(perceptron).set_params(margin=chosen, max_iter=2 * perceptron.max_iter)


def check_pairs(X: Any) -> tuple[list[str], list[list[Quotation]]]:
    """Split samples that are each an article and a list of its quotations."""
    pairs = as_samples(X, "X")
    for number, pair in enumerate(pairs):
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise ValueError(f"sample {number}: expected a pair of an article and its quotations")
    articles = check_articles([article for article, _ in pairs])
    return articles, check_quotations(articles, [quotations for _, quotations in pairs])
