"""Who is quoted in many articles, and what is reprinted."""

from collections.abc import Hashable, Mapping
from typing import Any

from sklearn_quote._core.quotation import check_articles, check_quotations
from sklearn_quote._core.samples import as_samples, check_count, check_same_length, is_missing
from sklearn_quote.archive._aliases import Aliases
from sklearn_quote.archive._completing import completed
from sklearn_quote.archive._counting import RepeatedQuotation, Speaker, SpeakerCounter
from sklearn_quote.datasets.articles._articles import Article


def count_speakers(
    X: Any,
    y: Any,
    *,
    by: Any = None,
    aliases: Mapping[str, str] | None = None,
    repeats: str = "each",
) -> list[Speaker]:
    """Count each person's or body's quotations, under whatever forms of the name.

    Parameters
    ----------
    X : list of str
        The articles.
    y : list of lists of Quotation
        Their quotations. Those with no `speaker` are not counted.
    by : list, optional
        A value for each article, such as its outlet. Each value is counted apart.
    aliases : dict, optional
        For a name as it is written, the speaker that it is. This overrides the merging.
    repeats : {"each", "once"}, default="each"
        Whether a reprinted quotation counts each time, or once for each value of `by`.

    Returns
    -------
    list of Speaker
        The most quoted first.

    Examples
    --------
    >>> from sklearn_quote import Quotation
    >>> X = ["Ann Lee said no.", "Lee said yes."]
    >>> y = [[Quotation([(13, 15)], speaker="Ann Lee")], [Quotation([(9, 12)], speaker="Lee")]]
    >>> [(each.speaker, each.quotations, each.forms) for each in count_speakers(X, y)]
    [('Ann Lee', 2, {'Ann Lee': 1, 'Lee': 1})]
    """
    if repeats not in ("each", "once"):
        raise ValueError(f'repeats must be "each" or "once", not {repeats!r}')
    counter = SpeakerCounter(Aliases(aliases), finds_repeats=repeats == "once")
    return _filled(counter, X, y, by).speakers(once=repeats == "once")


def repeated_quotations(
    X: Any, y: Any, *, n: int = 20, aliases: Mapping[str, str] | None = None
) -> list[RepeatedQuotation]:
    """List the quotations that the most articles reprint, exactly or with small changes.

    Parameters
    ----------
    X : list of str
        The articles.
    y : list of lists of Quotation
        Their quotations.
    n : int, default=20
        The most to list.
    aliases : dict, optional
        As for `count_speakers`. Only quotations of one speaker can be the same.

    Returns
    -------
    list of RepeatedQuotation
        The most repeated first.
    """
    check_count("n", n)
    counter = SpeakerCounter(Aliases(aliases), finds_repeats=True)
    return _filled(counter, X, y, None).most_repeated(int(n))


def _filled(counter: SpeakerCounter, X: Any, y: Any, by: Any) -> SpeakerCounter:
    texts = check_articles(X)
    groups = [None] * len(texts) if by is None else as_samples(by, "by")
    check_same_length(texts, groups, ("X", "by"))
    for text, quotations, group in zip(texts, check_quotations(texts, y), groups, strict=True):
        if not isinstance(group, Hashable):
            raise ValueError(f"by must have one value for each article, not {group!r:.60}")
        counter.add(
            Article(None, text), completed(text, quotations), None if is_missing(group) else group
        )
    return counter
