from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote import TBLTagger
from sklearn_quote.tbl import Rule, Template, _trainer
from tests import naive_tbl
from tests.naive_tbl import GivenLabels

offsets = st.lists(st.integers(-2, 2), min_size=1, max_size=3).map(tuple)
tests = st.just(("label", (0,))) | st.tuples(st.sampled_from(["label", "word", "pos"]), offsets)
templates = st.lists(tests, min_size=1, max_size=3).map(lambda each: Template(tuple(each)))
template_sets = st.lists(templates, min_size=1, max_size=4, unique=True)
sizes = st.lists(st.integers(0, 7), max_size=5)
seeds = st.integers(0, 10**6)


@st.composite
def rules(draw):
    template = draw(templates)
    choices = {"label": "ABCZ", "word": "abcz", "pos": "mn"}
    values = (draw(st.sampled_from([*choices[column], None])) for column, _ in template.tests)
    return Rule(template, tuple(values), "label", draw(st.sampled_from("ABCZ")))


def corpus(sizes, seed):
    """Few values, so that rules overlap and tie. Some tokens lack a column."""
    pick = Random(seed).choice
    X = [
        [
            {"word": pick("cab"), "guess": pick("BAC")} | pick([{}, {"pos": "n"}, {"pos": "m"}])
            for _ in range(size)
        ]
        for size in sizes
    ]
    X.append([{"word": "a", "guess": "A", "pos": "n"}])
    return X, [[pick("CBA") for _ in sentence] for sentence in X]


def check_training(templates, X, y, min_score, evolve=False, weights=None):
    tagger = TBLTagger(templates, baseline=GivenLabels(), min_score=min_score, evolve=evolve)
    expected, labels = naive_tbl.learn(templates, X, y, min_score, evolve, weights)
    learned = [(rule, rule.score) for rule in tagger.fit(X, y, weights).rules_]
    assert learned == [(rule, round(score)) for rule, score in expected]
    assert tagger.predict(X).tolist() == labels
    return expected


@pytest.mark.parametrize("evolve", [False, True])
@given(template_sets, sizes, seeds, st.integers(1, 2))
def test_it_learns_the_naive_trainers_rules(evolve, templates, sizes, seed, min_score):
    check_training(templates, *corpus(sizes, seed), min_score, evolve)


@pytest.mark.parametrize(
    "choices",
    [
        [0, 1, 2, 5],
        [0, 1, 2**31 - 1, 10**12],
        [0, 1, Fraction(1, 10), Fraction(1, 3), Fraction(2, 3), Fraction(9, 10), Fraction(7, 4)],
    ],
    ids=["whole", "large", "fractional"],
)
@given(template_sets, sizes, seeds, st.integers(1, 2), st.booleans())
def test_weighted_rules_are_the_naive_trainers(choices, templates, sizes, seed, min_score, evolve):
    X, y = corpus(sizes, seed)
    # The last sample has every column, so it must stay.
    weights = [*Random(seed).choices(choices, k=len(sizes)), 1]
    check_training(templates, X, y, min_score, evolve, weights)


@given(template_sets, sizes, seeds)
def test_a_whole_weight_is_as_many_copies(templates, sizes, seed):
    X, y = corpus(sizes, seed)
    weights = [*Random(seed).choices(range(4), k=len(sizes)), 1]
    copies = [number for number, weight in enumerate(weights) for _ in range(weight)]
    tagger = TBLTagger(templates, baseline=GivenLabels())
    expected = tagger.fit([X[n] for n in copies], [y[n] for n in copies]).export_rules()
    assert tagger.fit(X, y, weights).export_rules() == expected


@given(template_sets, sizes, seeds)
def test_growing_the_arrays_changes_nothing(templates, sizes, seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_trainer, "INSTANCES_PER_CALL", 1)
        check_training(templates, *corpus(sizes, seed), min_score=1)


@pytest.mark.parametrize("seed", range(2))
def test_a_corpus_long_enough_for_the_label_index_to_lag(seed):
    # The wide offset pads the samples, and the index may lag by a hundredth of all rows.
    texts = ["label[0] label[-1] label[1]", "label[-2,-1] word[0]", "label[1] word[50]"]
    assert len(check_training(list(map(Template.parse, texts)), *corpus([6] * 12, seed), 1)) > 5


@given(st.lists(rules(), max_size=8), sizes, seeds, st.sampled_from([0, 60]))
def test_rules_apply_as_the_naive_applier_has_it(rules, sizes, seed, more_sentences):
    tagger = TBLTagger(baseline=GivenLabels(), max_rules=0).fit(*corpus([], 0))
    tagger.load_rules("\n".join(map(str, rules)))
    X, y = corpus(sizes + [5] * more_sentences, seed)
    stages = [GivenLabels().predict(X)]
    fired = [[[] for _ in sentence] for sentence in X]
    for rule in rules:
        stages.append(naive_tbl.apply(rule, X, stages[-1]))
        for lists, before, after in zip(fired, *stages[-2:], strict=True):
            for each, old, new in zip(lists, before, after, strict=True):
                each += [rule] * (old != new)
    assert tagger.predict(X).tolist() == stages[-1]
    assert [stage.tolist() for stage in tagger.staged_predict(X)] == stages
    assert tagger.fired_rules(X).tolist() == fired
    accuracies = [naive_tbl.count_right(stage, y) / sum(map(len, y)) for stage in stages]
    assert tagger.staged_score(X, y).tolist() == pytest.approx(accuracies)
