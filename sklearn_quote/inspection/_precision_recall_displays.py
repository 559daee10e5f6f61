"""Precision against recall, for quotations and for one token label."""

from typing import Any, Self

import numpy as np

from sklearn_quote._core.messages import one_line
from sklearn_quote._core.quotation import check_articles, check_quotations
from sklearn_quote._core.samples import Array
from sklearn_quote.inspection._axes import axes_or_new, disable_math_text, plain_legend
from sklearn_quote.metrics import quotation_scores
from sklearn_quote.metrics._details import matches
from sklearn_quote.metrics._tokens import paired_labels


class _PrecisionRecall:
    def __init__(
        self, precision: Array, recall: Array, thresholds: Array, *, title: str = ""
    ) -> None:
        self.precision, self.recall, self.thresholds = precision, recall, thresholds
        self.title = title

    @property
    def average_precision(self) -> float:
        """The area under the curve's steps."""
        return float(np.sum(np.abs(np.diff(self.recall)) * self.precision[:-1]))

    def plot(self, ax: Any = None, *, name: str | None = None) -> Self:
        """Draw the curve on `ax` or on a new figure, with `name` in the legend."""
        from sklearn.metrics import PrecisionRecallDisplay

        ax = axes_or_new(ax, (5, 5))
        self.line_ = PrecisionRecallDisplay(self.precision, self.recall).plot(ax).line_
        area = f"AP = {self.average_precision:.2f}"
        self.line_.set_label(f"{one_line(name)} ({area})" if name else area)
        plain_legend(ax, "lower left")
        disable_math_text([ax.set_title(one_line(self.title))])
        ax.grid(alpha=0.3)
        self.ax_, self.figure_ = ax, ax.figure
        return self


class QuotationPrecisionRecallDisplay(_PrecisionRecall):
    """Precision against recall by the ``whole`` measure, as `min_confidence` varies.

    Recall counts the gold quotations that were never predicted, so the curve stops short of 1.

    Parameters
    ----------
    precision, recall : ndarray of shape (n_thresholds + 1,)
        The figures at each threshold, and last a precision of 1 at a recall of 0.
    thresholds : ndarray of shape (n_thresholds,)
        The confidences, rising.
    title : str, default=""
        The plot's title.

    Attributes
    ----------
    line_, ax_, figure_ : matplotlib objects
        The curve, its axes and their figure.
    """

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Any, y: Any, *, name: str | None = None, ax: Any = None
    ) -> Self:
        """Plot a fitted extractor's curve on articles `X`, from its own `min_confidence` up."""
        return cls.from_predictions(X, y, estimator.predict(X), name=name, ax=ax)

    @classmethod
    def from_predictions(
        cls, X: Any, y_true: Any, y_pred: Any, *, name: str | None = None, ax: Any = None
    ) -> Self:
        """Plot the curve of predicted quotations, each of which needs a confidence."""
        texts = check_articles(X)
        predicted = check_quotations(texts, y_pred)
        if any(guess.confidence is None for guesses in predicted for guess in guesses):
            raise ValueError("each predicted quotation needs a confidence")
        # If two predictions match one gold quotation, the more confident one gets the match.
        ranked = [sorted(guesses, key=lambda q: -(q.confidence or 0)) for guesses in predicted]
        pairs = list(matches(texts, y_true, ranked, with_source=True))
        curve = _curve(
            [truth is not None for _, truth in pairs],
            [guess.confidence for guess, _ in pairs],
            n_gold=quotation_scores(texts, y_true, ranked)["whole"].support,
        )
        return cls(*curve, title="Quotations, by confidence").plot(ax, name=name)


class TokenPrecisionRecallDisplay(_PrecisionRecall):
    """Precision against recall of one token label, as the threshold on its probability varies.

    The parameters and attributes are those of :class:`QuotationPrecisionRecallDisplay`.
    """

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        pos_label: Any,
        name: str | None = None,
        ax: Any = None,
    ) -> Self:
        """Plot the curve of `pos_label` for a fitted tagger that has ``predict_proba``."""
        if not hasattr(estimator, "predict_proba"):
            raise ValueError(f"this {type(estimator).__name__} gives no probabilities")
        samples, labels = estimator.predict_proba(X), estimator.classes_.tolist()
        if pos_label not in labels:
            raise ValueError(f"pos_label must be one of {labels}, not {pos_label!r}")
        y_score = [sample[:, labels.index(pos_label)] for sample in samples]
        return cls.from_predictions(y, y_score, pos_label=pos_label, name=name, ax=ax)

    @classmethod
    def from_predictions(
        cls, y_true: Any, y_score: Any, *, pos_label: Any, name: str | None = None, ax: Any = None
    ) -> Self:
        """Plot the curve from each sample's labels, and its tokens' scores for `pos_label`."""
        samples = list(paired_labels(y_true, y_score, None))
        is_right = [label == pos_label for labels, _, _ in samples for label in labels]
        scores = [score for _, scores, _ in samples for score in scores]
        curve = _curve(is_right, scores, n_gold=sum(is_right))
        return cls(*curve, title=f"Tokens labelled {pos_label}").plot(ax, name=name)


def _curve(is_right: list[bool], scores: list[Any], n_gold: float) -> tuple[Array, Array, Array]:
    from sklearn.metrics import precision_recall_curve

    if not n_gold:
        raise ValueError("y_true has nothing to find, so there is no recall to plot")
    if not any(is_right):
        thresholds = np.unique(scores)
        zeros = np.zeros(len(thresholds))
        return np.append(zeros, 1), np.append(zeros, 0), thresholds
    precision, recall, thresholds = precision_recall_curve(is_right, scores)
    # scikit-learn's recall counts only the gold items that have a score; rescale it to all.
    return precision, recall * sum(is_right) / n_gold, thresholds
