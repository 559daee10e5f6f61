"""What the perceptron extractor learns from a corpus."""

import pytest

from sklearn_quote import PerceptronQuoteExtractor, Quotation
from tests.articles import articles

CLAIMS = ["the road is open", "the tax will rise", "our school needs a roof", "the port is full"]
UNSEEN = "the museum will close"
# A text with a gap for the claim, its pieces of content, its cue, its source and its kind.
SHAPES = {
    "direct": ("“Now {},” Ana said.", ["“Now {},”"], "said", "Ana", "direct"),
    "indirect": ("Ben said {}.", ["{}"], "said", "Ben", "indirect"),
    "mixed": ("Eva said {} “for good” today.", ["{} “for good” today"], "said", "Eva", "mixed"),
    "interrupted": ("“Sadly,” Joe said, “{}.”", ["“Sadly,”", "“{}.”"], "said", "Joe", "direct"),
    "no source": ("It was reported that {}.", ["that {}"], "reported", "", "indirect"),
    "no cue": ("Kim: “Yes, {}.”", ["“Yes, {}.”"], "", "Kim", "direct"),
    "neither": ("“Well, {}.”", ["“Well, {}.”"], "", "", "direct"),
}


def labelled(shape, claim):
    text, content, cue, source, kind = SHAPES[shape]
    text, fields = text.format(claim), {}
    for role, pieces in {"content": content, "cue": [cue], "source": [source]}.items():
        pieces = [piece.format(claim) for piece in pieces if piece]
        fields[role] = [(text.index(piece), text.index(piece) + len(piece)) for piece in pieces]
        fields[f"{role}_text"] = " ".join(pieces)
    return text, [Quotation(**fields, kind=kind)]


@pytest.fixture(scope="module")
def trained():
    X, y = zip(*(labelled(shape, claim) for shape in SHAPES for claim in CLAIMS), strict=True)
    return PerceptronQuoteExtractor().fit(X, y)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_quotation_is_learned(trained, shape):
    text, [gold] = labelled(shape, UNSEEN)
    [[found]] = trained.predict([text])
    for field in ("content", "cue", "source", "content_text", "cue_text", "source_text", "kind"):
        assert getattr(found, field) == getattr(gold, field)


def test_nested_gold_is_reduced_to_the_outermost_with_a_count():
    X, y = articles([2] * 5)
    nested = [list(quotations) for quotations in y]
    for quotations in nested[:3]:
        [(start, end)] = quotations[0].content
        quotations.insert(0, Quotation(content=[(start + 9, end)]))
    with pytest.warns(UserWarning, match=r"\b3\b") as caught:
        extractor = PerceptronQuoteExtractor().fit(X, nested)
    assert len(caught) == 1
    assert extractor.score(X, y) == 1


@pytest.mark.filterwarnings("error::UserWarning")
def test_disjoint_gold_is_learned_without_a_warning():
    X, y = articles([2] * 5)
    assert PerceptronQuoteExtractor().fit(X, y).score(X, y) == 1


def test_a_corpus_without_quotations_is_refused():
    with pytest.raises(ValueError, match="nothing to learn"):
        PerceptronQuoteExtractor().fit(["Rain fell all week."], [[]])
