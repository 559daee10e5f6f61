"""An article's headline, outlet, date and byline, under whatever names its table gave them."""

import json
from functools import lru_cache
from typing import Any

from sklearn_quote.datasets._results import DETECTED_LANGUAGE
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.datasets.articles._columns import find_column
from sklearn_quote.datasets.articles._dates import iso_date

# The likeliest first. Letter case, accents and spacing do not count.
USUAL_NAMES = {
    "headline": "headline title web_title heading hed titulo manchete titre titular",
    "outlet": "outlet publication source_name source newspaper publisher media_name site_name "
    "sitename site domain veiculo jornal fonte",
    "date": "date published published_at publish_date published_date publication_date pub_date "
    "date_published web_publication_date datetime timestamp created_at data data_publicacao "
    "data_de_publicacao fecha",
    "byline": "byline author authors writer reporter autor autores",
}


def has_field(article: Article, name: str) -> bool:
    return bool(_columns(tuple(article.extra), name))


def field_of(article: Article, name: str) -> str:
    """Return a column's value as text, or "". One of `USUAL_NAMES` may have another name."""
    values = (_as_text(article.extra[column]) for column in _columns(tuple(article.extra), name))
    return next(filter(None, values), "")


def date_of(article: Article) -> str:
    """Return the date as YYYY-MM-DD, or "" if there is none or it could mean two days."""
    is_english = str(article.extra.get(DETECTED_LANGUAGE) or "en").startswith("en")
    # In English, 3/4 is in March or in April, by the country.
    return iso_date(field_of(article, "date"), is_day_first=not is_english) or ""


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    wanted = USUAL_NAMES[name.lower()].split() if name.lower() in USUAL_NAMES else [name]
    return tuple(filter(None, (find_column(names, each) for each in wanted)))


def _as_text(value: Any) -> str:
    if isinstance(value, dict) and (
        key := find_column(value, "name", "main", "rendered", "original")
    ):
        return _as_text(value[key])  # as news APIs give an outlet, a headline or a byline
    if isinstance(value, list):
        return ", ".join(filter(None, map(_as_text, value)))
    if isinstance(value, str):
        return " ".join(value.split())
    return "" if value is None else json.dumps(value, ensure_ascii=False)
