"""Permutation importance for ragged samples, which scikit-learn's function does not accept."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.metrics import check_scoring
from sklearn.utils import Bunch, check_random_state

from sklearn_quote._core.samples import split
from sklearn_quote._core.table import Table


def column_importance(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    columns: Sequence[str] | None = None,
    scoring: Any = None,
    n_repeats: int = 5,
    random_state: Any = 0,
) -> Bunch:
    """Measure how far the score falls when one column is shuffled among all the tokens.

    With a Pipeline, whatever it makes from a column, such as affixes, is shuffled with it.

    Parameters
    ----------
    estimator : fitted tagger
    X, y : samples that it has not seen
    columns : list of str, default=None
        None means every key of the tokens.
    scoring : callable, default=None
        A scikit-learn scorer. None means the estimator's `score`.
    n_repeats : int, default=5
    random_state : int, RandomState or None, default=0

    Returns
    -------
    Bunch
        ``columns``, and as in scikit-learn ``importances`` (columns by repeats),
        ``importances_mean`` and ``importances_std``.
    """
    table, random = Table.of(X), check_random_state(random_state)
    names = table.column_names() if columns is None else list(columns)
    if missing := [name for name in names if name not in table.column_names()]:
        raise ValueError(f"the tokens have no column {missing[0]!r}")
    if n_repeats < 1:
        raise ValueError(f"n_repeats must be 1 or more, not {n_repeats!r}")
    tokens = [token for sample in table for token in sample]
    scorer = check_scoring(estimator, scoring)

    def shuffled_score(name: str) -> float:
        values = [tokens[position].get(name) for position in random.permutation(len(tokens))]
        shuffled = [{**token, name: value} for token, value in zip(tokens, values, strict=True)]
        return scorer(estimator, split(shuffled, table.offsets), y)

    scores = np.array([[shuffled_score(name) for _ in range(n_repeats)] for name in names])
    importances = scorer(estimator, X, y) - scores.reshape(len(names), n_repeats)
    return Bunch(
        columns=names,
        importances=importances,
        importances_mean=importances.mean(axis=1),
        importances_std=importances.std(axis=1),
    )
