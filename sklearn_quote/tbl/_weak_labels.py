"""Labelling samples by the user's own rules, with no training."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, ragged, split
from sklearn_quote._core.table import Table
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.tbl._baseline import add_missing_columns
from sklearn_quote.tbl._encoded_corpus import EncodedCorpus
from sklearn_quote.tbl._labels import label_column, samples_for
from sklearn_quote.tbl._notation import Rule, read_rules
from sklearn_quote.tbl._rule_tagger import check_columns


def weak_labels(
    X: Any,
    rules: str | Iterable[str | Rule],
    *,
    start: Any = "O",
    abstain: bool = False,
    target: str = "label",
) -> Array:
    """Label samples by rules in TBL's notation, applied in order.

    Parameters
    ----------
    X : list of samples
        Lists of token dicts, or DataFrames. Where tokens have a ``word``, rules may also test
        its ``lower`` and ``shape``, as `TokenFeatures` writes them.
    rules : str, or list of str or Rule
        As text, a rule a line; ``#`` starts a comment.
    start : label or fitted tagger, default="O"
        The label that every token has before the first rule, or a tagger that predicts it.
    abstain : bool, default=False
        Give None to a sample whose labels the rules left as they started.
        `SelfTrainingTagger` takes that as unlabelled.
    target : str, default="label"
        What the rules call the label column.

    Returns
    -------
    ndarray of lists
        The labels of each sample.

    Examples
    --------
    >>> X = [[{"word": "Dr."}, {"word": "Reis"}], [{"word": "Rain"}]]
    >>> weak_labels(X, "word[-1]=Dr. shape[0]=Xx -> label[0]=B-PER", abstain=True).tolist()
    [['O', 'B-PER'], None]
    """
    table, parsed = Table.of(X), _parse_rules(rules, target)
    before = _starting_labels(start, table, X)
    initial = label_column(table, before)
    if "word" in table.column_names():
        word = table.column("word")
        table = add_missing_columns(
            table, {"lower": word.map(str.lower), "shape": word.map(shape_of)}
        )
    if table.n_rows:
        check_columns(parsed, [target, *table.column_names()])

    templates = list(dict.fromkeys(rule.template for rule in parsed))
    corpus = EncodedCorpus(table, initial, target, templates, {rule.label for rule in parsed})
    corpus.apply(parsed)
    final = corpus.labels()
    labels = _with_original_type(final.vocabulary.values, before)
    after = split(labels[final.codes].tolist(), table.offsets)
    pairs = zip(before, after, strict=True)
    return ragged(None if abstain and new == old else new for old, new in pairs)


def _parse_rules(rules: Any, target: str) -> list[Rule]:
    if isinstance(rules, str):
        parsed = read_rules(rules)
    else:
        parsed = [
            r if isinstance(r, Rule) else Rule.parse(str(r)) for r in as_samples(rules, "rules")
        ]
    for rule in parsed:
        if rule.target != target:
            raise ValueError(f"the rule '{rule}' must set {target!r}, the label column")
    return parsed


def _starting_labels(start: Any, table: Table, X: Any) -> list[list[Any]]:
    if hasattr(start, "predict"):
        return [list(labels) for labels in start.predict(samples_for(start, table, X))]
    if not isinstance(start, str | int | np.integer):
        raise ValueError(f"start must be a label or a fitted tagger, not {type(start).__name__}")
    return [[start] * size for size in np.diff(table.offsets).tolist()]


def _with_original_type(labels: Iterable[str], before: list[list[Any]]) -> Array:
    """Turn the rules' labels, which are strings, into numbers if the starting labels were."""
    if all(isinstance(label, str) for label in chain.from_iterable(before)):
        return ragged(labels)
    try:
        return ragged(map(int, labels))
    except ValueError as error:
        raise ValueError(f"labels must be all strings or all whole numbers: {error}") from None
