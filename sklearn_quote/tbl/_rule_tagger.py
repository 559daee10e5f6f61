"""What TBL and ETL share: a baseline, and a list of rules that correct it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import check_predictor
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.progress import progress
from sklearn_quote._core.samples import Array, as_samples, check_weights, ragged, split
from sklearn_quote._core.table import Column, Table
from sklearn_quote.solvers._viterbi import classes_of
from sklearn_quote.tbl._baseline import (
    BaselineOutput,
    add_missing_columns,
    apply_baseline,
    cross_val_baseline,
    fit_baseline,
)
from sklearn_quote.tbl._encoded_corpus import EncodedCorpus
from sklearn_quote.tbl._labels import ColumnTagger, label_column
from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel
from sklearn_quote.tbl._notation import Rule, Template, read_rules, write_rules
from sklearn_quote.tbl._trainer import Trainer
from sklearn_quote.tbl._weights import drop_zero_weights

AUTO_FOLDS = 10
MIN_TOKENS_FOR_FOLDS = 10_000


class RuleTagger(ColumnTagger):
    """Learns, applies and explains rules. A subclass supplies the templates."""

    _defaults: ClassVar = {"baseline": MostFrequentLabel}
    _adds_word_columns: ClassVar[bool] = False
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the baseline, then learn the rule that most reduces its errors, round by round.

        Parameters
        ----------
        X : list of samples
            Lists of token dicts, or DataFrames.
        y : list of lists
            The label of each token.
        sample_weight : array-like of shape (n_samples,), default=None
            How much each token of a sample counts in a rule's score, which is then the weighted
            repairs less the weighted breaks. `min_score` applies to that score before it is
            rounded for `Rule.score`, so weights far below 1 give few rules or none.

            A sample of weight 0 is left out altogether. Other weights do not reach the baseline,
            the folds of `cv`, or the tree that chooses templates: there each sample counts once.
        """
        check_number(self, "min_score", 1, whole=True)
        if self.max_rules is not None:
            check_number(self, "max_rules", 0, whole=True)
        if sample_weight is not None:
            X, y, sample_weight = drop_zero_weights(X, y, sample_weight)
        table, y = Table.of(X), as_samples(y, "y")
        gold = label_column(table, y)
        baseline = fit_baseline(self._resolved("baseline"), table, X, y)
        initial, word_columns = self._label_training_samples(baseline, table, X, y)
        table = add_missing_columns(table, word_columns)
        templates = self._make_templates(table, initial, gold)
        check_columns(templates, [self.target, *table.column_names()])

        corpus = EncodedCorpus(table, initial, self.target, templates, gold.vocabulary.values)
        gold_codes = corpus.encode(self.target, gold)
        weights = np.repeat(check_weights(sample_weight, len(table)), np.diff(table.offsets))
        # Rules are learned lazily, so `islice` stops the training at `max_rules`.
        rules = chain.from_iterable(
            Trainer(corpus, gold_codes, weights, numbers, int(self.min_score)).rules()
            for numbers in self._template_stages(templates)
        )
        kept = islice(rules, self.max_rules)
        self.rules_ = list(progress(kept, "Learning rules", self.verbose, self.max_rules))
        self.baseline_, self.templates_, self.classes_ = baseline, templates, classes_of(y)
        self.columns_ = table.column_names()
        # Some training tokens lack these columns, so `predict` accepts input that has none of them.
        self.sparse_columns_ = [n for n in self.columns_ if (table.column(n).codes < 0).any()]
        return self

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield the baseline's labels, and then the labels after each rule."""
        table, labels, changes = self._changes_by_rule(X)
        yield self._as_label_lists(self._as_output(labels, table), table)
        for tokens, label in changes:
            labels.codes[tokens] = label
            yield self._as_label_lists(self._as_output(labels, table), table)

    def staged_score(self, X: Any, y: Any) -> Array:
        """Return the accuracy of `staged_predict` by number of rules, from 0 up, much faster."""
        table, labels, changes = self._changes_by_rule(X)
        numbers = {label: number for number, label in enumerate(labels.vocabulary.values)}
        gold = np.array([numbers.get(label, -1) for label in label_column(table, y).tolist()])
        gains = [np.sum(labels.codes == gold)]
        for tokens, label in changes:
            right_before = np.sum(gold[tokens] == labels.codes[tokens])
            right_after = np.sum(gold[tokens] == label)
            gains.append(right_after - right_before)
            labels.codes[tokens] = label
        return np.cumsum(gains) / max(table.n_rows, 1)

    def fired_rules(self, X: Any) -> Array:
        """For each sample and token, list the rules that changed its label, in order."""
        table, _, changes = self._changes_by_rule(X)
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

    def _label_training_samples(
        self, baseline: Any, table: Table, X: Any, y: list[Any]
    ) -> BaselineOutput:
        """Apply the fitted baseline, or cross-validate it if `cv` asks for that."""
        n_folds: Any = self.cv
        if n_folds == "auto":
            has_enough_tokens = table.n_rows >= MIN_TOKENS_FOR_FOLDS
            has_enough_samples = np.count_nonzero(np.diff(table.offsets)) >= AUTO_FOLDS
            n_folds = AUTO_FOLDS if has_enough_tokens and has_enough_samples else None
        elif n_folds is not None:
            check_number(self, "cv", 2, whole=True)
        if n_folds is None:
            return apply_baseline(baseline, table, X, self._adds_word_columns)
        samples = table if X is table else as_samples(X, "X")
        return cross_val_baseline(baseline, table, samples, y, self._adds_word_columns, n_folds)

    def _template_stages(self, templates: list[Template]) -> list[list[int]]:
        """Group the templates' numbers in order of use: by size with `evolve`, else all at once."""
        stages = defaultdict(list)
        for number, template in enumerate(templates):
            stages[len(template.tests) if self.evolve else 0].append(number)
        return [stages[size] for size in sorted(stages)]

    def _make_templates(self, table: Table, initial: Column, gold: Column) -> list[Template]:
        raise NotImplementedError

    def _predict_column(self, table: Table, X: Any) -> Column:
        corpus = self._encode(table, X)
        corpus.apply(self.rules_)
        return self._as_output(corpus.labels(), table)

    def _as_output(self, labels: Column, table: Table) -> Column:
        """Turn the labels that the rules give into those that are predicted."""
        return labels

    def _changes_by_rule(self, X: Any) -> tuple[Table, Column, list[tuple[Array, int]]]:
        """Return the table, the baseline's labels, and each rule's changed tokens and new label."""
        check_is_fitted(self)
        table = Table.of(X)
        corpus = self._encode(table, X)
        initial = corpus.labels()
        changed_tokens = split(*corpus.apply(self.rules_))
        new_labels = [initial.vocabulary.values.index(rule.label) for rule in self.rules_]
        return table, initial, list(zip(changed_tokens, new_labels, strict=True))

    def _encode(self, table: Table, X: Any) -> EncodedCorpus:
        """Label the samples with the baseline, and encode them for the fitted rules."""
        templates = list(dict.fromkeys(rule.template for rule in self.rules_))
        initial, word_columns = apply_baseline(self.baseline_, table, X, self._adds_word_columns)
        table = add_missing_columns(table, word_columns)
        if table.n_rows:
            check_columns(templates, [self.target, *table.column_names(), *self.sparse_columns_])
        new_labels = {rule.label for rule in self.rules_}
        return EncodedCorpus(table, initial, self.target, templates, new_labels)


def check_columns(patterns: Iterable[Template | Rule], columns: list[str]) -> None:
    """Raise a ValueError that names the first template or rule that tests a missing column."""
    for pattern in patterns:
        for column, _ in (pattern.template if isinstance(pattern, Rule) else pattern).tests:
            if column not in columns:
                raise ValueError(
                    f"the {type(pattern).__name__.lower()} '{pattern}' names the column "
                    f"{column!r}, but there are only {', '.join(columns[:30])}"
                )
