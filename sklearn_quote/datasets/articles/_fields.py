"""An article's headline, outlet, date and byline, under whatever names its table gave them."""

import json
import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any

from sklearn_quote.datasets._results import DETECTED_LANGUAGE
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.datasets.articles._columns import find_column

# The likeliest first. Letter case, accents and spacing do not count.
USUAL_NAMES = {
    "headline": "headline title heading hed titulo manchete titre titular",
    "outlet": "outlet publication source_name source newspaper publisher media_name site_name "
    "sitename site domain veiculo jornal fonte",
    "date": "date published published_at publish_date published_date publication_date pub_date "
    "date_published web_publication_date datetime timestamp created_at data data_publicacao "
    "data_de_publicacao fecha",
    "byline": "byline author authors writer reporter autor autores",
}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?\d{6}z?)?$")
_SINCE_1970 = re.compile(r"(\d{10})(\d{3})?$")  # in seconds, or in milliseconds as pandas writes
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})\b")
_DAY, _MONTH, _YEAR = (
    r"(?P<day>\d\d?)(st|nd|rd|th)?",
    r"(?P<month>[a-z]{3})[a-z]*\.?",
    r"(?P<year>\d{4})",
)
_DAY_FIRST = re.compile(rf"\b{_DAY} {_MONTH},? {_YEAR}")
_MONTH_FIRST = re.compile(rf"\b{_MONTH} {_DAY},? {_YEAR}")


def has_field(article: Article, name: str) -> bool:
    return bool(_columns(tuple(article.extra), name))


def field_of(article: Article, name: str) -> str:
    """Return a column's value as text, or "". One of `USUAL_NAMES` may have another name."""
    values = (_as_text(article.extra[column]) for column in _columns(tuple(article.extra), name))
    return next(filter(None, values), "")


def date_of(article: Article) -> str:
    """Return the date as YYYY-MM-DD, or "" if there is none or it could mean two days."""
    is_english = str(article.extra.get(DETECTED_LANGUAGE) or "en").startswith("en")
    with suppress(ValueError):
        return _parsed_date(field_of(article, "date").lower(), is_english).isoformat()
    return ""


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    wanted = USUAL_NAMES[name.lower()].split() if name.lower() in USUAL_NAMES else [name]
    return tuple(filter(None, (find_column(names, each) for each in wanted)))


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and "name" in value:  # as news APIs give an outlet
        return _as_text(value["name"])
    if isinstance(value, list):
        return ", ".join(filter(None, map(_as_text, value)))
    if isinstance(value, str):
        return " ".join(value.split())
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _parsed_date(text: str, is_english: bool) -> date:
    if found := _SINCE_1970.match(text):
        return datetime.fromtimestamp(int(found[1]), UTC).date()
    if found := _YEAR_FIRST.match(text) or _COMPACT.match(text):
        return date(*map(int, found.groups()))
    if found := _YEAR_LAST.match(text):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        if month > 12:
            return date(year, day, month)
        # In English, 3/4 is in March or in April, by the country.
        if day > 12 or day == month or found[2] == "." or not is_english:
            return date(year, month, day)
    elif found := _DAY_FIRST.search(text) or _MONTH_FIRST.search(text):
        return datetime.strptime("{day} {month} {year}".format_map(found), "%d %b %Y").date()
    raise ValueError(f"not a date: {text!r}")
