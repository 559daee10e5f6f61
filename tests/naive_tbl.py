"""Transformation-based learning done the slow, obvious way."""

from itertools import product

from sklearn.base import BaseEstimator

from sklearn_quote.tbl import Rule


class GivenLabels(BaseEstimator):
    """A baseline from outside the package, which reads each token's "guess"."""

    def fit(self, X, y):
        return self

    def predict(self, X):
        return [[token["guess"] for token in sentence] for sentence in X]


def seen(sentence, labels, place, test):
    """The values that a test finds around a token."""
    column, offsets = test
    values = labels if column == "label" else [token.get(column) for token in sentence]
    return {values[place + o] if 0 <= place + o < len(values) else None for o in offsets}


def apply(rule, X, y):
    def holds(sentence, labels, place):
        pairs = zip(rule.template.tests, rule.values, strict=True)
        return all(value in seen(sentence, labels, place, test) for test, value in pairs)

    return [
        [rule.label if holds(sentence, labels, n) else label for n, label in enumerate(labels)]
        for sentence, labels in zip(X, y, strict=True)
    ]


def count_right(y, gold, weights=None):
    samples = zip(y, gold, weights or [1] * len(y), strict=True)
    return sum(
        weight * sum(a == b for a, b in zip(labels, answers, strict=True))
        for labels, answers, weight in samples
    )


def candidates(templates, X, y, gold):
    """The rules that repair some error, in the order that breaks ties."""
    for template in templates:
        found = {
            (values, right)
            for sentence, labels, answers in zip(X, y, gold, strict=True)
            for n, right in enumerate(answers)
            if labels[n] != right
            for values in product(*(seen(sentence, labels, n, test) for test in template.tests))
        }
        for values, label in sorted(found, key=lambda f: ([v or "" for v in f[0]], f[1])):
            yield Rule(template, values, "label", label)


def learn(templates, X, gold, min_score, evolve=False, weights=None):
    """Return the rules with their scores, and the labels that they leave."""
    y, learned = GivenLabels().predict(X), []
    sizes = sorted({len(template.tests) for template in templates})
    stages = [[t for t in templates if len(t.tests) == n] for n in sizes] if evolve else [templates]
    for stage in stages:
        while True:
            before = count_right(y, gold, weights)
            scored = [
                (rule, count_right(apply(rule, X, y), gold, weights) - before)
                for rule in candidates(stage, X, y, gold)
            ]
            rule, score = max(scored, key=lambda pair: pair[1], default=(None, 0))
            if score < min_score:
                break
            learned.append((rule, score))
            y = apply(rule, X, y)
    return learned, y
