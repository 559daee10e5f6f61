"""Splitting articles by the value of a column, or by month or year."""

import warnings

from sklearn_quote._core.messages import counted
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.datasets.articles._fields import date_of, field_of, has_field

# The characters of YYYY-MM-DD that each keeps.
_PARTS_OF_DATE = {"year": 4, "month": 7, "day": 10}


class Grouping:
    """Gives each article's value, and remembers those that have none."""

    def __init__(self, column: str) -> None:
        self._column, self._date_length = column, _PARTS_OF_DATE.get(column.lower())
        self._columns: dict[str, None] = {"id": None}
        self._is_found, self._n_without, self._first_without = False, 0, ""

    def value(self, article: Article) -> str | None:
        article = article._replace(extra={"id": article.id, **article.extra})
        self._columns.update(dict.fromkeys(article.extra))
        reads_date = self._date_length is not None and not has_field(article, self._column)
        name = "date" if reads_date else self._column
        self._is_found |= has_field(article, name)
        written = field_of(article, name)
        value = date_of(article)[: self._date_length] if reads_date else written
        if not value:
            self._n_without += 1
            reason = f", whose date {written!r:.40} is not clear" if written else ""
            self._first_without = self._first_without or f"{article.id}{reason}"
        return value or None

    def check(self) -> None:
        """Raise a ValueError if no article had the column, and warn if some had no value."""
        if not self._is_found:
            missing = "date" if self._date_length else self._column
            raise ValueError(
                f"the results have no column {missing!r}; they have {list(self._columns)}"
            )
        if self._n_without:
            warnings.warn(
                f"no {self._column} in {counted(self._n_without, 'article')}, counted under an "
                f"empty one; the first is {self._first_without}",
                stacklevel=2,
            )
