"""Held-out probabilities for ragged samples, which scikit-learn's own function does not take."""

from typing import Any

import numpy as np
from sklearn.model_selection import check_cv, cross_validate

from sklearn_quote._core.samples import Array, as_samples, check_same_length, ragged
from sklearn_quote.solvers._viterbi import classes_of


def cross_val_predict_proba(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    groups: Any = None,
    cv: Any = None,
    n_jobs: int | None = None,
    params: dict[str, Any] | None = None,
) -> Array:
    """Give each token its labels' probabilities, by a tagger that has not seen its sample.

    It stands for ``cross_val_predict(..., method="predict_proba")``, which needs one label a
    sample.

    Parameters
    ----------
    estimator : tagger or Pipeline
        It needs `predict_proba`.
    X, y, groups, cv, n_jobs, params
        As for scikit-learn's `cross_val_predict`.

    Returns
    -------
    ndarray of arrays
        For each sample, its tokens by all the labels of `y` in sorted order. A label that a fold
        has not seen gets 0.

    Examples
    --------
    >>> from sklearn_quote import ChainCRF
    >>> X, y = [["Ana", "spoke"], ["Rui"]] * 2, [["NAME", "VERB"], ["NAME"]] * 2
    >>> [each.shape for each in cross_val_predict_proba(ChainCRF(), X, y, cv=2)]
    [(2, 2), (1, 2), (2, 2), (1, 2)]
    """
    if not hasattr(estimator, "predict_proba"):
        raise ValueError(f"{type(estimator).__name__} has no predict_proba; ChainCRF has one")
    X, y = as_samples(X, "X"), as_samples(y, "y")
    check_same_length(X, y)
    classes = classes_of([labels for labels in y if labels is not None]).tolist()
    splits = list(check_cv(cv).split(X, y, groups))
    if sorted(np.concatenate([held for _, held in splits])) != list(range(len(X))):
        raise ValueError("cv must hold out each sample exactly once")
    options = {"n_jobs": n_jobs, "params": params, "return_estimator": True, "error_score": "raise"}
    taggers = cross_validate(estimator, X, y, cv=splits, scoring=_no_score, **options)["estimator"]

    found: dict[int, Array] = {}
    for tagger, (_, held) in zip(taggers, splits, strict=True):
        columns = [classes.index(label) for label in tagger.classes_]
        for number, own in zip(held, tagger.predict_proba([X[n] for n in held]), strict=True):
            found[number] = np.zeros((len(own), len(classes)))
            found[number][:, columns] = own
    return ragged(found[number] for number in range(len(X)))


def _no_score(estimator: Any, X: Any, y: Any) -> float:
    return 0.0
