"""Learning from unlabelled samples, by trusting a tagger where it is sure."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import RaggedEstimator, check_predictor
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import (
    Array,
    as_samples,
    check_same_length,
    check_weights,
    is_missing,
    ragged,
)
from sklearn_quote._core.table import Table
from sklearn_quote.linear._chain_crf import ChainCRF
from sklearn_quote.metrics import token_accuracy


class SelfTrainingTagger(RaggedEstimator):
    """Add a tagger's confident predictions on unlabelled samples to its training set.

    An unlabelled sample has None as its y. Each round labels those that are left, adds the
    confident ones for good, and fits the tagger anew. A sample's confidence is the lowest
    probability among the labels predicted for its tokens.

    Parameters
    ----------
    estimator : tagger or Pipeline, default=None
        It needs `predict_proba` or `predict_marginals`. None means ``ChainCRF()``.
    threshold : float, default=0.8
        The confidence from which a sample is added.
    max_iter : int, default=3
        The most rounds. Training ends sooner if a round adds nothing.
    background : label, default=None
        Never add a sample that is predicted to hold only this label, such as ``"O"``. Where
        chunks are rare, such samples would crowd out the rest.
    verbose : bool, default=False
        Show a progress bar on standard error.

    Attributes
    ----------
    estimator_ : tagger
        The last fit.
    classes_ : ndarray
    added_ : list of ndarray
        For each round, the indices of the samples that it added.
    transduction_ : ndarray of lists
        Each sample's labels, given or added; None if it stayed unlabelled.
    n_iter_ : int
        The number of rounds that added samples.

    Examples
    --------
    >>> X = [[{"word": "Ana", "case": "X"}], [{"word": "spoke", "case": "x"}]]
    >>> X.append([{"word": "Rui", "case": "X"}])
    >>> tagger = SelfTrainingTagger(threshold=0.55).fit(X, [["NAME"], ["O"], None])
    >>> tagger.added_, tagger.transduction_[2]
    ([array([2])], ['NAME'])
    """

    _defaults: ClassVar = {"estimator": ChainCRF}
    estimator_: Any

    def __init__(
        self,
        estimator: Any = None,
        *,
        threshold: float = 0.8,
        max_iter: int = 3,
        background: Any = None,
        verbose: bool = False,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.max_iter = max_iter
        self.background = background
        self.verbose = verbose

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the labelled samples, and then from those whose y is None."""
        check_number(self, "threshold", 0, 1)
        check_number(self, "max_iter", 0, whole=True)
        estimator = self._resolved("estimator")
        _check_has_confidences(estimator)
        # Our own taggers take a Table, which is encoded once for all rounds.
        is_encoded = isinstance(X, Table) or isinstance(estimator, RaggedEstimator)
        samples = Table.of(X) if is_encoded else as_samples(X, "X")
        labels, added = _checked_labels(samples, y), []

        tagger = _fit_on_labelled(estimator, samples, labels)
        if self.background is not None and self.background not in list(tagger.classes_):
            raise ValueError(f"background is {self.background!r}, which no token has as its label")
        for _ in progress(range(self.max_iter), "Self-training", self.verbose, self.max_iter):
            found = self._confident_labels(tagger, samples, labels)
            if not found:
                break
            labels = [found.get(number, given) for number, given in enumerate(labels)]
            added.append(np.array(list(found)))
            tagger = _fit_on_labelled(estimator, samples, labels)
        self.estimator_, self.transduction_ = tagger, ragged(labels)
        self.added_, self.n_iter_ = added, len(added)
        return self

    def predict(self, X: Any) -> Array:
        """Return the list of labels of each sample."""
        check_is_fitted(self)
        return ragged(map(list, self.estimator_.predict(X)))

    @available_if(lambda self: hasattr(self._resolved("estimator"), "predict_proba"))
    def predict_proba(self, X: Any) -> Array:
        """For each sample, return each token's probability of each of `classes_`, as an array."""
        check_is_fitted(self)
        return self.estimator_.predict_proba(X)

    def predict_marginals(self, X: Any) -> Array:
        """For each sample and token, return a dict of probabilities by label."""
        check_is_fitted(self)
        return ragged(_marginals(self.estimator_, X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of tokens that get the right label, in the samples that have labels."""
        predicted = self.predict(X)
        labels = _checked_labels(predicted, y)
        weights = check_weights(sample_weight, len(labels)) * [y is not None for y in labels]
        gold = [
            predicted_labels if y is None else y
            for y, predicted_labels in zip(labels, predicted, strict=True)
        ]
        return token_accuracy(gold, predicted, weights)

    @property
    def classes_(self) -> Array:
        """The labels."""
        return np.asarray(self.estimator_.classes_)

    def _confident_labels(self, tagger: Any, samples: Any, labels: list[Any]) -> dict[int, Any]:
        """Label the unlabelled samples that are worth adding, by their index."""
        left = [number for number, given in enumerate(labels) if given is None]
        if not left:
            return {}
        pool = _take(samples, left)
        predictions = zip(left, tagger.predict(pool), _marginals(tagger, pool), strict=True)
        return {
            number: list(predicted_labels)
            for number, predicted_labels, marginals in predictions
            if any(label != self.background for label in predicted_labels)
            and min(p[label] for label, p in zip(predicted_labels, marginals, strict=True))
            >= self.threshold
        }

    def _check_loaded(self) -> None:
        check_predictor(self.estimator_, "estimator_")


def _check_has_confidences(tagger: Any) -> None:
    if isinstance(tagger, Pipeline):
        _check_has_confidences(tagger[-1])
    elif not (hasattr(tagger, "predict_proba") or hasattr(tagger, "predict_marginals")):
        raise ValueError(
            f"self-training needs confidences, and {type(tagger).__name__} has neither "
            "predict_proba nor predict_marginals: use a tagger such as ChainCRF"
        )


def _marginals(tagger: Any, X: Any) -> Any:
    if hasattr(tagger, "predict_marginals"):
        return tagger.predict_marginals(X)
    if hasattr(tagger, "predict_proba"):
        labels = np.asarray(tagger.classes_).tolist()
        samples = (np.asarray(sample).tolist() for sample in tagger.predict_proba(X))
        return ([dict(zip(labels, row, strict=True)) for row in sample] for sample in samples)
    # What is left is a Pipeline, which does not pass predict_marginals on.
    return _marginals(tagger[-1], tagger[:-1].transform(X) if len(tagger) > 1 else X)


def _checked_labels(samples: Any, y: Any) -> list[Any]:
    """Check y before any subset is taken, so that errors name samples as the caller does."""
    labels = as_samples(y, "y")
    check_same_length(samples, labels)
    sizes = np.diff(samples.offsets) if isinstance(samples, Table) else _sizes(samples)
    for number, size in enumerate(sizes):
        if labels[number] is not None:
            given = labels[number] = as_samples(labels[number], f"sample {number}: its y")
            if len(given) != size:
                raise ValueError(f"sample {number}: it has {size} tokens and {len(given)} labels")
            if any(map(is_missing, given)):
                raise ValueError(f"sample {number}: give None for its whole y, not for a token")
    if all(given is None for given in labels):
        raise ValueError("no sample has labels: at least one y must not be None")
    return labels


def _sizes(samples: Any) -> list[int]:
    return [
        len(sample if hasattr(sample, "shape") else as_samples(sample, f"sample {number}"))
        for number, sample in enumerate(samples)
    ]


def _fit_on_labelled(estimator: Any, samples: Any, labels: list[Any]) -> Any:
    known = [number for number, given in enumerate(labels) if given is not None]
    return clone(estimator).fit(_take(samples, known), [labels[number] for number in known])


def _take(samples: Any, numbers: list[int]) -> Any:
    return samples[numbers] if isinstance(samples, Table) else [samples[n] for n in numbers]
