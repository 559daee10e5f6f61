"""What an extractor finds in one article."""

from collections.abc import Iterable
from typing import Any

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.quotes._markup import article_html, notebook_html


class FoundQuotations(list[Quotation]):
    """A list of quotations that a notebook shows highlighted in their article."""

    __slots__ = ("_text",)

    def __init__(self, quotations: Iterable[Quotation] = (), text: str = "") -> None:
        super().__init__(quotations)
        self._text = text

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle as a plain list, without the article's text or the name of this private class.
        return list, (list(self),)

    def _repr_html_(self) -> str:
        return notebook_html(article_html(None, self._text, self, {}))
