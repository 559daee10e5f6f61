"""Rule templates chosen by a decision tree."""

import math
import warnings
from collections import defaultdict
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from sklearn_quote._core.base import RaggedEstimator
from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.samples import as_samples
from sklearn_quote._core.table import Column, Table
from sklearn_quote.features._induction import best_templates, entropy_tree, induce_paths
from sklearn_quote.tbl._baseline import fit_baseline
from sklearn_quote.tbl._labels import label_column, predicted_column
from sklearn_quote.tbl._most_frequent_label import MostFrequentLabel
from sklearn_quote.tbl._notation import MAX_OFFSET, Template, Test

# Each baseline label's tree is fitted on at most this many tokens. Its gains are scaled to all.
MAX_ROWS_PER_TREE = 30_000


class EntropyGuidedTemplates(RaggedEstimator):
    """Induce templates for `TBLTagger` from a decision tree.

    The tree predicts a token's label from a window of its columns and of its neighbours' right
    labels. Its root splits on the baseline's label, with one scikit-learn tree under each. Every
    split gives a template: the distinct features on the path to it.

    Parameters
    ----------
    baseline : estimator, default=None
        None means ``MostFrequentLabel("word")``. Inside a `TBLTagger`, the tagger's is used.
    target : str, default="label"
        What the templates call the column of labels. Inside a `TBLTagger`, the tagger's is used.
    tree : DecisionTreeClassifier, default=None
        None means the entropy criterion, ``min_samples_leaf=10`` and ``max_depth=12``.
    window : int, default=3
        How many neighbours the tree sees on each side.
    max_size : int, default=5
        The most tests in a template, with that of the token's own label.
    max_templates : int, default=150
        Keep this many templates, those whose splits gain the most information.
    max_features : float, default=1.0
        The share of the neighbours' features, drawn at random, that the tree may use.
    subsample : float, default=1.0
        The share of the `max_templates` best templates, drawn at random, that is kept.
    random_state : int, RandomState or None, default=0

    Attributes
    ----------
    templates_ : list of Template
        The shortest first.
    """

    _defaults: ClassVar = {"baseline": MostFrequentLabel, "tree": entropy_tree}

    def __init__(
        self,
        *,
        baseline: Any = None,
        target: str = "label",
        tree: DecisionTreeClassifier | None = None,
        window: int = 3,
        max_size: int = 5,
        max_templates: int = 150,
        max_features: float = 1.0,
        subsample: float = 1.0,
        random_state: Any = 0,
    ) -> None:
        self.baseline = baseline
        self.target = target
        self.tree = tree
        self.window = window
        self.max_size = max_size
        self.max_templates = max_templates
        self.max_features = max_features
        self.subsample = subsample
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the baseline, grow the tree, and keep its templates."""
        table, y = Table.of(X), as_samples(y, "y")
        gold = label_column(table, y)
        baseline = fit_baseline(self._resolved("baseline"), table, X, y)
        return self._induce(table, predicted_column(baseline, table, X), gold)

    def export_tree(self) -> str:
        """Draw the tree, one split a line, without leaves or values. Equal branches are merged."""
        check_is_fitted(self)
        return "".join(f"{'|   ' * (len(path) - 1)}{Template(path[-1:])}\n" for path in self.paths_)

    def _induce(self, table: Table, initial: Column, gold: Column) -> Self:
        """Choose the templates, given the baseline's labels and the right ones."""
        check_number(self, "window", 0, MAX_OFFSET, whole=True)
        check_number(self, "max_size", 1, whole=True)
        check_number(self, "max_templates", 1, whole=True)
        check_number(self, "max_features", 0, 1)
        check_number(self, "subsample", 0, 1)
        for key in table.vectors.blocks:
            warnings.warn(f"{key!r} is ignored: a rule cannot test a vector", stacklevel=2)
        random = check_random_state(self.random_state)
        root = (self.target, (0,))
        gains = self._path_gains(table, initial, gold, root, random)

        best = best_templates(gains, self.max_templates - 1)
        kept = _random_subset(best, self.subsample, random)
        paths = [(root,), *((root, *sorted(path[1:])) for path in kept)]
        self.templates_ = [Template(path) for path in sorted(paths, key=len)]
        self.paths_ = sorted({(root,), *gains})
        return self

    def _path_gains(
        self, table: Table, initial: Column, gold: Column, root: Test, random: np.random.RandomState
    ) -> dict[tuple[Test, ...], float]:
        """Fit a tree for each baseline label, and sum the information gain of each path."""
        columns = {name: table.column(name) for name in table.column_names()} | {self.target: gold}
        window = range(-self.window, self.window + 1)
        neighbours = {offset: table.neighbours(offset) for offset in window}
        neighbour_tests = [(name, (offset,)) for offset in window if offset for name in columns]
        tests: list[Test] = [(name, (0,)) for name in columns if name != self.target]
        tests += _random_subset(neighbour_tests, self.max_features, random)

        gains: dict[tuple[Test, ...], float] = defaultdict(float)
        for label in np.unique(initial.codes):
            all_rows = np.flatnonzero(initial.codes == label)
            rows = np.sort(random.permutation(all_rows)[:MAX_ROWS_PER_TREE])
            features = {
                (name, offsets): columns[name].at(neighbours[offsets[0]][rows])
                for name, offsets in tests
            }
            tree = self._resolved("tree")
            found = induce_paths(features, gold.codes[rows], tree, self.max_size - 1, random)
            scale = len(all_rows) / len(rows)
            for path, gain in found.items():
                gains[root, *path] += gain * scale
        return gains


def _random_subset(items: list[Any], share: float, random: np.random.RandomState) -> list[Any]:
    """Draw a share of `items`, rounded up, and keep their order."""
    count = math.ceil(share * len(items))
    return [items[position] for position in np.sort(random.permutation(len(items))[:count])]
