"""All that is kept of an archive's articles to decide which names are one speaker."""

import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sklearn_quote._core.quotation import Quotation, spaced
from sklearn_quote.archive._clues import (
    bracketed,
    content_clue,
    mention_clues,
    names_in,
    sign,
    source_clue,
)
from sklearn_quote.archive._names import Name, WrittenName, parse_name
from sklearn_quote.datasets._jsonl import corrected_speakers
from sklearn_quote.datasets.articles._articles import Article


class ShortMention(NamedTuple):
    """A speaker that an article names by one word, and what that article shows of it."""

    article: int
    written: str
    n_quotations: int
    type: int
    full_names: tuple[Name, ...]
    has_given_name: bool


class Evidence:
    """It holds numbers and names, and no whole text, so that an archive can stream through it.

    Articles are numbered from 0, in the order that they are added.
    """

    def __init__(self) -> None:
        self.parsed: dict[str, WrittenName] = {}
        self.n_quotations = Counter[str]()  # by written name
        self.articles = defaultdict[Name, list[int]](list)  # those that quote each name
        self.type_votes = Counter[Name]()  # one for each article; persons are positive
        self.short_mentions = defaultdict[Name, list[ShortMention]](list)
        self.corrected = set[tuple[int, str]]()  # the names that a user set, with their articles
        # For a word, the articles in which a source calls each full name by it.
        self.called = defaultdict[str, dict[Name, set[int]]](lambda: defaultdict(set))
        # For a possible acronym, each article that may spell it out, and the words that would.
        self.bracketed = defaultdict[str, list[tuple[int, str]]](list)
        # The hashes of each article's names, which are empty if it has no speaker.
        self.context, self.context_offsets = array("I"), array("q", [0])

    def __len__(self) -> int:
        return len(self.context_offsets) - 1

    def add(self, given: Article, quotations: Sequence[Quotation]) -> None:
        text = given.text
        article, by_speaker = len(self), defaultdict[str, list[Quotation]](list)
        for quotation in quotations:
            if written := spaced(quotation.speaker):
                by_speaker[written].append(quotation)
        for written, own in by_speaker.items():
            self._add_speaker(article, text, written, own)
        self.corrected.update((article, name) for name in corrected_speakers(given.extra))
        for acronym, words in bracketed(text):
            self.bracketed[acronym].append((article, words))
        if by_speaker:
            names = names_in(text).union(by_speaker)
            self.context.extend([zlib.crc32(name.encode(errors="replace")) for name in names])
        self.context_offsets.append(len(self.context))

    def _add_speaker(self, article: int, text: str, written: str, own: list[Quotation]) -> None:
        if written not in self.parsed:
            self.parsed[written] = parse_name(written)
        name = self.parsed[written].name
        total = 0
        for of_type, called in {source_clue(each, name) for each in own}:
            total += of_type
            if called:
                self.called[called][name].add(article)
        vote = sign(total)
        if len(name.words) == 1:
            in_text = mention_clues(text, written.rpartition(" ")[2])
            vote = vote or in_text.type or content_clue(own)
            full_names = tuple(in_text.full_names)
            mention = ShortMention(
                article, written, len(own), vote, full_names, in_text.has_given_name
            )
            self.short_mentions[name].append(mention)
        self.n_quotations[written] += len(own)
        self.articles[name].append(article)
        self.type_votes[name] += vote
