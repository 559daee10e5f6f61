import pytest
from sklearn.base import clone

from sklearn_quote import (
    EntropyGuidedTemplates,
    ETLCommittee,
    ETLTagger,
    MostFrequentLabel,
    TBLTagger,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = [["we", "can"], ["the", "can"], ["they", "can"]] * 20
X = [[{"word": word, "initial": word[0]} for word in words] for words in WORDS]
y = [["PRON", "AUX"], ["DET", "NOUN"], ["PRON", "AUX"]] * 20
BY_WORD, BY_INITIAL = MostFrequentLabel("word"), MostFrequentLabel("initial")
COMMITTEE = ETLCommittee(ETLTagger(), baseline=BY_WORD, n_estimators=2)
TAGGER = TBLTagger(EntropyGuidedTemplates())


def rules_of(model):
    return [tagger.export_rules() for tagger in getattr(model, "estimators_", [model])]


@pytest.mark.parametrize(
    ("model", "name", "value"),
    [
        (COMMITTEE, "estimator__max_features", 0.1),
        (COMMITTEE, "estimator__random_state", 5),
        (COMMITTEE, "estimator__random_state", None),
        (COMMITTEE, "estimator__baseline", BY_INITIAL),
        (TAGGER, "templates__baseline", BY_INITIAL),
        (TAGGER, "templates__target", "pos"),
    ],
)
def test_an_ignored_setting_is_named_and_changes_nothing(model, name, value):
    with pytest.warns(UserWarning, match=f"^{name} is ignored: .*; set the ") as caught:
        fitted = clone(model).set_params(**{name: value}).fit(X, y)
    assert len(caught) == 1
    assert rules_of(fitted) == rules_of(clone(model).fit(X, y))


@pytest.mark.parametrize(
    "model",
    [
        ETLCommittee(n_estimators=2),
        ETLCommittee(ETLTagger(), n_estimators=2, max_features=0.5, random_state=7),
        ETLCommittee(ETLTagger(baseline=BY_INITIAL, max_features=0.7), n_estimators=2),
        ETLCommittee(ETLTagger(baseline=BY_INITIAL), baseline=BY_INITIAL, n_estimators=2),
        TBLTagger(EntropyGuidedTemplates(), baseline=BY_INITIAL, target="pos"),
        TBLTagger(EntropyGuidedTemplates(baseline=BY_WORD, target="pos"), target="pos"),
    ],
)
def test_defaults_and_settings_that_agree_give_no_warning(model):
    clone(model).fit(X, y)
