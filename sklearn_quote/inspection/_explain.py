"""The features or rules behind one prediction."""

from typing import Any

import numpy as np
from scipy.sparse import vstack
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.table import Table
from sklearn_quote.inspection._explain_quotation import by_strength, explain_quotation, row_weights
from sklearn_quote.inspection._top_features import Weighted, centred, readable_members
from sklearn_quote.tagging._token_classifier import TokenClassifier


def explain(estimator: Any, sample: Any, index: int, n: int = 10) -> dict[str, Weighted]:
    """List the `n` features or rules that weighed most in one prediction, for it or against it.

    Parameters
    ----------
    estimator : fitted tagger, extractor, or Pipeline that ends in one
    sample : one sample of X
    index : int
        Which token or candidate; for an extractor, which of the quotations that it predicts.
    n : int, default=10

    Returns
    -------
    dict
        Lists of ``(name, weight)``. A tagger gives one, under its predicted label. An extractor
        gives "quotation", on why it was chosen, and "author", on why it has this source.

    Examples
    --------
    >>> from sklearn_quote import ChainCRF
    >>> tagger = ChainCRF().fit([["Ana"], ["spoke"]], [["NAME"], ["VERB"]])
    >>> explain(tagger, ["Ana"], 0)["NAME"][0][0]
    'word=Ana'
    """
    model, X = estimator, [sample]
    while isinstance(model, Pipeline) or _wraps_a_tagger(model):
        if not isinstance(model, Pipeline):
            model = model.estimator_
            continue
        X, model = model[:-1].transform(X) if len(model) > 1 else X, model[-1]
    check_is_fitted(model)
    if hasattr(model, "min_confidence"):
        found = model.predict(X)[0]
        quotation = found[_checked(index, len(found), "quotation")]
        return {key: why[:n] for key, why in explain_quotation(model, X[0], quotation).items()}
    if hasattr(model, "state_features_") and hasattr(model, "classes_"):
        label, why = _of_linear(model, X, index)
        return {label: why[:n]}

    table = Table.of(X)
    index = _checked(index, table.n_rows, "token")
    label = model.predict(X)[0][index]
    if hasattr(model, "fired_rules"):
        return {label: [(str(rule), rule.score or 0) for rule in model.fired_rules(X)[0][index]]}
    if hasattr(model, "estimators_"):
        members = readable_members(model)
        fired = (member.fired_rules(X)[0][index] for member in members)
        rules = [str(rule) for each in fired for rule in each]
        shares = {rule: rules.count(rule) / len(members) for rule in rules}
        return {label: by_strength(shares)[:n]}
    if isinstance(model, TokenClassifier):
        return {label: _by_leaving_out(model, table, index, label)[:n]}
    raise ValueError(f"{type(model).__name__} has no features or rules to explain a label by")


def _wraps_a_tagger(model: Any) -> bool:
    return hasattr(model, "estimator_") and not isinstance(model, TokenClassifier)


def _checked(index: int, count: int, noun: str) -> int:
    if not -count <= index < count:
        raise ValueError(f"there is no {noun} {index}: the sample has {count}")
    return index % count


def _of_linear(learner: Any, X: Any, index: int) -> tuple[Any, Weighted]:
    model, problems = learner.model_, learner._problems(X)
    index, states = _checked(index, problems.table.n_rows, "part"), model.states(problems)
    state = max(states[index], 0)
    weights = {
        k: centred(v[None])[0, state] for k, v in row_weights(model, problems.table, index).items()
    }
    if not model.transitions.size:
        return bool(states[index] == 0), by_strength(weights)
    path, labels = [*states, -1], [*model.classes, "the edge"]
    before, after = path[index - 1], path[index + 1]
    weights[f"after {labels[before]}"] = centred(model.transitions[[before], :-1])[0, state]
    weights[f"before {labels[after]}"] = centred(model.transitions[:-1, [after]].T)[0, state]
    return model.classes[state], by_strength(weights)


def _by_leaving_out(tagger: Any, table: Table, index: int, label: Any) -> Weighted:
    """Weigh each feature by how far the label's score falls without it, for any classifier."""
    row, classifier = tagger._matrix(table)[[index]], tagger.estimator_
    copies = vstack([row] * (row.nnz + 1), format="csr")
    copies.data[np.arange(row.nnz) * (row.nnz + 1)] = 0  # the last copy stays whole
    if hasattr(classifier, "decision_function"):
        scores = classifier.decision_function(copies)
        scores = centred(np.column_stack([0 * scores, scores]) if scores.ndim == 1 else scores)
    elif hasattr(classifier, "predict_joint_log_proba"):
        scores = centred(classifier.predict_joint_log_proba(copies))
    else:
        scores = classifier.predict_proba(copies)
    scores, names = scores[:, list(tagger.classes_).index(label)], tagger.get_feature_names_out()
    return by_strength(dict(zip(names[row.indices], scores[-1] - scores[:-1], strict=True)))
