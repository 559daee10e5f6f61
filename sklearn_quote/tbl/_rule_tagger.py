"""What TBL and ETL share: a baseline, and a list of rules that correct it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import check_predictor
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import Array, as_samples, ragged, split
from sklearn_quote._core.table import Column, Table, Vocabulary
from sklearn_quote.solvers._viterbi import classes_of
from sklearn_quote.tbl._labels import ColumnTagger, label_column
from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel
from sklearn_quote.tbl._notation import Rule, Template, read_rules, write_rules
from sklearn_quote.tbl._start import Start, cross_fitted_start, fit_baseline, start_from
from sklearn_quote.tbl._trainer import Trainer
from sklearn_quote.tbl._workspace import Workspace

AUTO_FOLDS = 10
MIN_TOKENS_FOR_FOLDS = 10_000


class RuleTagger(ColumnTagger):
    """Learns, applies and explains rules. A subclass supplies the templates."""

    _defaults: ClassVar = {"baseline": MostFrequentLabel}
    _with_clues: ClassVar[bool] = False
    target: str
    cv: int | str | None
    min_score: int
    max_rules: int | None
    evolve: bool
    verbose: bool
    rules_: list[Rule]
    baseline_: Any
    columns_: list[str]
    sparse_columns_: list[str]

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the baseline, then learn the rule that most reduces its errors, round by round."""
        check_number(self, "min_score", 1, whole=True)
        if self.max_rules is not None:
            check_number(self, "max_rules", 0, whole=True)
        table, y = Table.of(X), as_samples(y, "y")
        gold, baseline = (
            label_column(table, y),
            fit_baseline(self._resolved("baseline"), table, X, y),
        )
        start = self._training_start(baseline, table, X, y)
        table, initial = start.added_to(table), start.labels
        templates = self._make_templates(table, initial, gold)
        check_columns(templates, [self.target, *table.column_names()])

        space = Workspace(table, initial, self.target, templates, gold.vocabulary.values)
        answers = space.encode(self.target, gold)
        stages = [len(template.tests) if self.evolve else 0 for template in templates]
        groups = (np.flatnonzero(np.equal(stages, stage)).tolist() for stage in sorted(set(stages)))
        rules = chain.from_iterable(
            Trainer(space, answers, group).rules(int(self.min_score)) for group in groups
        )
        first = islice(rules, self.max_rules)
        self.rules_ = list(progress(first, "Learning rules", self.verbose, self.max_rules))
        self.baseline_, self.templates_, self.classes_ = baseline, templates, classes_of(y)
        self.columns_ = table.column_names()
        # A later batch may lack these altogether, but none of the others.
        self.sparse_columns_ = [n for n in self.columns_ if (table.column(n).codes < 0).any()]
        return self

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield the baseline's labels, and then the labels after each rule."""
        table, labels, changes = self._trace(X)
        yield self._spread(labels, table)
        for tokens, label in changes:
            labels.codes[tokens] = label
            yield self._spread(labels, table)

    def staged_score(self, X: Any, y: Any) -> Array:
        """Return the accuracy of `staged_predict` by number of rules, from 0 up, much faster."""
        table, labels, changes = self._trace(X)
        numbers = {label: number for number, label in enumerate(labels.vocabulary.values)}
        gold = np.array([numbers.get(label, -1) for label in label_column(table, y).tolist()])
        gains = [np.sum(labels.codes == gold)]
        for tokens, label in changes:
            gains.append(
                np.sum(gold[tokens] == label) - np.sum(gold[tokens] == labels.codes[tokens])
            )
            labels.codes[tokens] = label
        return np.cumsum(gains) / max(table.n_rows, 1)

    def fired_rules(self, X: Any) -> Array:
        """For each sample and token, list the rules that changed its label, in order."""
        table, _, changes = self._trace(X)
        fired: list[list[Rule]] = [[] for _ in range(table.n_rows)]
        for rule, (tokens, _) in zip(self.rules_, changes, strict=True):
            for token in tokens.tolist():
                fired[token].append(rule)
        return ragged(split(fired, table.offsets))

    def export_rules(self) -> str:
        """Write the rules as text, one a line with its score, for `load_rules` to read."""
        check_is_fitted(self)
        return write_rules(self.rules_)

    def load_rules(self, text: str) -> Self:
        """Replace the fitted rules by those in `text`. The baseline stays as it is."""
        check_is_fitted(self)
        if not isinstance(text, str):
            raise ValueError(f"load_rules takes the rules as text, not {type(text).__name__}")
        rules, known = read_rules(text), {str(label) for label in self.classes_}
        check_columns(rules, [self.target, *self.columns_])
        for rule in rules:
            if rule.target != self.target:
                raise ValueError(f"the rule '{rule}' must set {self.target!r}, the label column")
            if rule.label not in known and not isinstance(self.classes_[0], str):
                raise ValueError(f"the rule '{rule}' sets a new label, but the labels are numbers")
        added = [rule.label for rule in rules if rule.label not in known]
        self.rules_, self.classes_ = rules, classes_of([self.classes_, added])
        return self

    def _check_loaded(self) -> None:
        check_predictor(self.baseline_, "baseline_")

    def _training_start(self, baseline: Any, table: Table, X: Any, y: list[Any]) -> Start:
        folds: Any = self.cv
        if folds == "auto":
            is_large = table.n_rows >= MIN_TOKENS_FOR_FOLDS
            is_divisible = np.count_nonzero(np.diff(table.offsets)) >= AUTO_FOLDS
            folds = AUTO_FOLDS if is_large and is_divisible else None
        elif folds is not None:
            check_number(self, "cv", 2, whole=True)
        if folds is None:
            return start_from(baseline, table, X, self._with_clues)
        samples = table if X is table else as_samples(X, "X")
        return cross_fitted_start(baseline, table, samples, y, self._with_clues, folds)

    def _make_templates(self, table: Table, initial: Column, gold: Column) -> list[Template]:
        raise NotImplementedError

    def _label(self, table: Table, X: Any) -> Column:
        space = self._workspace(table, X)
        space.apply(self.rules_)
        return _current_labels(space)

    def _trace(self, X: Any) -> tuple[Table, Column, list[tuple[Array, int]]]:
        """Return the baseline's labels, and the tokens that each rule changed, with its label."""
        check_is_fitted(self)
        table = Table.of(X)
        space = self._workspace(table, X)
        initial = _current_labels(space)
        labels = [initial.vocabulary.values.index(rule.label) for rule in self.rules_]
        return table, initial, list(zip(split(*space.apply(self.rules_)), labels, strict=True))

    def _workspace(self, table: Table, X: Any) -> Workspace:
        templates = list(dict.fromkeys(rule.template for rule in self.rules_))
        start = start_from(self.baseline_, table, X, self._with_clues)
        table, labels = start.added_to(table), {rule.label for rule in self.rules_}
        if table.n_rows:
            check_columns(templates, [self.target, *table.column_names(), *self.sparse_columns_])
        return Workspace(table, start.labels, self.target, templates, labels)


def check_columns(patterns: Iterable[Template | Rule], columns: list[str]) -> None:
    """Raise a ValueError that names the first template or rule on a column that is not there."""
    for pattern in patterns:
        for column, _ in (pattern.template if isinstance(pattern, Rule) else pattern).tests:
            if column not in columns:
                raise ValueError(
                    f"the {type(pattern).__name__.lower()} '{pattern}' names the column "
                    f"{column!r}, but there are only {', '.join(columns[:30])}"
                )


def _current_labels(space: Workspace) -> Column:
    # Code 0 is None, which only the rows between samples have.
    return Column(space.labels() - 1, Vocabulary(list(map(str, space.values[1 : space.n_labels]))))
