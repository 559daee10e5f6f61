"""Learning from corpora whose guidelines differ, or that label no speakers."""

from dataclasses import replace
from pathlib import Path

import pytest

import sklearn_quote as sq
from sklearn_quote import PerceptronQuoteExtractor, Quotation
from tests.articles import articles

NAMES = ["Ana", "Ben", "Eva", "Joe", "Kim", "Tom"]


def sentences(rest, cue=None, content=None):
    """Each name before `rest`, labelled if a cue and a content are given."""
    X = [f"{name} {rest}" for name in NAMES]
    if cue is None:
        return X, [[] for _ in X]
    spans = [[(X[0].index(part), X[0].index(part) + len(part))] for part in (content, cue)]
    return X, [[Quotation(*spans, source=[(0, 3)])] for _ in X]


def joined(*corpora):
    return [text for X, _ in corpora for text in X], [each for _, y in corpora for each in y]


SAID = sentences("said the road is open.", "said", "the road is open")
WISH = "wants to sell the boat."
OWN = joined(SAID, SAID, sentences(WISH))
TAIL = sentences("said the port is shut, sighing loudly.", "said", "the port is shut")
OTHER = joined(*[sentences(WISH, "wants", "to sell the boat"), TAIL] * 5)
X, Y = joined(OWN, OTHER)
IS_AUXILIARY = [number >= len(OWN[0]) for number in range(len(X))]


def test_auxiliary_articles_teach_only_where_they_do_not_disagree():
    extractor = PerceptronQuoteExtractor().fit(X, Y, auxiliary=IS_AUXILIARY)
    assert PerceptronQuoteExtractor().fit(X, Y).predict([f"Max {WISH}"])[0] != []
    assert extractor.predict([f"Max {WISH}"])[0] == []
    assert PerceptronQuoteExtractor().fit(*OWN).score(*TAIL) == 0
    assert extractor.score(*TAIL) == 1
    for model in extractor.stages_["proposer"].models_.models.values():
        assert not any(name.startswith("auxiliary") for name in model.features.names())


@pytest.mark.parametrize(
    ("settings", "flags", "message"),
    [
        ({}, [True], "True or False for each of 78"),
        ({}, ["no"] * len(X), "True or False"),
        ({}, [True] * len(X), "every article is auxiliary"),
        ({"proposer": sq.TaggingProposer()}, IS_AUXILIARY, "need a CandidateProposer"),
    ],
)
def test_flags_that_cannot_be_honoured_are_refused(settings, flags, message):
    with pytest.raises(ValueError, match=message):
        PerceptronQuoteExtractor(**settings).fit(X, Y, auxiliary=flags)


def test_a_corpus_with_no_speakers_does_not_teach_that_there_are_none():
    text = "Mayor Ann Lee left early. She said it was late."
    gold = Quotation([(35, 46)], [(30, 34)], [(26, 29)])
    named = [text] * 10, [[replace(gold, speaker="Ann Lee")]] * 10
    unlabelled = joined(articles([2]), ([text] * 100, [[gold]] * 100))
    [[found]] = PerceptronQuoteExtractor().fit(*joined(named, unlabelled)).predict([text])
    assert found.speaker == "Ann Lee"


def test_a_model_of_version_1_is_adapted_with_its_own_proposer():
    extractor = sq.load_extractor(Path(__file__).parents[1] / "model_files/v1/extractor.model")
    assert extractor.partial_fit(*SAID).score(*articles([3, 3])) > 0.8
    assert type(extractor.stages_["proposer"]) is sq.TaggingProposer
    assert type(extractor.fit(*SAID).stages_["proposer"]) is sq.CandidateProposer


def test_content_may_have_any_number_of_pieces():
    text = "Ana said “yes” on Monday, “no” on Tuesday, “maybe” on Friday and “never” today."
    pieces = [(start, text.index("”", start) + 1) for start, c in enumerate(text) if c == "“"]
    gold = Quotation(pieces, [(4, 8)], [(0, 3)])
    [[found]] = PerceptronQuoteExtractor().fit([text] * 3, [[gold]] * 3).predict([text])
    assert found.content == gold.content
