"""Helpers of the displays: importing matplotlib, which is optional, and plain-text labels."""

from collections.abc import Iterable
from typing import Any


def axes_or_new(ax: Any, size: tuple[float, float] | None = None) -> Any:
    """Return `ax`, or else the axes of a new figure of `size` inches."""
    if ax is not None:
        return ax
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError('plots need matplotlib: pip install "sklearn-quote[plot]"') from error
    return pyplot.subplots(figsize=size, layout="constrained")[1]


def disable_math_text(texts: Iterable[Any]) -> None:
    """Stop matplotlib from reading a formula between two dollar signs."""
    for text in texts:
        text.set(parse_math=False, usetex=False)


def plain_legend(ax: Any, location: str) -> None:
    """Give the labelled curves a legend, if there are any."""
    if ax.get_legend_handles_labels()[0]:
        disable_math_text(ax.legend(loc=location).get_texts())
