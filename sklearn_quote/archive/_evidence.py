"""All that is kept of an archive's articles to decide which names are one speaker."""

import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.archive._clues import definitions, mention_clues, names_in, sign, source_clue
from sklearn_quote.archive._names import Name, parse_name


class ShortMention(NamedTuple):
    """A speaker that an article names by one word, and what that article shows of it."""

    article: int
    written: str
    n_quotations: int
    type: int
    full_names: tuple[Name, ...]


def written_name(quotation: Quotation) -> str:
    """Return the speaker with plain spacing, or "". The source will not do: "they" is no name."""
    return " ".join(quotation.speaker.split()) if quotation.speaker else ""


class Evidence:
    """It holds numbers and names, and no text, so that an archive can stream through it.

    Articles are numbered from 0, in the order that they are added.
    """

    def __init__(self) -> None:
        self.n_quotations = Counter[str]()  # by written name
        self.articles = defaultdict[Name, list[int]](list)  # those that quote each name
        self.type_votes = Counter[Name]()  # one for each article; persons are positive
        self.short_mentions = defaultdict[Name, list[ShortMention]](list)
        # For a word, the number of articles in which a source calls each full name by it.
        self.called = defaultdict[str, Counter[Name]](Counter)
        # For an acronym, the articles that spell it out as each name.
        self.definitions = defaultdict[str, dict[Name, list[int]]](lambda: defaultdict(list))
        # The hashes of each article's names, which are empty if it has no speaker.
        self.context, self.context_offsets = array("I"), array("q", [0])

    def __len__(self) -> int:
        return len(self.context_offsets) - 1

    def add(self, text: str, quotations: Sequence[Quotation]) -> None:
        article, by_speaker = len(self), defaultdict[str, list[Quotation]](list)
        for quotation in quotations:
            if written := written_name(quotation):
                by_speaker[written].append(quotation)
        for written, own in by_speaker.items():
            self._add_speaker(article, text, written, own)
        for acronym, name in set(definitions(text)):
            self.definitions[acronym][name].append(article)
        if by_speaker:
            names = names_in(text).union(by_speaker)
            self.context.extend([zlib.crc32(name.encode(errors="replace")) for name in names])
        self.context_offsets.append(len(self.context))

    def _add_speaker(self, article: int, text: str, written: str, own: list[Quotation]) -> None:
        name = parse_name(written).name
        clues = {source_clue(each.source_text, each.cue_text, name) for each in own}
        vote = sign(sum(clue.type for clue in clues))
        for word in {clue.called for clue in clues}:
            if word:
                self.called[word][name] += 1
        if len(name.words) == 1:
            in_text = mention_clues(text, written.rpartition(" ")[2])
            vote = vote or in_text.type
            mention = ShortMention(article, written, len(own), vote, tuple(in_text.full_names))
            self.short_mentions[name].append(mention)
        self.n_quotations[written] += len(own)
        self.articles[name].append(article)
        self.type_votes[name] += vote
