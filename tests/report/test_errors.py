import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_quote import Quotation
from sklearn_quote.metrics import quotation_scores
from sklearn_quote.report import quotation_errors

TEXT = "Ana told Rui the bridge is safe. It rains."
GOLD = Quotation([[13, 31]], source=[[0, 3]])


@pytest.mark.parametrize(
    ("predicted", "kinds"),
    [
        ([Quotation([[13, 32]], source=[[0, 8]])], []),
        ([], ["missed"]),
        ([GOLD, GOLD], ["spurious"]),
        ([Quotation([[33, 41]])], ["missed", "spurious"]),
        ([Quotation([[13, 23]], source=[[0, 3]])], ["boundary"]),
        ([Quotation([[13, 31]], source=[[9, 12]])], ["wrong author"]),
        ([Quotation([[13, 23]]), Quotation([[13, 31]])], ["spurious", "wrong author"]),
    ],
)
def test_kinds(predicted, kinds):
    errors = quotation_errors([TEXT], [[GOLD]], [predicted])
    assert [kind for kind, mistakes in errors.items() for _ in mistakes] == kinds


def test_context_is_the_passage_and_whole_words_around_it():
    text = "earlier " * 30 + "it rains" + " afterwards" * 30
    [mistake] = quotation_errors(["", text], [[], [Quotation([[240, 248]])]], [[], []])["missed"]
    assert (mistake.article, mistake.gold.content_text, mistake.predicted) == (1, "it rains", None)
    assert mistake.context == "earlier " * 7 + "it rains" + " afterwards" * 5


spans = st.lists(st.sampled_from([(0, 3), (0, 12), (9, 12), (13, 31), (31, 32)]), max_size=2)
quotations = st.lists(st.builds(Quotation, content=spans, source=spans), max_size=5)


@given(quotations, quotations)
def test_errors_add_up_to_the_whole_measure(gold, predicted):
    errors = quotation_errors([TEXT], [gold], [predicted])
    mistakes = [mistake for kind in errors.values() for mistake in kind]
    forward = quotation_scores([TEXT], [gold], [predicted])["whole"]
    n_predicted = quotation_scores([TEXT], [predicted], [gold])["whole"].support
    n_right = round(forward.recall * forward.support)
    assert sum(mistake.gold is not None for mistake in mistakes) == forward.support - n_right
    assert sum(mistake.predicted is not None for mistake in mistakes) == n_predicted - n_right
