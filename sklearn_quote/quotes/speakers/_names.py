"""Which mentions are variants of one name."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

import numpy as np

from sklearn_quote._samples import Array, ranges
from sklearn_quote.quotes._words import Tally, Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon, Takes
from sklearn_quote.quotes.speakers._mentions import find_mentions

# A word that more names than this share tells none of them apart.
MAX_NAMESAKES = 12
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Names:
    """The mentions of a batch, in order.

    `bearer` says whose name each one is, by the number of the mention that gives it in full.
    """

    def __init__(self, words: Words, lexicon: Lexicon) -> None:
        self._words = words
        self.start, self.end = start, end = find_mentions(words, lexicon)
        self.article = words.articles.of[start]
        self.is_body = Tally(lexicon.has(Kind.BODY)).within(start, end) > 0
        self.is_acronym = lexicon.is_acronym[start] & (end - start == 1)
        self.is_titled = lexicon.has(Kind.ROLE, start - 1) & ~lexicon.follows_gap[start]
        by_title = lexicon.title_takes(start - 1) * self.is_titled
        by_name = lexicon.has(Kind.HE_NAME, start) + 2 * lexicon.has(Kind.SHE_NAME, start)
        listed = np.where(by_title > 0, by_title, by_name)
        self.bearer = self._bearers(lexicon, listed)

        # The rest describes bearers, and is to be read at their numbers.
        self.count = np.bincount(self.bearer, minlength=len(self))
        votes = self.total(listed == Takes.HE) - self.total(listed == Takes.SHE)
        self.takes = np.select(
            [self.is_body, votes > 0, votes < 0], [Takes.IT, Takes.HE, Takes.SHE], Takes.ANY
        )
        self.is_person = (self.total(self.is_titled | (listed > 0)) > 0) & ~self.is_body
        follows_article = lexicon.has(Kind.ARTICLE, start - 1) & ~lexicon.follows_gap[start]
        self.is_thing = 2 * self.total(follows_article) >= self.count
        first = words.lower[start].tolist()
        he, she = words.language.masculine_endings, words.language.feminine_endings
        self.seems_to_take = self.takes.copy()
        unsure = np.flatnonzero((self.takes == Takes.ANY) & (end - start > 1) & (self.count > 0))
        self.seems_to_take[unsure] = [
            Takes.SHE if first[row].endswith(she) else first[row].endswith(he)
            for row in unsure.tolist()
        ]

    def __len__(self) -> int:
        return len(self.start)

    def total(self, flags: Array) -> Array:
        """Count each bearer's flagged mentions."""
        return np.bincount(self.bearer[flags], minlength=len(self))

    def text(self, mention: int) -> str:
        words = self._words
        first, last = words.token[self.start[mention]], words.token[self.end[mention] - 1]
        written = words.texts[self.article[mention]][
            words.token_starts[first] : words.token_ends[last]
        ]
        return " ".join(written.split())

    def _bearers(self, lexicon: Lexicon, takes: Array) -> Array:
        """Group the mentions that are written alike, then merge the groups of each article."""
        words, start, end = self._words, self.start, self.end
        rows, offsets = ranges(start, end)
        places = (rows - np.repeat(start, end - start) + 1).astype(np.uint64)
        hashes = words.lower.vocabulary.hashes[words.lower.codes[rows], 0] * _MIXER**places
        sums = np.append(np.uint64(0), hashes.cumsum())[offsets]
        keys = np.diff(sums) + (self.article * len(Takes) + takes).astype(np.uint64)
        # A name is reported in capitals only if it is never written otherwise.
        preferred = np.argsort(lexicon.is_acronym[end - 1], kind="stable")
        distinct, first, counts = np.unique(keys[preferred], return_index=True, return_counts=True)
        first, group = preferred[first], distinct.searchsorted(keys)
        order = np.lexsort((first, (start - end)[first], self.article[first]))
        first, spelled, bounds = first[order], words.lower[rows].tolist(), offsets.tolist()
        is_bracketed = lexicon.follows_bracket[start] & (start == np.roll(end, 1))
        variants = map(
            Variant,
            first.tolist(),
            self.article[first].tolist(),
            [spelled[bounds[row] : bounds[row + 1]] for row in first.tolist()],
            counts[order].tolist(),
            takes[first].tolist(),
            self.is_body[first].tolist(),
            self.is_acronym[first].tolist(),
            lexicon.has(Kind.SUFFIX, end[first] - 1).tolist(),
        )
        language, bearers = words.language, np.empty(len(first), dtype=np.int64)
        joints = {*language.name_particles, *language.name_links, *language.conjunctions}
        merged = []
        for _, of_article in groupby(variants, attrgetter("article")):
            merged += map(Register(joints).enter, of_article)
        bearers[order] = merged
        bearer = bearers[group]
        # "Port Authority (PANY)" defines an acronym that initials do not give.
        defined = np.flatnonzero(is_bracketed & self.is_acronym & np.roll(self.is_body, 1))
        renamed = np.arange(len(self))
        renamed[bearer[defined]] = bearer[defined - 1]
        return renamed[bearer]


@dataclass(slots=True)
class Variant:
    """One way in which an article writes a name."""

    mention: int
    article: int
    words: list[str]
    count: int
    takes: int
    is_body: bool
    is_acronym: bool
    has_suffix: bool


class Register:
    """The full names of one article, which are entered from the longest down."""

    def __init__(self, joints: set[str]) -> None:
        self._joints = joints
        self._by_word: dict[str, list[Variant]] = defaultdict(list)
        self._by_initials: dict[str, list[Variant]] = defaultdict(list)

    def enter(self, name: Variant) -> int:
        """Return the mention that gives a name in full."""
        namesakes = self._by_word.get(name.words[0], ())
        if namesakes and len(namesakes) <= MAX_NAMESAKES:
            fits = [full for full in namesakes if self._shortens(name, full)]
            if full := fits[0] if len(fits) == 1 else _likeliest(name, fits):
                full.takes = full.takes or name.takes
                return full.mention
        if name.is_acronym and len(spelt := self._by_initials[name.words[0].replace(".", "")]) == 1:
            return spelt[0].mention
        own = [word for word in name.words if word not in self._joints]
        for word in own:
            self._by_word[word].append(name)
        if len(own) > 1:
            initials = "".join([word[0] for word in own])
            self._by_initials[initials].append(name)
        return name.mention

    def _shortens(self, name: Variant, full: Variant) -> bool:
        short, long = name.words, full.words
        if name.is_body != full.is_body or name.takes + full.takes == Takes.HE + Takes.SHE:
            return False
        if len(short) == 1:
            return not name.is_body or short[0] in (long[0], long[-1])
        if short[0] != long[0] and long[-len(short) - 1 :][0] in self._joints:
            return False  # "the Madrid of Vega Ruiz"
        remaining = iter(long)
        if name.has_suffix != full.has_suffix or not all(word in remaining for word in short):
            return False
        # A word that only once stands beside a much used name is no part of it.
        is_stray = full.count == 1 and name.count > 2 and name.takes > 0
        return not is_stray or (short[0], short[-1]) == (long[0], long[-1])


def _likeliest(name: Variant, fits: list[Variant]) -> Variant | None:
    """Choose among those who share a name, if the article gives grounds to."""
    fits = [full for full in fits if full.words[-1] == name.words[-1]] or fits
    if name.takes:
        fits = [full for full in fits if full.takes == name.takes] or fits
    fits = [full for full in fits if full.mention < name.mention] or fits
    most = max((full.count for full in fits), default=0)
    fits = [full for full in fits if full.count == most]
    return fits[0] if len(fits) == 1 else None
