"""The articles of a download from Nexis Uni, or from the older LexisNexis."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from sklearn_quote.datasets.articles.documents._exports import Fields, article_fields, is_date_line


def _any_of(words: str, ending: str = "") -> re.Pattern[str]:
    return re.compile(rf"\s*(?:{words}){ending}", re.IGNORECASE)


# The words of each language in which Nexis shows its pages.
_END = _any_of(
    "End of Document|Ende des Dokuments|Fin d[ue] document|Fin del documento|Fim do documento"
    "|Einde van (het )?document|Fine del documento",
    r"\s*$",
)
_BODY = _any_of("Body|Text|Texte|Textkörper|Corps|Tekst|Texto|Cuerpo|Corpo", r"\s*$")
_TRAILER = _any_of("Classification|Klassifi[kz]\\w+|Classificatie|Graphic|Grafik", r"\s*$")
_BYLINE = _any_of("Byline|Autor|Auteur|Autore|Author", r"\s*:\s*")
_LOAD_DATE = _any_of("Load-Date|Update|Date-Chargement|Laaddatum|Eingestellt am", r"\s*:")
_LENGTH = _any_of("Length|Länge|Longueur|Lengte|Longitud|Lunghezza|Extensão", r"\s*:\s*\d")
_HEADER_FIELD = _any_of(
    "Byline|Autor|Auteur|Autore|Author|Section|Rubrik|Rubrique|Sectie|Dateline|Highlight|Source"
    "|Length|Länge|Longueur|Lengte|Longitud|Lunghezza|Origine-Depeche|Guests|Anchors|Show",
    r"\s*:",
)
_TRAILER_FIELD = _any_of(
    "Load-Date|Update|Date-Chargement|Language|Sprache|Langue|Graphic|Grafik|Graphique|Notes|Url"
    "|Publication-Type|Publikationstyp|Type-Publication|Document-Type|Journal-Code|Zeitungs-Code"
    "|Subject|Organization|Company|Ticker|Industry|Person|Geographic|Country|State|City|Type"
    "|Correction|Correction-Date",
    r"\s*:",
)
_COPYRIGHT = _any_of(r"Copyright\b|©|All Rights Reserved")
# As in "3 of 10 DOCUMENTS" and "Dokument 3 von 10".
_NUMBER, _DOCUMENT = r"\d+ (?:of|von|de|van|di|sur) \d+", r"do[ck]ument\w*"
DOCUMENT_NUMBER = re.compile(
    rf"^[ \t\ufeff]*(?:FOCUS - )?(?:{_NUMBER} {_DOCUMENT}|{_DOCUMENT} {_NUMBER})[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_MAX_HEADER_PARAGRAPHS = 25


def nexis_articles(paragraphs: list[str]) -> list[Fields] | None:
    """Return None if this is no download of either database."""
    starts = [at for at, each in enumerate(paragraphs) if DOCUMENT_NUMBER.fullmatch(each)]
    ends = [at for at, each in enumerate(paragraphs) if _END.match(each)]
    if starts:
        bounds = pairwise([*starts, len(paragraphs)])
        articles = [_lexisnexis_fields(paragraphs[start + 1 : end]) for start, end in bounds]
    else:
        parts = (
            paragraphs[start + 1 : end] for start, end in pairwise([-1, *ends, len(paragraphs)])
        )
        articles = [
            _nexis_uni_fields(part, at == 0) for at, part in enumerate(parts) if part and ends
        ]
    return articles if len(starts or ends) > 1 or any(each["date"] for each in articles) else None


def _nexis_uni_fields(paragraphs: list[str], may_have_cover: bool) -> Fields:
    """It has a headline, an outlet, a date, a copyright, fields, "Body", the text, and fields."""
    length = _first(_LENGTH, paragraphs)
    marker = _first(_BODY, paragraphs, length or 0)
    if marker is None and length is None:
        return article_fields(paragraphs)
    if marker is None or marker > (length or marker) + _MAX_HEADER_PARAGRAPHS:
        marker = _last_of_run(_HEADER_FIELD, paragraphs, length or 0)
    header, body = paragraphs[: marker + 1], paragraphs[marker + 1 :]
    header = list(_header_lines(header))

    # The last date is the article's: a cover has that of the download, and an index has headlines.
    dates = [at for at, line in enumerate(header) if _is_own_date(line)]
    at = dates[-1] if dates else _first(_COPYRIGHT, header) or _first(_HEADER_FIELD, header) or 0
    titles = header[max(at - 2, 0) : at] if may_have_cover else header[:at]
    headline, outlet = [None, None, *titles][-2:] if len(titles) < 2 else titles[:2]

    trailer = _first(_TRAILER, body), _first(_LOAD_DATE, body)
    body = body[: min((each for each in trailer if each is not None), default=len(body))]
    body = [each for each in body if each not in ("ABSTRACT", "FULL TEXT")]
    return article_fields(
        body, headline, outlet, header[at] if dates else None, _byline(header[at:])
    )


def _lexisnexis_fields(paragraphs: list[str]) -> Fields:
    """It has a centred outlet and date, a headline, fields, the text, fields, and a copyright."""
    opening = paragraphs[:_MAX_HEADER_PARAGRAPHS]
    first_field, length = _first(_HEADER_FIELD, opening), _first(_LENGTH, opening)
    centred = list(takewhile(lambda each: each.startswith("  "), opening[:first_field]))
    lines = [line for each in centred or opening[:2] for line in each.splitlines()]
    date = next(filter(is_date_line, map(str.strip, lines)), None)
    n_titles = len(centred) or (2 if date else 0)
    if first_field is None:
        return article_fields(
            _without_trailer(paragraphs[n_titles:]), None, lines[0] if n_titles else None, date
        )
    start = _last_of_run(_HEADER_FIELD, paragraphs, length or first_field) + 1
    headline = " ".join(paragraphs[n_titles:first_field])
    outlet = lines[0] if n_titles else None
    body = _without_trailer(paragraphs[start:])
    return article_fields(body, headline, outlet, date, _byline(paragraphs[first_field:start]))


def _without_trailer(body: list[str]) -> list[str]:
    """Cut from the run of fields that has the date of loading, or that ends the article."""
    end = _first(_LOAD_DATE, [each if each.partition(":")[0].isupper() else "" for each in body])
    end = len(body) if end is None else end
    while end and (_COPYRIGHT.match(body[end - 1]) or _is_trailer_field(body[end - 1])):
        end -= 1
    return body[:end]


def _is_trailer_field(paragraph: str) -> bool:
    return bool(_TRAILER_FIELD.match(paragraph)) and paragraph.partition(":")[0].isupper()


def _header_lines(header: list[str]) -> Iterator[str]:
    """A PDF may give the outlet and the date, or the fields, as one paragraph."""
    for paragraph in header:
        lines = paragraph.strip().splitlines()
        is_several = any(_is_own_date(line) or _HEADER_FIELD.match(line) for line in lines[1:])
        yield from lines if is_several else [paragraph.strip()]


def _is_own_date(line: str) -> bool:
    is_field = bool(re.match(r"[^\d:]{2,30}:\s", line))
    return not is_field and not _COPYRIGHT.match(line) and is_date_line(line)


def _byline(header: list[str]) -> str | None:
    return next((line[found.end() :] for line in header if (found := _BYLINE.match(line))), None)


def _first(pattern: re.Pattern[str], paragraphs: list[str], start: int = 0) -> int | None:
    positions = range(start, len(paragraphs))
    return next((at for at in positions if pattern.match(paragraphs[at])), None)


def _last_of_run(pattern: re.Pattern[str], paragraphs: list[str], start: int) -> int:
    return start + len(list(takewhile(pattern.match, paragraphs[start + 1 :])))
