"""The HTML report: one self-contained file."""

from collections import Counter
from collections.abc import Iterable, Sequence
from importlib.resources import files
from string import Template
from typing import TextIO

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.quotes._markup import (
    LEGEND,
    UNNAMED,
    article_html,
    counted,
    escape,
    marks_style,
    speaker_of,
)

MAX_SPEAKER_ROWS = 15


def write_report(results: Iterable[tuple[Article, Sequence[Quotation]]], stream: TextIO) -> None:
    """Write the report on articles and their quotations to a text stream that encodes UTF-8."""
    articles = []
    quotations_by_speaker: Counter[str] = Counter()
    articles_by_speaker: Counter[str] = Counter()
    seen: dict[str, int] = {}
    has_confidence = False
    for article, quotations in results:
        articles.append(article_html(article.id, article.text, quotations, seen))
        speakers = [speaker_of(quotation) for quotation in quotations]
        quotations_by_speaker.update(speakers)
        articles_by_speaker.update(set(speakers))
        has_confidence = has_confidence or any(
            quotation.confidence is not None for quotation in quotations
        )

    total = quotations_by_speaker.total()
    before, after = asset("report.html").split("$articles")
    stream.write(
        Template(before).substitute(
            style=marks_style() + asset("report.css"),
            legend=LEGEND,
            count=f"{counted(total, 'quotation')} in {counted(len(articles), 'article')}",
            speaker_options=_speaker_options(quotations_by_speaker),
            confidence_state="" if has_confidence else "disabled",
            speaker_rows=_speaker_rows(quotations_by_speaker, articles_by_speaker),
        )
    )
    for markup in articles:
        stream.write(markup)
    stream.write(Template(after).substitute(script=asset("report.js")))


def asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _speaker_options(quotations: Counter[str]) -> str:
    return "".join(
        f'<option value="{escape(name)}">{escape(name)} ({quotations[name]:,})</option>'
        for name in sorted(quotations, key=str.casefold)
    )


def _speaker_rows(quotations: Counter[str], articles: Counter[str]) -> str:
    ranked = [(name, count) for name, count in quotations.most_common() if name != UNNAMED]
    return "\n".join(
        f'<tr><th scope="row"><button type="button" aria-pressed="false" value="{escape(name)}">'
        f'{escape(name)}</button><div class="bar" style="width: {count / ranked[0][1]:.0%}"></div>'
        f"</th><td>{count:,}</td><td>{articles[name]:,}</td></tr>"
        for name, count in ranked[:MAX_SPEAKER_ROWS]
    )
