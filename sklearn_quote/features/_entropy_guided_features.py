"""Feature conjunctions chosen by a decision tree."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.samples import Array, as_samples
from sklearn_quote._core.table import Column, Table, Template
from sklearn_quote._core.table.hashing import build_slots, factorize, find
from sklearn_quote._core.table.keys import usual_keys, warn_of_missing_keys
from sklearn_quote._core.transformer import RaggedTransformer
from sklearn_quote.features._backoff import WORD_FORMS, holds_words, shorter_templates
from sklearn_quote.features._induction import best_templates, entropy_tree, induce_paths
from sklearn_quote.solvers import Solver, Viterbi
from sklearn_quote.solvers._problems import Problems

MAX_COLUMNS = 300
BINS = 8


class EntropyGuidedFeatures(RaggedTransformer):
    """Add conjunctions of the given features, chosen by a decision tree.

    The tree learns each part's label, or whether it is chosen. Each of its splits gives one
    template: the features on the path from the root. The tree sees the 300 commonest keys, and
    numbers with many values in 8 bins.

    Parameters
    ----------
    solver : Solver, default=None
        The solver of the learner that follows. None means ``Viterbi()``.
    tree : DecisionTreeClassifier, default=None
        None means the entropy criterion, ``min_samples_leaf=10`` and ``max_depth=12``.
    max_size : int, default=4
        The most features in a template.
    max_templates : int, default=50
        Keep this many templates, those whose splits gain the most information.
    min_count : int, default=3
        Leave out the values of a conjunction that occur fewer times than this in `fit`. A learner
        would only learn those by heart. With 1, all are kept, and new ones too.
    max_rows : int, default=100_000
        Grow the tree on a random sample of at most this many parts.
    backoff : bool, default=True
        Also add coarser features, which serve where a conjunction's value is rare or new: each
        pair of a template's keys, and the template without its keys of over 200 values. A key that
        holds words gets its lower case and its shape, as ``word:lower`` and ``word:shape``, and the
        tree sees those too.
    random_state : int, RandomState or None, default=0
        Seeds that sample, and the tree.

    Attributes
    ----------
    templates_ : list of tuple of str
        The keys that each template conjoins, most informative first.
    shorter_templates_ : tuple of tuple of str
        Those that `backoff` adds.
    word_keys_ : tuple of str
        The keys whose lower case and shape it adds.

    Examples
    --------
    >>> X = [[{"a": a, "b": b} for a in "01" for b in "01"]] * 20
    >>> y = [["same", "other", "other", "same"]] * 20
    >>> features = EntropyGuidedFeatures().fit(X, y)
    >>> features.transform(X)[0][1]
    {'a': '0', 'b': '1', 'a|b': '0|1'}
    """

    _defaults: ClassVar = {"solver": Viterbi, "tree": entropy_tree}
    bins_: dict[str, Array]
    templates_: list[tuple[str, ...]]
    shorter_templates_: tuple[Template, ...] = ()
    word_keys_: tuple[str, ...] = ()
    usual_keys_: tuple[str, ...] = ()
    # For each conjunction, the hashes of the values that are kept. None keeps all.
    frequent_: dict[Template, Array] | None = None

    def __init__(
        self,
        solver: Solver | None = None,
        *,
        tree: DecisionTreeClassifier | None = None,
        max_size: int = 4,
        max_templates: int = 50,
        min_count: int = 3,
        max_rows: int = 100_000,
        backoff: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.solver = solver
        self.tree = tree
        self.max_size = max_size
        self.max_templates = max_templates
        self.min_count = min_count
        self.max_rows = max_rows
        self.backoff = backoff
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree and keep its templates."""
        check_number(self, "max_size", 1, whole=True)
        check_number(self, "max_templates", 0, whole=True)
        check_number(self, "min_count", 1, whole=True)
        check_number(self, "max_rows", 1, whole=True)
        problems, y = Problems.of(self._resolved("solver"), X), as_samples(y, "y")
        targets = problems.gold(y, problems.solver._classes(y))
        random = check_random_state(self.random_state)
        rows = np.sort(random.permutation(len(targets))[: self.max_rows])
        table = problems.table.take_rows(rows, np.array([0, len(rows)]))

        names = [name for name in _common_columns(table) if name not in problems.solver.layout_keys]
        self.bins_ = {name: edges for name in names if len(edges := _bin_edges(table, name))}
        columns = {name: self._column(table, name) for name in names}
        backs_off = self.backoff and self.max_templates > 0
        self.word_keys_ = tuple(key for key in names if backs_off and holds_words(columns[key]))
        columns |= self._word_forms(table)
        tree = self._resolved("tree")
        paths = induce_paths(columns, targets[rows], tree, self.max_size, random)
        best = best_templates(paths, self.max_templates)
        self.templates_ = [tuple(sorted(template, key=list(columns).index)) for template in best]
        shorter = shorter_templates(self.templates_, columns) if backs_off else []
        self.shorter_templates_ = tuple(shorter)
        self.keys_in_ = problems.table.feature_keys()
        used = {*self.word_keys_, *(name for template in best for name in template)}
        self.usual_keys_ = tuple(key for key in usual_keys(table) if key in used)
        self.frequent_ = self._frequent_values(problems.table) if self.min_count > 1 else None
        return self

    def fit_transform(self, X: Any, y: Any) -> Any:
        """Fit and transform, reading the samples once."""
        table = Problems.of(self._resolved("solver"), X).table
        return self.fit(table, y).transform(table)

    def transform(self, X: Any) -> Any:
        """Return the samples' parts with a feature more for each template."""
        check_is_fitted(self)
        table = Problems.of(self._resolved("solver"), X).table
        warn_of_missing_keys(table, [key for key in self.usual_keys_ if key not in table.columns])
        table = self._conjoin(table)
        absent = {
            template: find(build_slots(kept), table.keys(template)) < 0
            for template, kept in (self.frequent_ or {}).items()
        }
        return self._as_output(table.extend({}, [], absent))

    def _added_templates(self) -> list[Template]:
        # A key alone is a feature already, unless it is binned.
        templates = [each for each in self.templates_ if len(each) > 1 or each[0] in self.bins_]
        templates += self.shorter_templates_
        templates += [(f"{key}:{form}",) for key in self.word_keys_ for form in WORD_FORMS]
        return [tuple(map(self._shown, template)) for template in templates]

    def _added_keys(self) -> list[str]:
        check_is_fitted(self)
        return list(map("|".join, self._added_templates()))

    def _shown(self, name: str) -> str:
        return f"{name}:bin" if name in self.bins_ else name

    def _word_forms(self, table: Table) -> dict[str, Column]:
        words = {key: table.column(key) for key in self.word_keys_}
        return {
            f"{key}:{form}": column.map(function)
            for key, column in words.items()
            for form, function in WORD_FORMS.items()
        }

    def _conjoin(self, table: Table) -> Table:
        forms = self._word_forms(table)
        names = dict.fromkeys(name for template in self.templates_ for name in template)
        columns = {self._shown(n): self._column(table, n) for n in names if n not in forms}
        return table.extend(columns | forms, self._added_templates())

    def _frequent_values(self, given: Table) -> dict[Template, Array]:
        table, frequent = self._conjoin(given), {}
        for template in self._added_templates():
            if template not in given.templates:
                keys = table.keys(template)
                codes, first = factorize(keys)
                frequent[template] = keys[first[np.bincount(codes) >= self.min_count]]
        return frequent

    def _check_loaded(self) -> None:
        are_edges = (edges.ndim == 1 and edges.dtype.kind == "f" for edges in self.bins_.values())
        if not all(self.templates_) or not all(are_edges):
            raise ValueError("it has an empty template, or bins that are not numbers")
        names = {name for template in self.templates_ for name in template}
        if not all(each and names.issuperset(each) for each in self.shorter_templates_):
            raise ValueError("its shorter templates are not parts of its templates")
        for template, kept in (self.frequent_ or {}).items():
            if template not in self._added_templates() or (kept.ndim, kept.dtype) != (1, np.uint64):
                raise ValueError("its frequent values are not hashes of its templates' values")

    def _column(self, table: Table, name: str) -> Column:
        if name not in self.bins_:
            return table.column(name)
        codes, values = table.items.values(name)
        numbers = np.array([np.nan if isinstance(value, str) else value for value in values])
        return Column.binned(numbers, self.bins_[name].tolist()).at(codes)


def _common_columns(table: Table) -> list[str]:
    keys = table.items.keys
    counts = np.bincount(keys.codes[table.items.codes], minlength=len(keys.vocabulary.values))
    uses = dict(zip(keys.vocabulary.values, counts.tolist(), strict=True))
    return sorted(table.column_names(), key=lambda name: -uses.get(name, np.inf))[:MAX_COLUMNS]


def _bin_edges(table: Table, name: str) -> Array:
    codes, values = table.items.values(name)
    if len(values) <= 2 * BINS or codes.max() < 0 or any(isinstance(v, str) for v in values):
        return np.empty(0)
    numbers = np.array(values, dtype=float)[codes[codes >= 0]]
    return np.unique(np.quantile(numbers, np.arange(1, BINS) / BINS))
