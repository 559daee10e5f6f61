from random import Random

import pandas as pd
import pytest
from sklearn.base import clone

from sklearn_quote import (
    EntropyGuidedTemplates,
    ETLCommittee,
    ETLTagger,
    MostFrequentLabel,
    StructuredPerceptron,
    TBLTagger,
)
from sklearn_quote.tbl import Template

CAN = [["we", "can"], ["the", "can"], ["they", "can"]] * 2
CAN_TAGS = [["PRON", "AUX"], ["DET", "NOUN"], ["PRON", "AUX"]] * 2


def contextual(seed=0, n_sentences=120):
    """A "b" is labelled by both its neighbours, and any other word by itself."""
    random = Random(seed)
    X = [random.choices("abc", k=6) for _ in range(n_sentences)]
    y = [
        ["X" if "".join(words[max(n - 1, 0) : n + 2]) == "abc" else w for n, w in enumerate(words)]
        for words in X
    ]
    return [[{"word": word} for word in words] for words in X], y


@pytest.fixture
def tagger():
    return TBLTagger(["pos[0] pos[-1]"], target="pos").fit(CAN, CAN_TAGS)


def test_rules_can_be_exported_edited_and_loaded(tagger):
    text = tagger.export_rules()
    assert text == "pos[0]=AUX pos[-1]=DET -> pos[0]=NOUN  # score 2\n"
    assert tagger.load_rules(text).export_rules() == text
    edited = f"\ufeff# mine\r\n{text}\r\nword[0]=we word[-1]=<none> -> pos[0]=NEW # why\r\n"
    assert tagger.load_rules(edited).predict(CAN[:2]).tolist() == [["NEW", "AUX"], ["DET", "NOUN"]]
    assert tagger.load_rules("").predict(CAN[1:2]).tolist() == [["DET", "AUX"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lemma[0]=a -> pos[0]=B", r"rule 'lemma\[0\]=a -> pos\[0\]=B' names the column 'lemma'"),
        ("word[0]=a -> word[0]=B", "must set 'pos'"),
        ("word[0]=a", "line 1: malformed rule"),
    ],
)
def test_bad_rules_are_named_and_leave_the_old_ones(tagger, text, message):
    with pytest.raises(ValueError, match=message):
        tagger.load_rules(text)
    assert tagger.score(CAN, CAN_TAGS) == 1


def test_a_missing_column_is_named():
    with pytest.raises(ValueError, match=r"template 'label\[0\] pos\[1\]' names the column 'pos'"):
        TBLTagger(["label[0] pos[1]"]).fit(CAN, CAN_TAGS)
    with pytest.raises(ValueError, match="no column 'pos'"):
        MostFrequentLabel("pos").fit(CAN, CAN_TAGS)


def test_learning_stops_at_max_rules_or_min_score():
    X, y = contextual()
    y = Random(0).sample(y, len(y))
    rules = TBLTagger(max_rules=30).fit(X, y).rules_
    assert TBLTagger(max_rules=3).fit(X, y).rules_ == rules[:3]
    count = next(n for n, rule in enumerate(rules) if rule.score < rules[1].score)
    assert TBLTagger(min_score=rules[1].score).fit(X, y).rules_ == rules[:count]


def test_the_baseline_may_be_another_learner():
    X, y = contextual()
    baseline = StructuredPerceptron(max_iter=1)
    tagger = TBLTagger(["word[-1] word[0] word[1]"], baseline=baseline, min_score=1).fit(X, y)
    assert not hasattr(baseline, "classes_")
    assert next(tagger.staged_predict(X)).tolist() == baseline.fit(X, y).predict(X).tolist()
    assert baseline.score(X, y) < tagger.score(X, y) == 1


def test_data_frames_and_labels_that_are_numbers():
    X = [pd.DataFrame({"word": words}) for words in CAN]
    y = [[len(tag) for tag in tags] for tags in CAN_TAGS]
    assert TBLTagger().fit(X, y).predict(X).tolist() == y


def test_the_baseline_takes_the_commonest_label_and_the_first_of_a_tie():
    baseline = MostFrequentLabel().fit([list("aaabb")], [list("YZZYX")])
    assert baseline.predict([["a", "b"]]).tolist() == [["Z", "X"]]


def test_the_baseline_guesses_unseen_words_by_shape_and_ending():
    words = {
        "NAME": "Maria Paulo Joana",
        "VERB": "singing talking reading",
        "NOUN": "table chair house river stone",
    }
    X = [text.split() for text in words.values()]
    baseline = MostFrequentLabel().fit(X, [[t] * len(x) for t, x in zip(words, X, strict=True)])
    assert baseline.predict([["Lisbon", "walking", "cup", "%"]])[0] == [*words, "NOUN"]


