"""The parser's array code, against slow and obvious versions."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from sklearn_quote._core.samples import offsets_of, owners
from sklearn_quote.tagging._arcs import MAX_ARC_LENGTH, ROOT, _count_same_tag_between
from sklearn_quote.tagging._dependency_parser import _sentences
from sklearn_quote.tagging._first_parse import NO_TOKEN, _sibling_features, _subtree_features

MAX_OUTER_DISTANCE = 19


@st.composite
def forests(draw, longest=25):
    """A batch's offsets, and each token's head across the batch and its tag."""
    offsets = offsets_of(draw(st.lists(st.integers(0, longest), min_size=1, max_size=3)))
    random = np.random.default_rng(draw(st.integers(0, 999)))
    parse = np.full(offsets[-1], ROOT)
    for start, length in zip(offsets, np.diff(offsets), strict=False):
        order = start + random.permutation(length)
        for place, token in enumerate(order):
            parse[token] = random.choice([ROOT, *order[:place]])
    return offsets, parse, random.integers(3, size=len(parse), dtype=np.int32)


def between(a, b):
    return range(min(a, b) + 1, max(a, b))


def ancestry(parse, token):
    return [] if token == ROOT else [token, *ancestry(parse, parse[token])]


@given(forests())
def test_subtree_features(forest):
    _, parse, tags = forest
    is_word, tokens = tags > 0, range(len(parse))
    for token, features in enumerate(_subtree_features(parse, is_word).T.tolist()):
        children = [each for each in tokens if parse[each] == token and is_word[each]]
        first, second, *_ = [each for each in children if each < token] + [NO_TOKEN] * 2
        last = max((each for each in children if each > token), default=NO_TOKEN)
        below = [each for each in tokens if token in ancestry(parse, each)]
        assert features == [first, second, last, min(below), max(below), len(children)]


def slow_sibling_features(parse, tags, head, dependent):
    if head == ROOT:
        return [NO_TOKEN, NO_TOKEN, 0, 0]
    children = sorted(np.flatnonzero(parse == head), key=lambda each: abs(each - dependent))
    inner = [each for each in children if each in between(head, dependent)]
    outer = [
        each
        for each in children
        if dependent in between(head, each) and abs(each - dependent) <= MAX_OUTER_DISTANCE
    ]
    span = {head, dependent, *between(head, dependent)}
    return [
        [*inner, NO_TOKEN][0],
        [*outer, NO_TOKEN][0],
        sum(tags[each] == tags[dependent] for each in inner),
        sum(parse[each] not in span for each in between(head, dependent)),
    ]


@given(forests())
def test_sibling_features(forest):
    offsets, parse, tags = forest
    starts, tokens = offsets[owners(offsets)], range(len(parse))
    arcs = [(ROOT if h == d else h, d) for d in tokens for h in tokens if starts[h] == starts[d]]
    heads, dependents = np.array(arcs, dtype=np.int64).reshape(-1, 2).T.copy()
    found = _sibling_features(parse, tags, heads, dependents, starts).T.tolist()
    assert found == [slow_sibling_features(parse, tags, *arc) for arc in arcs]


@given(st.lists(st.integers(0, 2), min_size=1, max_size=15))
def test_count_same_tag_between(tags):
    # The far end of an arc from the root is the place before the first token.
    pairs = [(near, far) for near in range(len(tags)) for far in range(-1, len(tags))]
    found = _count_same_tag_between(
        np.array(tags), np.argsort(tags, kind="stable"), *np.transpose(pairs)
    )
    assert found.tolist() == [
        min(sum(tags[each] == tags[near] for each in between(near, far)), 2) for near, far in pairs
    ]


@given(forests(longest=3 * MAX_ARC_LENGTH))
@example((np.array([0, 70]), np.array([69] * 69 + [ROOT]), None))
@example((np.array([0, 70]), np.array([ROOT] + [0] * 69), None))
def test_candidates_hold_the_root_and_the_gold_head_once(forest):
    offsets, parse, _ = forest
    sentences = _sentences([[{"word": "a", "pos": "X"}] * n for n in np.diff(offsets)])
    heads, dependents = sentences.candidate_arcs(parse)
    for token, gold in enumerate(parse):
        candidates = heads[dependents == token].tolist()
        assert len(set(candidates)) == len(candidates)
        assert {ROOT, gold} <= set(candidates)
        for head in set(candidates) - {ROOT, gold}:
            assert 0 < abs(head - token) <= MAX_ARC_LENGTH
            assert sentences.starts[head] == sentences.starts[token]
