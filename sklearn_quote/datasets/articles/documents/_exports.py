"""What the downloads of news databases have in common."""

import re
from collections.abc import Iterable

from sklearn_quote.datasets.articles._dates import iso_date

Fields = dict[str, str | None]
_MAX_DATE_LINE = 80


def article_fields(
    paragraphs: Iterable[str],
    headline: str | None = None,
    outlet: str | None = None,
    date: str | None = None,
    byline: str | None = None,
) -> Fields:
    """Every article gets every field, so that a CSV's header has them all."""
    return {
        "text": "\n\n".join(filter(None, map(joined_lines, paragraphs))),
        "headline": joined_lines(headline) or None,
        "outlet": joined_lines(outlet) or None,
        "date": iso_date(date or ""),
        "byline": re.sub(r"(?i)^by ", "", joined_lines(byline)) or None,
    }


def is_date_line(line: str) -> bool:
    return len(line) <= _MAX_DATE_LINE and iso_date(line) is not None


def joined_lines(paragraph: str | None) -> str:
    return " ".join(line.strip() for line in (paragraph or "").splitlines() if line.strip())
