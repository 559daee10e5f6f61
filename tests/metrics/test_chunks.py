import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import make_scorer
from sklearn.model_selection import cross_val_score

from sklearn_quote import MostFrequentLabel
from sklearn_quote.metrics import chunk_f1, chunk_precision, chunk_recall, chunk_scores
from tests import toy_data


def labellings(prefixes):
    label = st.sampled_from(["O", *(f"{p}-{kind}" for p in prefixes for kind in ("NP", "A-B"))])
    pair = st.one_of(st.tuples(label, label), label.map(lambda same: (same, same)))
    return st.lists(st.lists(pair, min_size=1, max_size=8), min_size=1, max_size=4)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(("scheme", "prefixes"), [("IOB2", "BI"), ("IOBES", "BIES")])
@settings(max_examples=100)
@given(data=st.data())
def test_any_labels_score_as_in_seqeval(scheme, prefixes, strict, data):
    peer, schemes = pytest.importorskip("seqeval.metrics"), pytest.importorskip("seqeval.scheme")
    # The first sample shows the scheme.
    samples = [[(f"{prefixes[-1]}-NP", "O")], *data.draw(labellings(prefixes))]
    y_true, y_pred = ([[pair[side] for pair in each] for each in samples] for side in (0, 1))
    mode = {"mode": "strict", "scheme": getattr(schemes, scheme)} if strict else {}
    for ours, theirs in [
        (chunk_precision, peer.precision_score),
        (chunk_recall, peer.recall_score),
        (chunk_f1, peer.f1_score),
    ]:
        expected = theirs(y_true, y_pred, zero_division=0, **mode)
        assert ours(y_true, y_pred, strict=strict) == pytest.approx(expected)


def test_the_schemes_spell_the_same_chunks():
    iob1, iob2 = [["I-NP", "I-NP", "B-NP", "O", "I-VP"]], [["B-NP", "I-NP", "B-NP", "O", "B-VP"]]
    iobes = [["B-NP", "E-NP", "S-NP", "O", "S-VP"]]
    assert chunk_scores(iob1, iob2) == chunk_scores(iob1, iobes) == (1, 1, 1, 3)


def test_samples_are_weighted_and_no_chunk_crosses_them():
    scores = chunk_scores([["I"], ["I"], []], [["I"], ["O"], []], sample_weight=[1, 3, 1])
    assert scores == (1, 0.25, 0.4, 4)
    assert chunk_scores([], []) == (0, 0, 0, 0)


@pytest.mark.parametrize("labels", [["NOUN"], ["B_NP"], [3], ["O", "O"], "O"])
def test_a_bad_sample_is_named(labels):
    with pytest.raises(ValueError, match=r"sample 1\b"):
        chunk_f1([["O"], ["O"]], [["O"], labels])


def test_it_serves_as_a_scorer():
    X, y = toy_data.sentences([4] * 6)
    scorer = make_scorer(chunk_f1, strict=True)
    assert cross_val_score(MostFrequentLabel("pos"), X, y, cv=2, scoring=scorer).tolist() == [1, 1]
