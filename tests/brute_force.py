"""Slow, obvious solvers: list every legal output and add up its scores."""

from itertools import combinations, pairwise, product


def all_paths(n_tokens, n_labels):
    return list(product(range(n_labels), repeat=n_tokens))


def path_total(path, scores, transitions):
    """Score a path; the last row and column of `transitions` stand for the edges."""
    if len(path) == 0:
        return 0.0
    steps = sum(transitions[a][b] for a, b in pairwise([-1, *path, -1]))
    return steps + sum(scores[place][label] for place, label in enumerate(path))


def all_schedules(intervals):
    """List the sets of intervals, as indices, among which no two overlap."""
    spans = [set(range(int(start), int(end))) for start, end in intervals]
    return [
        chosen
        for size in range(len(spans) + 1)
        for chosen in combinations(range(len(spans)), size)
        if not any(spans[a] & spans[b] for a, b in combinations(chosen, 2))
    ]


def all_trees(n_tokens, single_root=False):
    """List the heads, counting from 1, under which every token descends from the root, 0."""

    def reaches_root(heads, node):
        for _ in heads:
            node = node and heads[node - 1]
        return node == 0

    return [
        list(heads)
        for heads in product(range(n_tokens + 1), repeat=n_tokens)
        if all(reaches_root(heads, node) for node in range(1, n_tokens + 1))
        and not (single_root and heads.count(0) > 1)
    ]
