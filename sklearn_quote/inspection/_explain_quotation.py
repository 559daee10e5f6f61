"""Why an extractor chose a quotation, and its source."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sklearn_quote._core.quotation import Quotation
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Table
from sklearn_quote.inspection._top_features import Weighted
from sklearn_quote.linear._dense import dense_matrix
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._attributions import Attribution, gold_attributions, word_indices
from sklearn_quote.quotes._perceptron_extractor import PerceptronQuoteExtractor
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.etl._extractor import ETLQuoteExtractor
from sklearn_quote.quotes.etl._stages import Baseline, CueStage, WindowStages
from sklearn_quote.quotes.stages._selector import CandidateSelector


def explain_quotation(extractor: Any, text: str, quotation: Quotation) -> dict[str, Weighted]:
    words = extractor._words([text])
    [attribution] = gold_attributions(words, [[quotation]])
    if isinstance(extractor, PerceptronQuoteExtractor):
        return _by_features(extractor, words, attribution)
    if isinstance(extractor, ETLQuoteExtractor):
        return _by_rules(extractor.stages_, extractor._baseline(words), attribution)
    raise ValueError(f"{type(extractor).__name__} learns no features or rules to explain")


def row_weights(model: LinearModel, table: Table, row: int) -> dict[str, Array]:
    """Name the features of one row, each with what it adds to the score of each class."""
    table = table.take_rows(np.array([row]), np.array([0, 1]))
    _, features, values = model.features.rows(table)
    pairs = list(zip(features, values if len(values) else np.ones(len(features)), strict=True))
    if model.features.scalers:
        dense = model.features.dense_rows(table)
        [vector] = dense_matrix(dense)
        pairs += [pair for pair in zip(dense.features, vector, strict=True) if pair[0] >= 0]
    names, weights = model.features.names(), dict[str, Array]()
    for feature, value in pairs:
        weights[names[feature]] = weights.get(names[feature], 0) + value * model.weights[feature]
    return weights


def by_strength(weights: Mapping[str, Any]) -> Weighted:
    pairs = ((str(name), float(weight)) for name, weight in weights.items() if weight)
    return sorted(pairs, key=lambda pair: -abs(pair[1]))


def _by_features(extractor: Any, words: Words, attribution: Attribution) -> dict[str, Weighted]:
    """The source's weights are set against those of the best other source of the same content."""
    selector = extractor.stages_["selector"]
    if not isinstance(selector, CandidateSelector) or selector.model_ is None:
        raise ValueError(f"a {type(selector).__name__} as the selector has no weights to explain")
    candidates = extractor._propose(words)
    model, table = selector.model_, selector._table(words, candidates)
    attributions = candidates.attributions()
    best_first = np.argsort(-model.scores(table)[:, 0], kind="stable").tolist()
    alike = [row for row in best_first if attributions[row].content == attribution.content]
    own = next(row for row in alike if attributions[row].source == attribution.source)
    rival = next((row for row in alike if attributions[row].source != attribution.source), None)
    weights = {name: weight[0] for name, weight in row_weights(model, table, own).items()}
    if rival is None:  # no other source was proposed
        source = {k: v for k, v in weights.items() if "source" in k or "direction" in k}
    else:
        source = dict(weights)
        for name, weight in row_weights(model, table, rival).items():
            source[name] = source.get(name, 0) - weight[0]
    return {"quotation": by_strength(weights), "author": by_strength(source)}


def _by_rules(
    stages: Mapping[str, Any], rules: Baseline, attribution: Attribution
) -> dict[str, Weighted]:
    """List the learned rules that changed the baseline's answer, in the order that they fired."""

    def fired(stage: str, table: Table) -> list[Weighted]:
        tokens = (rules for sample in stages[stage].fired_rules(table) for rules in sample)
        return [[(str(rule), rule.score or 0) for rule in rules] for rules in tokens]

    cues = CueStage(rules)
    anchors = np.intersect1d(
        cues.anchors(stages["cues"].predict(cues.table)), word_indices(attribution.cue)
    )
    if len(anchors) == 0:
        return {"quotation": [], "author": []}
    windows = WindowStages(rules, anchors[:1].astype(np.int64))
    boundaries = [pair for each in fired("boundaries", windows.boundary_table()) for pair in each]
    authors = fired("authors", windows.source_table([attribution.content]))
    return {
        "quotation": fired("cues", cues.table)[int(anchors[0])] + boundaries,
        "author": list(dict.fromkeys(pair for each in authors for pair in each)),
    }
