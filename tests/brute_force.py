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
