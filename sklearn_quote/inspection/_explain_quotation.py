"""Why an extractor chose a quotation, and its author."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sklearn_quote._core.quotation import Quotation
from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Table
from sklearn_quote.inspection._top_features import Weighted
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._attributions import Attribution, gold_attributions, word_indices
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.etl._cue_rules import CueRules
from sklearn_quote.quotes.etl._stages import CueStage, WindowStages


def explain_quotation(extractor: Any, text: str, quotation: Quotation) -> dict[str, Weighted]:
    words = extractor._words([text])
    [attribution] = gold_attributions(words, [[quotation]])
    if hasattr(extractor, "chooser_"):
        return _by_features(extractor, words, attribution)
    if hasattr(extractor, "stages_"):
        return _by_rules(extractor.stages_, words, attribution)
    raise ValueError(f"{type(extractor).__name__} learns no features or rules to explain")


def row_weights(model: LinearModel, table: Table, row: int) -> dict[str, Array]:
    """Name the features of one row, each with what it adds to the score of each class."""
    _, features, values = model.features.rows(table.take_rows(np.array([row]), np.array([0, 1])))
    names, weights = model.features.names(), dict[str, Array]()
    for feature, value in zip(features, values if len(values) else 0 * features + 1, strict=True):
        weights[names[feature]] = weights.get(names[feature], 0) + value * model.weights[feature]
    return weights


def by_strength(weights: Mapping[str, Any]) -> Weighted:
    pairs = ((str(name), float(weight)) for name, weight in weights.items() if weight)
    return sorted(pairs, key=lambda pair: -abs(pair[1]))


def _by_features(extractor: Any, words: Words, attribution: Attribution) -> dict[str, Weighted]:
    """The author's weights are set against those of the best other author of the same content."""
    candidates, model = extractor._candidates(words), extractor.chooser_.model
    table, attributions = extractor.chooser_.table(words, candidates), candidates.attributions()
    best_first = np.argsort(-model.scores(table)[:, 0], kind="stable").tolist()
    alike = [row for row in best_first if attributions[row].content == attribution.content]
    own = next(row for row in alike if attributions[row].source == attribution.source)
    rival = next((row for row in alike if attributions[row].source != attribution.source), None)
    weights = {name: weight[0] for name, weight in row_weights(model, table, own).items()}
    if rival is None:  # no other author was proposed
        author = {k: v for k, v in weights.items() if "source" in k or "direction" in k}
    else:
        author = dict(weights)
        for name, weight in row_weights(model, table, rival).items():
            author[name] = author.get(name, 0) - weight[0]
    return {"quotation": by_strength(weights), "author": by_strength(author)}


def _by_rules(
    stages: Mapping[str, Any], words: Words, attribution: Attribution
) -> dict[str, Weighted]:
    """List the learned rules that changed the baseline's answer, in the order that they fired."""

    def fired(stage: str, table: Table) -> list[Weighted]:
        tokens = (rules for sample in stages[stage].fired_rules(table) for rules in sample)
        return [[(str(rule), rule.score or 0) for rule in rules] for rules in tokens]

    rules = CueRules(words)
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
