"""The strongest features of each label, for each kind of model."""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.samples import Array
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._perceptron_extractor import PerceptronQuoteExtractor
from sklearn_quote.quotes.stages._selector import CandidateSelector
from sklearn_quote.quotes.stages._speaker_resolver import SpeakerResolver
from sklearn_quote.quotes.stages._stage import Stage
from sklearn_quote.tagging._token_classifier import TokenClassifier

Weighted = list[tuple[str, float]]


def top_features(estimator: Any, n: int = 10) -> dict[Any, Weighted]:
    """List, for each label, the `n` features that speak for it most, with their weights.

    ========================  ==========================================================
    Model                     A feature's weight
    ========================  ==========================================================
    perceptron, CRF, linear   its weight for the label, less its mean over the labels
    naive Bayes               the same, of its log-probability
    tree, forest              by how much its splits raise the label's share, by samples
    TBL, ETL, committee       the features are rules, and the weight is the rule's score
    ========================  ==========================================================

    A Pipeline is read at its last step. The parser's one label is "arc", the perceptron
    extractor's is "quotation", and the ETL extractor's are such as "cues: cue". Each of an
    extractor's `stages_` can be shown too.

    Examples
    --------
    >>> from sklearn_quote import StructuredPerceptron
    >>> tagger = StructuredPerceptron().fit([["Ana"], ["spoke"]], [["NAME"], ["VERB"]])
    >>> top_features(tagger, n=1)["NAME"][0][0]
    'word=Ana'
    """
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"n must be a whole number from 1 up, not {n!r}")
    model = estimator[-1] if isinstance(estimator, Pipeline) else estimator
    check_is_fitted(model)
    if isinstance(model, TokenClassifier):
        return _strongest(*_of_classifier(model), model.classes_, n)
    if hasattr(model, "estimator_"):
        return top_features(model.estimator_, n)
    if isinstance(model, PerceptronQuoteExtractor):
        return top_features(model.stages_["selector"], n)
    if isinstance(model, Stage):
        return _of_stage(model, n)
    if hasattr(model, "stages_"):
        stages = ((name, top_features(stage, n)) for name, stage in model.stages_.items())
        return {f"{name}: {label}": top for name, tops in stages for label, top in tops.items()}
    if hasattr(model, "rules_"):
        return _of_rules([model], getattr(model, "rule_classes_", model.classes_), n)
    if hasattr(model, "estimators_"):
        return _of_rules(readable_members(model), model.classes_, n)
    if hasattr(model, "labeller_"):
        return _of_linear(model.model_.fine, ["arc"], n)
    if hasattr(model, "model_"):
        return _of_linear(model.model_, model.classes_, n)
    raise ValueError(f"{type(model).__name__} has no weights or rules to show")


def readable_members(committee: Any) -> list[Any]:
    """List the members whose rules use the committee's own labels, and no other encoding."""
    return [each for each in committee.estimators_ if not getattr(each, "output_encoding_", None)]


def centred(weights: Array) -> Array:
    """Take each feature's mean off its weights: what all labels share decides nothing."""
    return weights - weights.mean(axis=1, keepdims=True) if weights.shape[1] > 1 else weights


def _strongest(names: Any, weights: Array, labels: Any, n: int) -> dict[Any, Weighted]:
    tops = {}
    for label, column in zip(list(labels), weights.T, strict=True):
        rows = np.argsort(-column, kind="stable")[:n]
        tops[label] = [(str(names[row]), float(column[row])) for row in rows if column[row] > 0]
    return tops


def _of_linear(model: LinearModel, labels: Any, n: int) -> dict[Any, Weighted]:
    return _strongest(model.features.names(), centred(model.weights), labels, n)


def _of_stage(stage: Any, n: int) -> dict[Any, Weighted]:
    if isinstance(stage, CandidateSelector):
        models = {"quotation": stage.model_}
    elif isinstance(stage, SpeakerResolver):
        models = {"speaker": stage.model_.chooser}
    else:
        models = stage.models_.models if stage.models_ else {}
    tops: dict[Any, Weighted] = {}
    for name, model in models.items():
        if model is not None:
            is_chain = model.transitions.size > 0
            labels = [f"{name}: {label}" for label in model.classes] if is_chain else [name]
            tops |= _of_linear(model, labels, n)
    if not tops:
        raise ValueError(f"this {type(stage).__name__} has learned no weights to show")
    return tops


def _of_rules(taggers: list[Any], labels: Array, n: int) -> dict[Any, Weighted]:
    scores: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for tagger in taggers:
        for rule in tagger.rules_:
            scores[rule.label][str(rule)] += (rule.score or 0) / len(taggers)
    return {
        label: sorted(scores[str(label)].items(), key=lambda pair: -pair[1])[:n] for label in labels
    }


def _of_classifier(tagger: Any) -> tuple[Array, Array]:
    """Return the names of the features that reach the classifier, and their weights by label."""
    names, classifier = tagger.get_feature_names_out(), tagger.estimator_
    classifier = getattr(classifier, "best_estimator_", classifier)
    if isinstance(classifier, Pipeline):
        names = classifier[:-1].get_feature_names_out(names) if len(classifier) > 1 else names
        classifier = classifier[-1]
    if hasattr(classifier, "feature_log_prob_"):
        return names, centred(classifier.feature_log_prob_.T)
    if hasattr(classifier, "coef_"):
        weights = (classifier.coef_.toarray() if issparse(classifier.coef_) else classifier.coef_).T
        return names, centred(
            np.hstack([0 * weights, weights]) if weights.shape[1] == 1 else weights
        )
    trees = list(getattr(classifier, "estimators_", [classifier]))
    if not all(hasattr(tree, "tree_") for tree in trees):
        raise ValueError(f"{type(classifier).__name__} has no weights to show; try `explain`")
    weights = np.zeros((len(names), len(tagger.classes_)))
    for nodes in (tree.tree_ for tree in trees):
        splits = np.flatnonzero(nodes.children_right >= 0)
        having = nodes.children_right[splits]  # the side where the feature is present
        share = nodes.weighted_n_node_samples[having, None] / nodes.weighted_n_node_samples[0]
        rise = share * (nodes.value[having, 0] - nodes.value[splits, 0])
        np.add.at(weights, nodes.feature[splits], rise / len(trees))
    return names, weights
