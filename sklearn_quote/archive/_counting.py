"""Counting each speaker's quotations, as articles stream past."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from sklearn_quote._core.quotation import Quotation, spaced
from sklearn_quote._core.samples import Array, offsets_of
from sklearn_quote.archive._aliases import Aliases
from sklearn_quote.archive._evidence import Evidence
from sklearn_quote.archive._filters import EVERYTHING, QuotationFilter
from sklearn_quote.archive._merging import MergedNames
from sklearn_quote.archive._repeats import Contents, find_originals
from sklearn_quote.datasets.articles._articles import Article


class Speaker(NamedTuple):
    """One person or body, in the whole archive or in one group of its articles.

    Attributes
    ----------
    speaker : str
        The commonest full form of the name.
    type : {"person", "organisation"}
        Whatever is no person, such as a country or a newspaper, is an organisation.
    quotations, articles, words : int
        The number of quotations, of articles that have them, and of words in their content.
    direct_share : float
        The share of the quotations whose kind is "direct".
    forms : dict
        The number of quotations under each form of the name that was merged.
    group : object
        The articles' value of `by`, or None.
    """

    speaker: str
    type: str
    quotations: int
    articles: int
    words: int
    direct_share: float
    forms: dict[str, int]
    group: Any = None


class RepeatedQuotation(NamedTuple):
    """A quotation that several articles have.

    Attributes
    ----------
    speaker : str or None
        The merged name.
    content : str
        Its words in the first of the articles.
    articles : list of int
        The positions of the articles in X.
    """

    speaker: str | None
    content: str
    articles: list[int]


# What is kept of each quotation. `group` and `form` are numbers of values.
_ROW = np.dtype([(name, np.int32) for name in ("article", "group", "form", "words", "is_direct")])


class SpeakerCounter:
    """Add every article, and then ask. It keeps quotations' words only if it `finds_repeats`.

    Names are merged by all the quotations, so that a filter cannot change who is who.
    """

    def __init__(
        self,
        aliases: Aliases,
        wanted: QuotationFilter = EVERYTHING,
        finds_repeats: bool = False,
    ) -> None:
        self._aliases, self._wanted, self._finds_repeats = aliases, wanted, finds_repeats
        self._evidence, self._contents = Evidence(), Contents()
        self._groups = defaultdict[Hashable, int](count().__next__)
        self._forms = defaultdict[str, int](count().__next__)
        self._numbers = array("i")
        self.n_articles = self.n_quotations = self.n_unnamed = 0

    def add(self, given: Article, quotations: Sequence[Quotation], group: Hashable = None) -> None:
        article, group_number = self.n_articles, self._groups[group]
        self._evidence.add(given, quotations)
        self.n_articles += 1
        for quotation in filter(self._wanted.accepts, quotations):
            content, written = quotation.content_text, spaced(quotation.speaker)
            n_words, is_direct = len(content.split()), quotation.kind == "direct"
            self._numbers.extend((article, group_number, self._forms[written], n_words, is_direct))
            self.n_quotations += 1
            self.n_unnamed += not written
            if self._finds_repeats:
                self._contents.append(content)

    def speakers(self, once: bool = False) -> list[Speaker]:
        """List the speakers, most quoted first. With `once`, a group counts no reprint again."""
        names, speaker = self._speakers
        is_counted = speaker > 0
        if once:
            is_counted &= _are_first(self._originals, self._rows["group"])
        rows, speaker = self._rows[is_counted], speaker[is_counted]
        keys = speaker * len(self._groups) + rows["group"]
        _, firsts, cell = np.unique(keys, return_index=True, return_inverse=True)

        forms, written = [Counter[str]() for _ in firsts], list(self._forms)
        for number, form in zip(cell.tolist(), rows["form"].tolist(), strict=True):
            forms[number][written[form]] += 1
        n_articles, n_words, n_direct = (
            np.bincount(cell, values).astype(int).tolist()
            for values in (_are_first(cell, rows["article"]), rows["words"], rows["is_direct"])
        )
        groups, found = list(self._groups), []
        for number, first in enumerate(firsts):
            name, own = names[speaker[first]], forms[number]
            found.append(
                Speaker(
                    speaker=name,
                    type=self._names.type_of(name),
                    quotations=own.total(),
                    articles=n_articles[number],
                    words=n_words[number],
                    direct_share=n_direct[number] / own.total(),
                    forms=dict(own.most_common()),
                    group=groups[rows["group"][first]],
                )
            )
        return sorted(found, key=lambda each: (-each.quotations, each.speaker, str(each.group)))

    def n_reprints(self) -> int:
        return int(np.count_nonzero(self._originals != np.arange(self.n_quotations)))

    def most_repeated(self, n: int) -> list[RepeatedQuotation]:
        """List the `n` quotations that are in the most articles, if that is more than one."""
        (names, speaker), articles = self._speakers, self._rows["article"]
        rows = np.flatnonzero(_are_first(self._originals, articles))
        rows = rows[np.argsort(self._originals[rows], kind="stable")]
        counts = np.bincount(self._originals[rows])
        offsets, found = offsets_of(counts), []
        for number in np.argsort(-counts, kind="stable")[: min(n, np.count_nonzero(counts > 1))]:
            [content] = self._contents.between(number, number + 1)
            own = articles[rows[offsets[number] : offsets[number + 1]]]
            found.append(RepeatedQuotation(names[speaker[number]] or None, content, own.tolist()))
        return found

    @cached_property
    def _rows(self) -> Array:
        return np.frombuffer(self._numbers, dtype=_ROW)

    @cached_property
    def _names(self) -> MergedNames:
        return MergedNames(self._evidence, self._aliases)

    @cached_property
    def _speakers(self) -> tuple[list[str], Array]:
        """The merged names, with "" first, and the number of each quotation's."""
        names = ["", *sorted(self._names.speakers())]
        numbers, written = {name: number for number, name in enumerate(names)}, list(self._forms)
        pairs = zip(self._rows["article"].tolist(), self._rows["form"].tolist(), strict=True)
        found = (numbers[self._names.speaker(article, written[form])] for article, form in pairs)
        return names, np.fromiter(found, dtype=np.int64)

    @cached_property
    def _originals(self) -> Array:
        return find_originals(self._contents, self._speakers[1])


def _are_first(values: Array, others: Array) -> Array:
    """Flag the first row that has each pair of values."""
    flags = np.zeros(len(values), dtype=bool)
    flags[np.unique(values.astype(np.int64) << 32 | others, return_index=True)[1]] = True
    return flags