def test_each_distinct_path_of_the_tree_gives_one_template():
    inducer = EntropyGuidedTemplates(window=1).fit(*contextual())
    path, paths = [], set()
    for line in inducer.export_tree().splitlines():
        path[line.count("|") :] = Template.parse(line.split()[-1]).tests
        paths.add(frozenset(path))
    assert len(paths) == len(inducer.templates_) > 2
    assert paths == {frozenset(template.tests) for template in inducer.templates_}


def test_templates_keep_to_their_limits():
    X, y = contextual()
    inducer = EntropyGuidedTemplates(window=2, max_size=3, max_templates=3)
    templates = inducer.fit(X, Random(0).sample(y, len(y))).templates_
    assert len(templates) == 3
    assert max(len(template.tests) for template in templates) <= 3
    assert all(abs(offset) <= 2 for each in templates for _, (offset,) in each.tests)


def test_etl_is_tbl_on_the_trees_templates():
    X, y = contextual()
    etl = ETLTagger().fit(X, y)
    assert etl.rules_ == TBLTagger(EntropyGuidedTemplates()).fit(X, y).rules_
    assert etl.baseline_.score(*contextual(1)) < etl.score(*contextual(1)) == 1


@pytest.mark.parametrize("model", [TBLTagger(max_rules=20), ETLTagger(cv=3, max_rules=20)])
def test_weight_one_changes_nothing_and_weight_zero_leaves_a_sample_out(model):
    X, y = contextual()
    y = Random(0).sample(y, len(y))
    plain = clone(model).fit(X, y)
    assert clone(model).fit(X, y, [1.0] * len(X)).export_rules() == plain.export_rules()
    extra = [{"word": "c", "pos": "new"}, {"word": "d"}]
    weighted = clone(model).fit([extra, *X], [["Y", "Z"], *y], [0] + [1] * len(X))
    assert weighted.export_rules() == plain.export_rules()
    assert weighted.classes_.tolist() == plain.classes_.tolist()
    assert (weighted.columns_, weighted.templates_) == (plain.columns_, plain.templates_)
    assert weighted.baseline_.labels_ == plain.baseline_.labels_


def test_a_tiny_weight_still_breaks_a_tie():
    X = [["x", "can"], ["y", "can"], ["y", "can"], *[["z", "can"]] * 4]
    y = [["A", "NOUN"]] * 3 + [["A", "AUX"]] * 4
    tagger = TBLTagger(["word[-1]"]).fit(X, y, [2, 2, 1e-300, 1, 1, 1, 1])
    assert [(rule.values, rule.score) for rule in tagger.rules_] == [(("y",), 2), (("x",), 2)]
    assert type(tagger.rules_[0].score) is int


def test_large_and_fractional_weights_together_do_not_overflow(tagger):
    [rule] = tagger.fit(CAN, CAN_TAGS, [0.5, 2e14, 1, 1, 2e14, 1]).rules_
    assert rule.score == pytest.approx(4e14)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 1], "for 6 samples"),
        ([1, 1, -1, 1, 1, 1], "sample 2"),
        ([0] * 6, "every sample_weight is zero"),
        ([1e308] * 6, "sample_weight is too large"),
    ],
)
def test_bad_weights_are_refused(tagger, weights, message):
    with pytest.raises(ValueError, match=message):
        tagger.fit(CAN, CAN_TAGS, weights)


def test_an_error_numbers_samples_as_given_despite_zero_weights(tagger):
    with pytest.raises(ValueError, match="sample 5"):
        tagger.fit(CAN, [*CAN_TAGS[:5], ["PRON"]], [0, 0, 1, 1, 1, 1])


def test_the_committee_is_the_same_for_any_n_jobs_and_keeps_what_all_agree_on():
    X, y = contextual(n_sentences=40)
    y = Random(0).sample(y, len(y))
    one, two = (ETLCommittee(n_estimators=3, n_jobs=n_jobs).fit(X, y) for n_jobs in (1, 2))
    rules = [member.export_rules() for member in one.estimators_]
    assert rules == [member.export_rules() for member in two.estimators_]
    assert len(set(rules)) == 3
    predictions = [member.predict(X) for member in one.estimators_]
    voted = one.predict(X).tolist()
    assert voted == two.predict(X).tolist()
    for labels, *choices in zip(voted, *predictions, strict=True):
        assert all(label in votes for label, *votes in zip(labels, *choices, strict=True))
