"""The articles of a download from Nexis Uni, or from the older LexisNexis."""

import re
import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile

from sklearn_quote.datasets.articles.documents._exports import Fields, article_fields, is_date_line

# Each has the words of the languages in which Nexis shows its pages.
_END_WORDS = (
    "End of Document|Ende des Dokuments|Fin d[ue] document|Fin del documento|Fim do documento"
    "|Einde van (?:het )?document|Fine del documento"
)
_BYLINE_WORDS = "Byline|Autor|Auteur|Autore|Author"
_LENGTH_WORDS = "Length|Länge|Longueur|Lengte|Longitud|Lunghezza|Extensão"
_LOAD_DATE_WORDS = "Load-Date|Update|Date-Chargement|Laaddatum|Eingestellt am"
# As in "3 of 10 DOCUMENTS" and "Dokument 3 von 10".
_NUMBER, _DOCUMENT = r"\d+ (?:of|von|de|van|di|sur) \d+", r"do[ck]ument\w*"
_NUMBER_WORDS = rf"(?:FOCUS - )?(?:{_NUMBER} {_DOCUMENT}|{_DOCUMENT} {_NUMBER})"
_MAX_HEADER_PARAGRAPHS, _MAX_CAPTION_WORDS = 25, 120


def _line(words: str) -> re.Pattern[str]:
    return re.compile(rf"\s*(?:{words})\s*$", re.IGNORECASE)


def _label(words: str, value: str = "") -> re.Pattern[str]:
    return re.compile(rf"\s*(?:{words})\s*:\s*{value}", re.IGNORECASE)


_END, _START = _line(_END_WORDS), _line(_NUMBER_WORDS)
_BODY = _line("Body|Text|Texte|Textkörper|Corps|Tekst|Texto|Cuerpo|Corpo")
_TRAILER = _line(r"Classification|Klassifi[kz]\w+|Classificatie|Graphic|Grafik")
_BYLINE, _LENGTH, _LOAD_DATE = (
    _label(_BYLINE_WORDS),
    _label(_LENGTH_WORDS, r"\d"),
    _label(_LOAD_DATE_WORDS),
)
_HEADER_FIELD = _label(
    f"{_BYLINE_WORDS}|{_LENGTH_WORDS}|Section|Rubrik|Rubrique|Sectie|Dateline|Highlight|Source"
    "|Origine-Depeche|Guests|Anchors|Show"
)
_TRAILER_FIELD = _label(
    f"{_LOAD_DATE_WORDS}|Language|Sprache|Langue|Graphic|Grafik|Graphique|Notes|Url|Type|State"
    "|Publication-Type|Publikationstyp|Type-Publication|Document-Type|Journal-Code|Zeitungs-Code"
    "|Subject|Organization|Company|Ticker|Industry|Person|Geographic|Country|City|Correction"
    "|Correction-Date"
)
_FIELD = re.compile(r"\s*[^\d:]{2,30}:\s")
_MONTH_AND_YEAR = re.compile(r"[^\d]{3,25}\d{4}")
_COPYRIGHT = re.compile(r"\s*(Copyright\b|©|All Rights Reserved)", re.IGNORECASE)
_MARKER_LINE = re.compile(rf"(?im)^([^\S\n]*(?:{_END_WORDS}|{_NUMBER_WORDS})[^\S\n]*)$")


def nexis_articles(paragraphs: list[str]) -> list[Fields] | None:
    """Return None if this is no download of either database."""
    # A marker may share its paragraph with a field.
    pieces = (piece for each in paragraphs for piece in _MARKER_LINE.split(each))
    paragraphs = [piece.strip("\n") for piece in pieces if piece.strip()]
    starts = [at for at, each in enumerate(paragraphs) if _START.match(each)]
    ends = [at for at, each in enumerate(paragraphs) if _END.match(each)]
    articles = []
    if starts and len(starts) >= len(ends):
        for start, end in pairwise([*starts, len(paragraphs)]):
            articles.append(_lexisnexis_fields(paragraphs[start + 1 : end]))
    elif ends:
        for start, end in pairwise([-1, *ends, len(paragraphs)]):
            if part := paragraphs[start + 1 : end]:
                articles.append(_nexis_uni_fields(part, may_have_cover=start < 0))
    has_headers = any(each["date"] for each in articles) or any(map(_LENGTH.match, paragraphs))
    return articles if articles and has_headers else None


def _nexis_uni_fields(paragraphs: list[str], may_have_cover: bool) -> Fields:
    """It has a headline, an outlet, a date, a copyright, fields, "Body", the text, and fields."""
    start = _start_of_body(paragraphs)
    header, body = list(_header_lines(paragraphs[:start])), paragraphs[start:]
    # The last date is the article's: a cover has that of the download, and an index has headlines.
    dates = [at for at, line in enumerate(header) if _is_own_date(line)]
    at = dates[-1] if dates else _first(_is_below_date, header, default=0)
    titles = header[max(at - 2, 0) : at] if may_have_cover else header[:at]
    headline = titles[0] if len(titles) > 1 else None
    outlet = titles[min(len(titles), 2) - 1] if titles else None

    if any(map(_LENGTH.match, body)) and any(map(_BODY.match, body)):
        message = f'"End of Document" is missing after {headline!r}, so the next article joins it'
        warnings.warn(message, stacklevel=2)
    body = [
        each for each in body[: _start_of_trailer(body)] if each not in ("ABSTRACT", "FULL TEXT")
    ]
    date = header[at] if dates else None
    return article_fields(body, headline, outlet, date, _byline(header[at:]))


