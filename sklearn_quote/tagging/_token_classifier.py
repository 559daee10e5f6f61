"""Any scikit-learn classifier as a tagger."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn import get_config
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.samples import Array, owners, ragged, split
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.hashing import factorize
from sklearn_quote.linear._dense import dense_matrix
from sklearn_quote.linear._feature_index import FeatureIndex
from sklearn_quote.linear._learner import Examples
from sklearn_quote.linear._training_features import TrainingFeatures
from sklearn_quote.metrics import token_accuracy
from sklearn_quote.solvers import Viterbi
from sklearn_quote.solvers._problems import Problems
from sklearn_quote.solvers._solver import checked_scores
from sklearn_quote.solvers._transitions import first_forbidden


def _logistic_regression() -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression()


def _has_probabilities(tagger: "TokenClassifier") -> bool:
    is_fitted = hasattr(tagger, "estimator_")
    estimator = tagger.estimator_ if is_fitted else tagger._resolved("estimator")
    return hasattr(estimator, "predict_proba")


class TokenClassifier(RaggedEstimator):
    """Label each token with a scikit-learn classifier.

    A sample is a list of token dicts or a DataFrame, and y is a list of labels. The classifier
    gets a sparse matrix with a row a token, whose last columns are the standardized vectors, if
    any. Once fitted it pickles, but `save_model` refuses it.

    Parameters
    ----------
    estimator : classifier, default=None
        Any that takes a sparse matrix, or a Pipeline that ends in one, as for feature selection.
        None means ``LogisticRegression()``.
    solver : Viterbi, default=None
        Choose a sample's labels together: the path that the solver allows with the highest sum
        of log-probabilities, or else of decision scores. None labels each token on its own.
    min_count : int or "auto", default="auto"
        Ignore features that occur fewer times than this. "auto" is 1, and 1 more for every
        100,000 tokens, since a classifier's own weights are dense.

    Attributes
    ----------
    estimator_ : classifier
        The fitted clone of `estimator`. `get_feature_names_out` names its input columns.
    classes_ : ndarray

    Examples
    --------
    >>> from sklearn.naive_bayes import MultinomialNB
    >>> X = [[{"word": "Ana"}, {"word": "spoke"}], [{"word": "said"}, {"word": "Rui"}]]
    >>> tagger = TokenClassifier(MultinomialNB()).fit(X, [["NAME", "VERB"], ["VERB", "NAME"]])
    >>> tagger.predict(X)[0], tagger.predict_proba(X)[0].round(2).tolist()
    (['NAME', 'VERB'], [[0.67, 0.33], [0.33, 0.67]])
    """

    _defaults: ClassVar[dict[str, Callable[[], Any]]] = {"estimator": _logistic_regression}

    def __init__(
        self, estimator: Any = None, *, solver: Viterbi | None = None, min_count: int | str = "auto"
    ) -> None:
        self.estimator = estimator
        self.solver = solver
        self.min_count = min_count

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the classifier. A sample's weight goes to its tokens, in a Pipeline's last step."""
        if self.min_count != "auto":
            check_number(self, "min_count", 1, whole=True)
        estimator = self._new_estimator()
        examples = Examples.of(self._solver(), X, y, sample_weight)
        table, weights = examples.table, {}
        automatic = 1 + table.n_rows // 100_000
        features = _index_of(table, automatic if self.min_count == "auto" else int(self.min_count))
        if sample_weight is not None:
            weights[_weight_parameter(estimator)] = examples.weights[owners(table.offsets)]
        # The labels themselves, not their numbers, so that class_weight can name them.
        labels = np.array(examples.classes.tolist())[examples.gold]
        estimator.fit(_sparse_rows(features, table), labels, **weights)
        self.estimator_, self.features_, self.classes_ = estimator, features, examples.classes
        return self

    def predict(self, X: Any) -> Array:
        """Return a list of labels for each sample."""
        problems = self._problems(X)
        table = problems.table
        if not table.n_rows:
            return ragged([] for _ in range(len(table)))
        if self.solver is None:
            labels = np.asarray(self.estimator_.predict(self._matrix(table)))
            return ragged(split(labels.tolist(), table.offsets))
        transitions = self.solver._allowed(self.classes_)
        states = problems.best(self._scores(table), transitions)
        if (forbidden := first_forbidden(states, table.offsets, transitions)) is not None:
            raise ValueError(f"sample {forbidden}: no path takes only allowed transitions")
        return problems.outputs(states, self.classes_)

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> Array:
        """For each sample, return each token's probability of each of `classes_`, as an array.

        These are the classifier's own, whatever the solver.
        """
        table = self._problems(X).table
        return ragged(split(self._probabilities(table), table.offsets))

    @available_if(_has_probabilities)
    def predict_marginals(self, X: Any) -> Array:
        """Return `predict_proba` as sklearn-crfsuite does: a dict by label for each token."""
        samples = self.predict_proba(X)
        labels = self.classes_.tolist()
        return ragged([dict(zip(labels, row, strict=True)) for row in s.tolist()] for s in samples)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of tokens that get the right label."""
        return token_accuracy(y, self.predict(X), sample_weight)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name the columns that `estimator_` gets, before any selection that it makes."""
        check_is_fitted(self)
        return ragged(self.features_.names())

    def _new_estimator(self) -> Any:
        estimator = self._resolved("estimator")
        is_instance = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
        if not (is_instance and is_classifier(estimator)):
            raise ValueError(f"estimator must be a scikit-learn classifier, not {estimator!r}")
        has_scores = hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")
        if self.solver is not None and not has_scores:
            raise ValueError(f"a solver needs predict_proba or decision_function of {estimator!r}")
        return clone(estimator)

    def _solver(self) -> Viterbi:
        if not isinstance(self.solver, Viterbi | None):
            raise ValueError(f"solver must be a Viterbi or None, not {self.solver!r}")
        return Viterbi() if self.solver is None else self.solver

    def _problems(self, X: Any) -> Problems:
        check_is_fitted(self)
        problems = Problems.of(self._solver(), X)
        self.features_.warn_of_other_keys(problems.table)
        return problems

    def _matrix(self, table: Table) -> csr_array:
        """What `estimator_` takes: a row a token, and a column a feature."""
        return _sparse_rows(self.features_, table)

    def _probabilities(self, table: Table) -> Array:
        if not table.n_rows:
            return np.empty((0, len(self.classes_)))
        return self.estimator_.predict_proba(self._matrix(table))

    def _scores(self, table: Table) -> Array:
        if _has_probabilities(self):
            # A tree gives probabilities of 0, which must not rule out every allowed path.
            scores = np.log(np.maximum(self._probabilities(table), np.finfo(np.float64).tiny))
        else:
            scores = self.estimator_.decision_function(self._matrix(table))
        if scores.ndim == 1:  # of two classes, only the second is scored
            scores = np.column_stack([np.zeros_like(scores), scores])
        if scores.shape != (table.n_rows, len(self.classes_)):
            raise ValueError(f"a solver needs one score per class from {self.estimator_!r}")
        return checked_scores(scores, ndim=2)


def _index_of(table: Table, min_count: int) -> FeatureIndex:
    training = TrainingFeatures(table, min_count)
    _, distinct = factorize(training.keys)
    if not len(distinct):
        raise ValueError(f"there is nothing to learn from: no feature reaches {min_count=}")
    return training.index(distinct)


def _sparse_rows(features: FeatureIndex, table: Table) -> csr_array:
    offsets, columns, values = features.rows(table)
    if offsets[-1] <= np.iinfo(np.int32).max:  # trees and SVMs take 32-bit indices only
        offsets = offsets.astype(np.int32)
    values = values.astype(np.float64) if len(values) else np.ones(len(columns))
    matrix = csr_array((values, columns, offsets), shape=(table.n_rows, len(features)))
    matrix.sum_duplicates()
    if not features.scalers:
        return matrix
    # The vectors' dimensions are the last features.
    block = dense_matrix(features.dense_rows(table))
    return hstack([matrix[:, : -block.shape[1]], csr_array(block)], format="csr")


def _weight_parameter(estimator: Any) -> str:
    if isinstance(estimator, Pipeline) and not get_config()["enable_metadata_routing"]:
        name, last = estimator.steps[-1]
        return f"{name}__{_weight_parameter(last)}"
    return "sample_weight"
