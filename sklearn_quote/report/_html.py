"""The HTML report: one file with its style, its script and the articles as JSON."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from math import isnan
from string import Template
from typing import Any, NamedTuple, TextIO

from sklearn_quote._core.quotation import ROLES, Quotation
from sklearn_quote.archive._aliases import Aliases
from sklearn_quote.archive._filters import EVERYTHING, QuotationFilter
from sklearn_quote.archive._merging import MergedNames
from sklearn_quote.datasets._jsonl import CHECKED, json_line
from sklearn_quote.datasets._results import Result
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.datasets.articles._fields import date_of, field_of
from sklearn_quote.quotes._markup import marks_style
from sklearn_quote.report._language import is_right_to_left, language_of

_ASSETS = files(__package__) / "assets"


class ReportArticle(NamedTuple):
    """An article, all its quotations, and each one's merged speaker or ""."""

    article: Article
    quotations: list[Quotation]
    speakers: list[str]


@dataclass(frozen=True)
class Selection:
    """The quotations that a report lists. Its articles keep the others, to be corrected."""

    wanted: QuotationFilter = EVERYTHING
    speakers: Collection[str] | None = None

    @property
    def is_everything(self) -> bool:
        return self == Selection()

    def shows(self, each: ReportArticle) -> list[bool]:
        return [
            self.wanted.accepts(quotation) and (self.speakers is None or speaker in self.speakers)
            for quotation, speaker in zip(each.quotations, each.speakers, strict=True)
        ]


def with_merged_speakers(results: Iterable[Result], names: MergedNames) -> Iterator[ReportArticle]:
    for number, (article, quotations) in enumerate(results):
        yield ReportArticle(article, quotations, names.speakers_in(number, quotations))


def write_whole_report(
    results: Sequence[Result], stream: TextIO, wanted: QuotationFilter = EVERYTHING
) -> None:
    """Write the page of all the articles, with no aliases."""
    names = MergedNames.of(results, Aliases())
    write_report(with_merged_speakers(results, names), stream, Selection(wanted), is_sample=False)


def write_report(
    articles: Iterable[ReportArticle], stream: TextIO, selection: Selection, is_sample: bool
) -> None:
    """Write the page to a text stream that encodes UTF-8."""
    before, after = _asset("report.html").split("$articles")
    style = marks_style() + _asset("report.css")
    stream.write(Template(before).substitute(style=style, modules=_import_map()))
    # The browser keeps corrections under this key. Only a report of the same articles shares it.
    key = hashlib.sha256()
    for each in articles:
        data = _article_data(each, selection.shows(each))
        key.update(ascii((each.article.text, data[CHECKED], each.quotations)).encode())
        # An element an article: browsers take far longer to read one large element.
        escaped = json_line(data).replace("<", "\\u003c")
        stream.write(f'<script type="application/json">{escaped}</script>\n')
    stream.write(Template(after).substitute(key=key.hexdigest(), is_sample=json.dumps(is_sample)))


def _article_data(each: ReportArticle, is_shown: list[bool]) -> dict[str, Any]:
    """Describe an article as `StoredArticle` in assets/script/archive.js does."""
    article = each.article
    # As JSON in a string, since JavaScript would round a long number.
    fields = {"id": article.id, **article.extra}
    carried = {name: json.dumps(fields[name], ensure_ascii=False, default=str) for name in fields}
    if CHECKED in carried and isinstance(fields[CHECKED], bool | None):
        del carried[CHECKED]
    elif CHECKED in carried:  # it is a column of the user's own
        carried[f"article_{CHECKED}"] = carried.pop(CHECKED)
    return {
        "text": article.text,
        **{name: field_of(article, name) for name in ("headline", "outlet", "byline")},
        "date": date_of(article) or field_of(article, "date"),
        "language": language_of(article),
        "direction": "rtl" if is_right_to_left(article.text) else "ltr",
        CHECKED: article.extra.get(CHECKED) is True,
        "fields": list(carried.items()),
        "quotations": list(map(_quotation_data, each.quotations, each.speakers, is_shown)),
    }


def _quotation_data(quotation: Quotation, speaker: str, is_shown: bool) -> list[Any]:
    """List the fields with no names, which would double the size of a short article."""
    chances = [
        None if value is None or isnan(value) else float(value)
        for value in (quotation.confidence, quotation.speaker_confidence)
    ]
    spans = [getattr(quotation, role) for role in ROLES]
    return [
        *spans,
        quotation.kind,
        quotation.medium,
        quotation.speaker,
        *chances,
        speaker,
        is_shown,
    ]


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _import_map() -> str:
    """Put each module in a data URL, so that they can import each other within one file."""
    imports = {}
    for file in (_ASSETS / "script").iterdir():
        if file.name.endswith(".js"):
            code = b64encode(file.read_bytes()).decode()
            imports[f"report/{file.name}"] = f"data:text/javascript;base64,{code}"
    return json.dumps({"imports": imports}, indent=0, sort_keys=True)
