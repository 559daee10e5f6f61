"""Which quotations a user wants."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass

from sklearn_quote._core.quotation import Quotation


@dataclass(frozen=True)
class QuotationFilter:
    """None lets every value pass. A quotation with no confidence is a person's, and passes too."""

    min_confidence: float | None = None
    kinds: Collection[str] | None = None
    medium: str | None = None

    def accepts(self, quotation: Quotation) -> bool:
        confidence = quotation.confidence
        if confidence is None and self.min_confidence:
            warnings.warn("--min-confidence keeps quotations with no confidence", stacklevel=1)
        return (
            (confidence is None or confidence >= (self.min_confidence or 0))
            and (self.kinds is None or quotation.kind in self.kinds)
            and self.medium in (None, quotation.medium)
        )


EVERYTHING = QuotationFilter()
