"""Templates from the paths of a decision tree, for ETL and for the perceptron alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column

# Rarer values share one rank: a tree would otherwise split on words that it saw once.
COMMONEST_VALUES = 200
Name = TypeVar("Name")


def entropy_tree() -> DecisionTreeClassifier:
    """The default tree."""
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=10, max_depth=12)


def induce_paths(
    columns: Mapping[Name, Column],
    targets: Array,
    tree: DecisionTreeClassifier,
    max_size: int,
    random: np.random.RandomState,
) -> dict[tuple[Name, ...], float]:
    """Grow a tree, and list the distinct columns on the path to each of its splits, in order.

    Each path comes with the information that its splits gained, summed over the rows.
    """
    if not isinstance(tree, DecisionTreeClassifier):
        raise ValueError(f"tree must be a DecisionTreeClassifier, not {tree!r}")
    gains: dict[tuple[Name, ...], float] = defaultdict(float)
    if not columns or len(targets) == 0:
        return gains
    targets = np.unique(targets, return_inverse=True)[1]
    ranks = np.empty((len(targets), len(columns)), dtype=np.float32, order="F")
    for place, column in enumerate(columns.values()):
        ranks[:, place] = rank_values(column.codes, targets)
    tree = clone(tree)
    if tree.random_state is None:
        tree.set_params(random_state=random.randint(2**31 - 1))
    names = list(columns)
    for path, gain in paths(tree.fit(ranks, targets).tree_, max_size):
        gains[tuple(names[place] for place in path)] += gain
    return gains


def best_templates(paths: Mapping[tuple[Name, ...], float], most: int) -> list[tuple[Name, ...]]:
    """Make one template of the paths with the same columns; list those that gain most first."""
    gains: dict[frozenset[Name], float] = defaultdict(float)
    templates: dict[frozenset[Name], tuple[Name, ...]] = {}
    for path, gain in paths.items():
        gains[frozenset(path)] += gain
        templates.setdefault(frozenset(path), path)
    return [templates[key] for key in sorted(gains, key=lambda key: -gains[key])[:most]]


def rank_values(codes: Array, targets: Array) -> Array:
    """Order a column's values so that thresholds separate the classes well.

    scikit-learn's tree has no categorical splits. Values are placed along the first principal
    component of their class rates, which for two classes is the rate itself.
    """
    counts = np.bincount(codes + 1)
    commonest = np.argsort(-counts, kind="stable")[:COMMONEST_VALUES]
    groups = np.full(len(counts), len(commonest))
    groups[commonest] = np.arange(len(commonest))
    groups, shape = groups[codes + 1], (len(commonest) + 1, targets.max() + 1)
    table = np.bincount(groups * shape[1] + targets, minlength=shape[0] * shape[1]).reshape(shape)
    sizes, prior = table.sum(axis=1, keepdims=True), table.sum(axis=0) / len(targets)
    rates = (table + prior) / (sizes + 1) - prior
    direction = np.linalg.eigh(rates.T @ (rates * sizes))[1][:, -1]
    # An eigenvector's sign, and its last digits, depend on the linear algebra library.
    direction *= np.sign(direction[np.argmax(np.abs(direction).round(6))])
    return np.argsort(np.argsort((rates @ direction).round(9), kind="stable"))[groups]


def paths(nodes: Any, max_size: int) -> Iterator[tuple[tuple[int, ...], float]]:
    """Yield the features from the root to each split of a fitted ``tree_``, and its gain."""
    information = nodes.impurity * nodes.weighted_n_node_samples
    left, right, features = nodes.children_left, nodes.children_right, nodes.feature
    pending: list[tuple[int, tuple[int, ...]]] = [(0, ())]
    while pending:
        node, above = pending.pop()
        path = above if features[node] in above else (*above, int(features[node]))
        if left[node] >= 0 and len(path) <= max_size:
            yield path, information[node] - information[left[node]] - information[right[node]]
            pending += [(right[node], path), (left[node], path)]