def _start_of_trailer(body: list[str]) -> int:
    """An article may have a line such as "Graphic" too, but much more of its text follows that."""
    end, n_words_after = len(body), 0
    for at in reversed(range(len(body))):
        paragraph = body[at]
        if _TRAILER.match(paragraph) or _is_load_date(paragraph):
            end = at
        elif _FIELD.match(paragraph):
            if end == at + 1 and ":\xa0" in paragraph:  # Nexis's own fields have that space
                end = at
        else:
            n_words_after += len(paragraph.split())
        if n_words_after > _MAX_CAPTION_WORDS:
            break
    return end


def _start_of_body(paragraphs: list[str]) -> int:
    """It follows "Body", or else the fields around the length."""
    length = _first(_LENGTH.match, paragraphs, default=-1)
    marker = _first(_BODY.match, paragraphs, default=-1)
    if marker >= 0 and (length < 0 or marker <= length + _MAX_HEADER_PARAGRAPHS):
        return marker + 1
    return 0 if length < 0 else _end_of_run(_HEADER_FIELD.match, paragraphs, length)


def _lexisnexis_fields(paragraphs: list[str]) -> Fields:
    """It has a centred outlet and date, a headline, fields, the text, fields, and a copyright."""
    opening = paragraphs[:_MAX_HEADER_PARAGRAPHS]
    first_field = _first(_is_header_field, opening, default=len(opening))
    centred = list(takewhile(lambda each: each.startswith("  "), opening[:first_field]))
    lines = [line.strip() for each in centred or opening[:2] for line in each.splitlines()]
    date = next(filter(is_date_line, lines), None)
    n_titles = len(centred) or (2 if date else 0)
    outlet = lines[0] if n_titles else None
    if first_field == len(opening):
        return article_fields(_without_trailer(paragraphs[n_titles:]), None, outlet, date)
    length = _first(_LENGTH.match, opening, default=first_field)
    start = _end_of_run(_is_header_field, paragraphs, length)
    headline, byline = (
        " ".join(paragraphs[n_titles:first_field]),
        _byline(paragraphs[first_field:start]),
    )
    return article_fields(_without_trailer(paragraphs[start:]), headline, outlet, date, byline)


def _without_trailer(body: list[str]) -> list[str]:
    """Cut from the run of fields that has the date of loading, or that ends the article."""
    end = _first(_is_load_date, body, default=len(body))
    while end and (_COPYRIGHT.match(body[end - 1]) or _is_trailer_field(body[end - 1])):
        end -= 1
    return body[:end]


def _is_header_field(paragraph: str) -> bool:
    """LexisNexis writes its labels in capitals, unlike an article's own "Source: Reuters"."""
    return bool(_HEADER_FIELD.match(paragraph)) and paragraph.partition(":")[0].isupper()


def _is_trailer_field(paragraph: str) -> bool:
    return bool(_TRAILER_FIELD.match(paragraph)) and paragraph.partition(":")[0].isupper()


def _is_load_date(paragraph: str) -> bool:
    """Nothing but a date follows its label, unlike an article's own "Update: …"."""
    label = _LOAD_DATE.match(paragraph)
    value = paragraph[label.end() :].partition("\n")[0] if label else ""
    return len(value.split()) <= 5 and is_date_line(value)


def _is_own_date(line: str) -> bool:
    """A magazine's has no day, and so gives no `date`."""
    is_date = is_date_line(line) or bool(_MONTH_AND_YEAR.fullmatch(line))
    return is_date and not _FIELD.match(line) and not _COPYRIGHT.match(line)


def _is_below_date(line: str) -> bool:
    return bool(_COPYRIGHT.match(line) or _HEADER_FIELD.match(line))


def _header_lines(header: list[str]) -> Iterator[str]:
    """A PDF may give the outlet and the date, or the fields, as one paragraph."""
    for paragraph in header:
        lines = paragraph.strip().splitlines()
        is_several = any(_is_own_date(line) or _HEADER_FIELD.match(line) for line in lines[1:])
        yield from lines if is_several else [paragraph.strip()]


def _byline(header: list[str]) -> str | None:
    return next((line[found.end() :] for line in header if (found := _BYLINE.match(line))), None)


def _first(test: Callable[[str], object], paragraphs: list[str], default: int) -> int:
    return next((at for at, paragraph in enumerate(paragraphs) if test(paragraph)), default)


def _end_of_run(test: Callable[[str], object], paragraphs: list[str], start: int) -> int:
    return start + 1 + len(list(takewhile(test, paragraphs[start + 1 :])))
