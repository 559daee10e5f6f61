"""Labels from rules that someone wrote, with no training."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, ragged, split
from sklearn_quote._core.table import Table
from sklearn_quote.features._token_features import shape_of
from sklearn_quote.tbl._labels import label_column, samples_for
from sklearn_quote.tbl._notation import Rule, read_rules
from sklearn_quote.tbl._rule_tagger import check_columns
from sklearn_quote.tbl._start import Start
from sklearn_quote.tbl._workspace import Workspace

FROM_WORD = {"lower": str.lower, "shape": shape_of}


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
    table, parsed = Table.of(X), _parsed(rules, target)
    before = _starting_labels(start, table, X)
    has_words = "word" in table.column_names()
    clues = {name: table.column("word").map(of) for name, of in FROM_WORD.items() if has_words}
    initial = label_column(table, before)
    table = Start(initial, clues).added_to(table)
    if table.n_rows:
        check_columns(parsed, [target, *table.column_names()])

    templates = list(dict.fromkeys(rule.template for rule in parsed))
    space = Workspace(table, initial, target, templates, {rule.label for rule in parsed})
    space.apply(parsed)
    labels = _as_given(space.values[1 : space.n_labels], before)
    # Code 0 is None, which only the rows between samples have.
    after = split(labels[space.labels() - 1].tolist(), table.offsets)
    pairs = zip(before, after, strict=True)
    return ragged(None if abstain and new == old else new for old, new in pairs)


def _parsed(rules: Any, target: str) -> list[Rule]:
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


def _as_given(spelled: list[Any], before: list[list[Any]]) -> Array:
    """Rules spell labels as text; turn them back into numbers if they started so."""
    if all(isinstance(label, str) for label in chain.from_iterable(before)):
        return ragged(spelled)
    try:
        return ragged(map(int, spelled))
    except ValueError as error:
        raise ValueError(f"labels must be all strings or all whole numbers: {error}") from None
