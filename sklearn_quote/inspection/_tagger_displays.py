"""Plots of a tagger's confusion matrix, and of its accuracy after each rule."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from sklearn_quote._core.messages import one_line
from sklearn_quote._core.samples import Array
from sklearn_quote.inspection._axes import axes_or_new, disable_math_text, plain_legend
from sklearn_quote.metrics._tokens import paired_labels, token_accuracy


class TokenConfusionDisplay:
    """How often tokens of each label were given each label.

    Parameters
    ----------
    confusion_matrix : ndarray of shape (n_labels, n_labels)
        Counts or shares, with a row for each true label.
    display_labels : list
        The labels, in that order.

    Attributes
    ----------
    im_, ax_, figure_ : matplotlib objects
        The image, its axes and their figure.
    """

    def __init__(self, confusion_matrix: Array, *, display_labels: Sequence[Any]) -> None:
        self.confusion_matrix, self.display_labels = confusion_matrix, display_labels

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        labels: Sequence[Any] | None = None,
        normalize: str | None = None,
        ax: Any = None,
    ) -> Self:
        """Plot a fitted tagger's confusions on `X`. See `from_predictions` for the options."""
        y_pred = estimator.predict(X)
        return cls.from_predictions(y, y_pred, labels=labels, normalize=normalize, ax=ax)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_pred: Any,
        *,
        labels: Sequence[Any] | None = None,
        normalize: str | None = None,
        ax: Any = None,
    ) -> Self:
        """Plot the confusions; `labels` and `normalize` are as in ``confusion_matrix``."""
        from sklearn.metrics import confusion_matrix

        samples = list(paired_labels(y_true, y_pred, None))
        gold = [label for sample, _, _ in samples for label in sample]
        predicted = [label for _, sample, _ in samples for label in sample]
        if not gold:
            raise ValueError("there are no tokens to plot")
        shown = sorted({*gold, *predicted}) if labels is None else list(labels)
        matrix = confusion_matrix(gold, predicted, labels=shown, normalize=normalize)
        return cls(matrix, display_labels=shown).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the matrix on `ax` or on a new figure."""
        from sklearn.metrics import ConfusionMatrixDisplay

        matrix = np.asarray(self.confusion_matrix)
        side = min(max(4.5, 1.5 + 0.5 * len(matrix)), 30)
        ax = axes_or_new(ax, (side, side))
        names = [one_line(str(label)) for label in self.display_labels]
        are_counts = matrix.dtype.kind in "iu"
        display = ConfusionMatrixDisplay(matrix, display_labels=names).plot(
            ax=ax,
            cmap="Blues",
            colorbar=False,
            xticks_rotation="vertical",
            values_format="d" if are_counts else ".2f",
            # On a linear scale, the commonest label would leave every other cell white.
            im_kw={"norm": "symlog"} if are_counts else None,
            text_kw={"fontsize": "small"},
        )
        for text, value in zip(display.text_.flat, matrix.flat, strict=True):
            text.set(visible=bool(value), color="white" if display.im_.norm(value) > 0.6 else "k")
        disable_math_text([*ax.get_xticklabels(), *ax.get_yticklabels()])
        self.im_, self.ax_, self.figure_ = display.im_, ax, ax.figure
        return self


class RuleCurveDisplay:
    """A rule tagger's token accuracy against the number of rules applied.

    Parameters
    ----------
    scores : ndarray of shape (n_rules + 1,)
        The accuracy of the baseline, and after each rule.

    Attributes
    ----------
    line_, ax_, figure_ : matplotlib objects
        The curve, its axes and their figure.
    """

    def __init__(self, scores: Array) -> None:
        self.scores = scores

    @classmethod
    def from_estimator(
        cls, estimator: Any, X: Any, y: Any, *, name: str | None = None, ax: Any = None
    ) -> Self:
        """Plot ``staged_score`` of a fitted TBL or ETL tagger, alone or ending a Pipeline."""
        while hasattr(estimator, "steps"):
            X = estimator[:-1].transform(X) if len(estimator) > 1 else X
            estimator = estimator[-1]
        if not hasattr(estimator, "staged_score"):
            raise ValueError(f"a {type(estimator).__name__} has no list of rules to plot")
        return cls(estimator.staged_score(X, y)).plot(ax, name=name)

    @classmethod
    def from_predictions(
        cls, y_true: Any, stages: Iterable[Any], *, name: str | None = None, ax: Any = None
    ) -> Self:
        """Plot the accuracy of each of the `stages` that ``staged_predict`` yields."""
        scores = np.array([token_accuracy(y_true, stage) for stage in stages])
        return cls(scores).plot(ax, name=name)

    def plot(self, ax: Any = None, *, name: str | None = None) -> Self:
        """Draw the curve on `ax` or on a new figure, with `name` in the legend."""
        ax = axes_or_new(ax, (6, 4))
        label = one_line(name) if name else None
        # The dot marks the baseline, so that a tagger with no rules still shows something.
        [self.line_] = ax.plot(self.scores, label=label, marker="o", markevery=[0])
        ax.set(xlabel="Rules applied", ylabel="Token accuracy")
        ax.locator_params(axis="x", integer=True)
        ax.grid(alpha=0.3)
        plain_legend(ax, "best")
        self.ax_, self.figure_ = ax, ax.figure
        return self
