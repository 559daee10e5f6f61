"""Highlighted articles for a notebook."""

from dataclasses import dataclass
from io import StringIO
from typing import Any

from sklearn_quote._core.files import FilePath, atomic_write
from sklearn_quote._core.messages import counted
from sklearn_quote._core.quotation import Quotation, check_articles, check_quotations
from sklearn_quote._core.samples import as_samples
from sklearn_quote.archive._completing import completed
from sklearn_quote.datasets.articles._articles import Article
from sklearn_quote.quotes._markup import article_html, notebook_html
from sklearn_quote.report._html import write_whole_report

# A notebook stores what it shows, so a whole archive would bloat its file.
NOTEBOOK_ARTICLES = 50


@dataclass(frozen=True, repr=False)
class Highlighted:
    """Articles with their quotations, to show in a notebook or to save as a report."""

    _results: list[tuple[Article, list[Quotation]]]

    def save(self, path: FilePath) -> None:
        """Write the full report, with search and filters, as one HTML file."""
        page = StringIO()
        results = [(article, completed(article.text, own)) for article, own in self._results]
        write_whole_report(results, page)
        with atomic_write(path) as file:
            file.write(page.getvalue().encode())

    def __repr__(self) -> str:
        total = sum(len(quotations) for _, quotations in self._results)
        return f"<{counted(total, 'quotation')} in {counted(len(self._results), 'article')}>"

    def _repr_html_(self) -> str:
        seen: dict[str, int] = {}
        parts = [
            article_html(article.id, article.text, quotations, seen)
            for article, quotations in self._results[:NOTEBOOK_ARTICLES]
        ]
        if left_out := len(self._results) - len(parts):
            parts.append(f"<p>{counted(left_out, 'more article')}: save(path) writes them all.</p>")
        return notebook_html("".join(parts))


def highlight(X: Any, y: Any, ids: Any = None) -> Highlighted:
    """Highlight each quotation's content, cue and source in its article.

    Parameters
    ----------
    X : list of str
        The articles.
    y : list of lists of Quotation
        Their quotations, predicted or annotated.
    ids : list, optional
        A heading for each article. By default they are numbered from 1.

    Returns
    -------
    highlighted : object
        It displays in a notebook, and its ``save(path)`` writes the full HTML report.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> highlight(["Ann said no."], [[Quotation([(9, 11)], cue=[(4, 8)], source=[(0, 3)])]])
    <1 quotation in 1 article>
    """
    texts = check_articles(X)
    quotations = check_quotations(texts, y)
    numbered = [f"Article {number}" for number in range(1, len(texts) + 1)]
    titles = numbered if ids is None else as_samples(ids, "ids")
    if len(titles) != len(texts):
        raise ValueError(f"X has {len(texts)} articles and ids has {len(titles)}")
    return Highlighted(list(zip(map(Article, titles, texts), quotations, strict=True)))
