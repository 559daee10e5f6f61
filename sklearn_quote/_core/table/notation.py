"""A short notation for lists of feature templates."""

import re

from sklearn_quote._core.table.table import Template


def templates(text: str, within: str = "") -> list[Template]:
    """Read templates, a semicolon or a line apart, each conjoined with the columns `within`."""
    pieces = (piece.split() for piece in re.split("[;\n]", text))
    return [(*within.split(), *names) for names in pieces if names]
