import subprocess
import sys
from types import SimpleNamespace

import pytest
from matplotlib import pyplot
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline

from sklearn_quote import ChainCRF, MostFrequentLabel, Quotation, TBLTagger, TokenFeatures
from sklearn_quote.metrics import quotation_scores
from sklearn_quote.report import (
    FeatureWeightsDisplay,
    QuotationPrecisionRecallDisplay,
    RuleCurveDisplay,
    TokenConfusionDisplay,
    TokenPrecisionRecallDisplay,
    top_features,
)

X = [[{"word": word} for word in text.split()] for text in ["the can", "we can", "we can"] * 3]
Y = [["D", "N"], ["P", "V"], ["P", "V"]] * 3
TEXTS = ["one two six ten"]


def word(number, confidence=None):
    return Quotation([[4 * number, 4 * number + 3]], confidence=confidence)


@pytest.fixture(autouse=True)
def _figures():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def crf():
    return ChainCRF().fit(X, Y)


def test_each_point_is_the_whole_measure_at_its_threshold():
    gold, found = (
        [word(0), word(1), word(2)],
        [word(0, 0.2), word(0, 0.9), word(3, 0.5), word(1, 0.5)],
    )
    extractor = SimpleNamespace(predict=lambda X: [found])
    display = QuotationPrecisionRecallDisplay.from_estimator(extractor, TEXTS, [gold])
    assert display.thresholds.tolist() == [0.2, 0.5, 0.9]
    for threshold, (recall, precision) in zip(
        display.thresholds, display.line_.get_xydata(), strict=False
    ):
        kept = [quotation for quotation in found if quotation.confidence >= threshold]
        scores = quotation_scores(TEXTS, [gold], [kept])["whole"]
        assert (precision, recall) == pytest.approx(scores[:2])


@pytest.mark.parametrize("found", [[], [word(1, 0.5)]])
def test_nothing_right_has_no_area(found):
    display = QuotationPrecisionRecallDisplay.from_predictions(TEXTS, [[word(0)]], [found])
    assert display.average_precision == 0


def test_token_curve(crf):
    scores = [[0.9, 0.8], [0.1, 0.3]]
    display = TokenPrecisionRecallDisplay.from_predictions(
        [["N", "V"], ["V", "N"]], scores, pos_label="N"
    )
    expected = average_precision_score([1, 0, 0, 1], [0.9, 0.8, 0.1, 0.3])
    assert display.average_precision == pytest.approx(expected)
    second = TokenPrecisionRecallDisplay.from_estimator(
        crf, X, Y, pos_label="P", name="CRF", ax=display.ax_
    )
    assert second.figure_ is display.figure_
    assert [text.get_text() for text in second.ax_.get_legend().get_texts()] == [
        "AP = 0.83",
        "CRF (AP = 1.00)",
    ]


def test_confusion_has_a_row_for_each_true_label():
    tagger = MostFrequentLabel("word").fit(X, Y)
    display = TokenConfusionDisplay.from_estimator(tagger, X, Y, labels=["V", "N"])
    assert display.im_.get_array().tolist() == [[6, 0], [3, 0]]
    shares = TokenConfusionDisplay.from_estimator(tagger, X, Y, normalize="true")
    assert shares.confusion_matrix[shares.display_labels.index("N")].tolist() == [0, 0, 0, 1]


def test_rule_curve_runs_from_the_baseline_to_the_tagger():
    pipeline = make_pipeline(TokenFeatures(), TBLTagger(templates=["label[-1] label[0]"])).fit(X, Y)
    display = RuleCurveDisplay.from_estimator(pipeline, X, Y)
    assert display.line_.get_ydata() == pytest.approx([15 / 18, 1])
    stages = pipeline[-1].staged_predict(pipeline[0].transform(X))
    assert RuleCurveDisplay.from_predictions(Y, stages).scores == pytest.approx(display.scores)


def test_bars_are_the_top_features(crf):
    display = FeatureWeightsDisplay.from_estimator(crf, n=2, labels=["P", "D"])
    assert [panel.get_title() for panel in display.axes_] == ["P", "D"]
    for panel in display.axes_:
        names = [text.get_text() for text in panel.get_yticklabels()]
        bars = list(zip(names, [bar.get_width() for bar in panel.patches], strict=True))
        assert bars == top_features(crf, n=2)[panel.get_title()]


def test_dollar_signs_start_no_formula():
    label = r"$\nonsense{$"
    y = [[label, "O"]]
    for display in (
        TokenConfusionDisplay.from_predictions(y, y),
        TokenPrecisionRecallDisplay.from_predictions(y, [[1, 0]], pos_label=label, name=label),
        RuleCurveDisplay.from_predictions(y, [y], name=label),
        FeatureWeightsDisplay({label: [(label, 1.0)]}).plot(),
    ):
        display.figure_.canvas.draw()
        assert any(label in text.get_text() for text in display.figure_.findobj(pyplot.Text))


def test_what_cannot_be_plotted_is_named(crf):
    with pytest.raises(ValueError, match="needs a confidence"):
        QuotationPrecisionRecallDisplay.from_predictions(TEXTS, [[word(0)]], [[word(0)]])
    with pytest.raises(ValueError, match="nothing to find"):
        QuotationPrecisionRecallDisplay.from_predictions(TEXTS, [[]], [[word(0, 0.5)]])
    with pytest.raises(ValueError, match="pos_label must be one of"):
        TokenPrecisionRecallDisplay.from_estimator(crf, X, Y, pos_label="Z")
    with pytest.raises(ValueError, match="no list of rules"):
        RuleCurveDisplay.from_estimator(crf, X, Y)
    with pytest.raises(ValueError, match="labels must be among"):
        FeatureWeightsDisplay.from_estimator(crf, labels=["Z"])


def test_missing_matplotlib_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r"sklearn-quote\[plot\]"):
        TokenConfusionDisplay.from_predictions(Y, Y)


def test_the_command_line_imports_neither_plots_nor_clustering():
    code = (
        "import sys, sklearn_quote.cli; print({'matplotlib', 'sklearn.cluster'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
