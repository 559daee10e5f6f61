"""The strongest features of each label, as bars."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any, Self

from sklearn_quote._core.messages import one_line
from sklearn_quote.inspection._axes import axes_or_new, disable_math_text
from sklearn_quote.inspection._top_features import top_features

Features = Sequence[tuple[str, float]]

_COLUMNS = 3
_MAX_NAME_LENGTH = 48


class FeatureWeightsDisplay:
    """A panel of bars for each label, with its strongest features.

    Parameters
    ----------
    weights : dict
        For each label, pairs of a feature's name and its weight, as from :func:`top_features`.

    Attributes
    ----------
    axes_ : list of matplotlib Axes
        The panel of each label.
    ax_, figure_ : matplotlib objects
        The axes whose area the panels divide, and their figure.
    """

    def __init__(self, weights: Mapping[Any, Features]) -> None:
        self.weights = weights

    @classmethod
    def from_estimator(
        cls, estimator: Any, *, n: int = 10, labels: Sequence[Any] | None = None, ax: Any = None
    ) -> Self:
        """Plot the `n` strongest features of a fitted model, for `labels` or for all."""
        weights = top_features(estimator, n=n)
        for label in [] if labels is None else labels:
            if label not in weights:
                raise ValueError(f"labels must be among {list(weights)}, not {label!r}")
        shown = weights if labels is None else labels
        return cls({label: weights[label] for label in shown}).plot(ax)

    def plot(self, ax: Any = None) -> Self:
        """Draw the panels in the area of `ax`, or on a new figure."""
        if not any(self.weights.values()):
            raise ValueError("there are no features to plot")
        n_rows = ceil(len(self.weights) / _COLUMNS)
        n_columns = ceil(len(self.weights) / n_rows)
        n_bars = max(map(len, self.weights.values()))
        longest = max(len(_shorten(name)) for bars in self.weights.values() for name, _ in bars)
        ax = axes_or_new(ax, (n_columns * (2.6 + 0.08 * longest), n_rows * (1 + 0.24 * n_bars)))

        self.axes_ = [ax]
        if len(self.weights) > 1:
            ax.set_axis_off()
            grid = ax.get_subplotspec().subgridspec(n_rows, n_columns)
            self.axes_ = [ax.figure.add_subplot(grid[cell]) for cell in range(len(self.weights))]
        for panel, (label, features) in zip(self.axes_, self.weights.items(), strict=True):
            if panel is not self.axes_[0]:
                panel.sharex(self.axes_[0])
            _draw_panel(panel, label, features, n_bars)
        self.ax_, self.figure_ = ax, ax.figure
        return self


def _draw_panel(ax: Any, label: Any, features: Features, n_bars: int) -> None:
    positions, weights = range(len(features)), [weight for _, weight in features]
    ax.barh(positions, weights, color=["C0" if weight >= 0 else "C3" for weight in weights])
    ax.set_yticks(positions, [_shorten(name) for name, _ in features])
    ax.set(xlabel="Weight", ylim=(n_bars - 0.4, -0.6))
    ax.spines[["top", "right"]].set_visible(False)
    disable_math_text(
        [ax.set_title("" if label is None else _shorten(label)), *ax.get_yticklabels()]
    )


def _shorten(name: Any) -> str:
    text = one_line(str(name))
    return text if len(text) <= _MAX_NAME_LENGTH else f"{text[: _MAX_NAME_LENGTH - 1]}…"
