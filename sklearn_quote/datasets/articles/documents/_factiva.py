"""The articles of a download from Factiva: a web page, or paragraphs of RTF, Word or PDF."""

import re
from itertools import pairwise, takewhile
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets.articles._libraries import library_errors
from sklearn_quote.datasets.articles.documents._exports import Fields, article_fields, is_date_line

_ARTICLE_CLASS = re.compile(r"""class=["']?article \w+Article""")
# It ends each article, as in "Document NYTF000020050408dp1900j9s".
_ACCESSION_NUMBER = re.compile(r"\w+\s[A-Za-z0-9]{8}(19|20)\d{6}[a-z0-9]{9}")
_WORD_COUNT = re.compile(r"\d[\d.,\s]* ?[^\W\d]+")
_TIME = re.compile(r"\d\d?[:.]\d\d\b.{0,12}")
_COPYRIGHT = re.compile(r"^\W*copyright|©|\(c\)|all rights reserved", re.IGNORECASE)
_MAX_HEADER_LINES, _MAX_HEADER_WORDS = 14, 10


def is_factiva_page(page: str) -> bool:
    return bool(_ARTICLE_CLASS.search(page))


def page_articles(path: FilePath, page: str) -> list[Fields]:
    with library_errors(path, "documents", "Factiva's HTML"):
        from lxml import html

        parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
        tree: Any = html.fromstring(page.encode(), parser=parser)
        for line_break in tree.iter("br"):
            line_break.tail = f" {line_break.tail or ''}"
        found = [e for e in tree.iter("div") if re.match(r"article \w+Article", e.get("class", ""))]
        return list(map(_element_fields, found))


def paragraph_articles(paragraphs: list[str]) -> list[Fields] | None:
    """Return None if this is no download of Factiva's."""
    lines = [line for each in paragraphs for line in _header_lines_or_whole(each)]
    ends = [at for at, line in enumerate(lines) if _ACCESSION_NUMBER.fullmatch(line)]
    parts = [lines[start + 1 : end] for start, end in pairwise([-1, *ends, len(lines)])]
    if not ends or _date_position(parts[-1]) is None:
        parts.pop()  # it is the search's summary, and not an article that was cut short
    articles = list(map(_line_fields, parts))
    return articles if any(each["date"] for each in articles) else None


def _element_fields(article: Any) -> Fields:
    body = [_text(each) for each in article.find_class("articleParagraph")]
    rows = [row.findall("td") for row in article.iter("tr")]
    # With its indexing, an article is a table of codes and values.
    coded = {
        _text(row[0]): _text(row[1]) for row in rows if len(row) == 2 and "index" in row[0].classes
    }
    if coded:
        headline, outlet, date, byline = map(coded.get, ("HD", "SN", "PD", "BY"))
        return article_fields(body, headline, outlet, date, byline)
    header = [_text(each) for each in article.findall("div")]
    headline = next(
        (_text(e) for e in article.iter("span") if "Headline" in e.get("class", "")), None
    )
    byline = next(map(_text, article.find_class("author")), None)
    at = _date_position(header)
    outlet, date = (None, None) if at is None else (_outlet(header, at), header[at])
    return article_fields(body, headline, outlet, date, byline)


def _line_fields(lines: list[str]) -> Fields:
    at = _date_position(lines)
    if at is None:
        return article_fields(lines)
    # The section may stand above the headline, and the byline under it.
    titles = lines[max(at - 5, 0) : at - 1]
    bylines = [line for line in titles if line.startswith("By ")]
    headline = max((line for line in titles if line not in bylines), key=len, default=None)
    below = bylines or (titles[titles.index(headline) + 1 :] if headline else [])
    header = list(takewhile(_may_be_header, lines[at + 1 : at + _MAX_HEADER_LINES]))
    notices = [number for number, line in enumerate(header) if _COPYRIGHT.search(line)]
    end = at + 1 + notices[0] if notices else at + 1
    return article_fields(
        lines[end + 1 :], headline, _outlet(lines, at), lines[at], next(iter(below), None)
    )


def _may_be_header(line: str) -> bool:
    return len(line.split()) <= _MAX_HEADER_WORDS or bool(_COPYRIGHT.search(line))


def _date_position(lines: list[str]) -> int | None:
    """The date follows the count of words."""
    positions = range(1, len(lines))
    return next(
        (
            at
            for at in positions
            if _WORD_COUNT.fullmatch(lines[at - 1]) and is_date_line(lines[at])
        ),
        None,
    )


def _outlet(lines: list[str], date_position: int) -> str | None:
    following = lines[date_position + 1 : date_position + 3]
    return next((line for line in following if not _TIME.fullmatch(line)), None)


def _header_lines_or_whole(paragraph: str) -> list[str]:
    """A PDF gives a header's lines as one paragraph."""
    lines = paragraph.split("\n")
    return lines if _date_position(lines) is not None else [paragraph]


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())
