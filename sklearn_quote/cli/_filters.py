"""The options that keep only some quotations, which several commands take."""

from enum import StrEnum
from math import isnan
from typing import Annotated

import typer

from sklearn_quote.archive._filters import QuotationFilter

KINDS = ("direct", "mixed", "indirect")


class Medium(StrEnum):
    SPEECH = "speech"
    THOUGHT = "thought"


MinConfidenceOption = Annotated[
    float | None,
    typer.Option(min=0, max=1, metavar="P", help="Keep quotations with at least this confidence."),
]
KindOption = Annotated[
    list[str] | None,
    typer.Option(
        "--kind",
        metavar="KIND",
        help="Keep direct, mixed or indirect quotations. Repeat it or use commas.",
    ),
]
MediumOption = Annotated[
    Medium | None,
    typer.Option(case_sensitive=False, help="Keep only what was said, or what was thought."),
]


def filter_of(
    min_confidence: float | None, kind: list[str] | None, medium: Medium | None
) -> QuotationFilter:
    if isnan(min_confidence or 0):
        raise ValueError("--min-confidence must be a number from 0 to 1")
    kinds = [each.strip().lower() for value in kind or () for each in value.split(",")]
    for each in kinds:
        if each not in KINDS:
            message = f"{each!r} is not one of {', '.join(KINDS)}"
            raise typer.BadParameter(message, param_hint="'--kind'")
    return QuotationFilter(min_confidence or None, kinds or None, medium)
