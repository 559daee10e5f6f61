"""The names of a batch of articles, and whose each one is."""

from itertools import groupby
from operator import attrgetter

import numpy as np

from sklearn_quote._core.samples import Array, ranges
from sklearn_quote.quotes._words import Tally, Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon, Takes
from sklearn_quote.quotes.speakers._mentions import find_mentions
from sklearn_quote.quotes.speakers._variants import Register, Variant

# A surname that is used more than this belongs to its main bearer throughout.
MAX_MENTIONS_OF_MINOR_NAME = 5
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
        # A word alone may be a surname, whatever it would be as a first name.
        self.bearer = self._bearers(lexicon, np.where(end - start > 1, listed, by_title))
        self._follow_namesakes()

        # The rest describes bearers, and is to be read at their numbers.
        self.count = np.bincount(self.bearer, minlength=len(self))
        listed = np.where((end - start > 1)[self.bearer] & (end - start == 1), by_title, listed)
        votes = self.total(listed == Takes.HE) - self.total(listed == Takes.SHE)
        self.takes = np.select(
            [self.is_body, votes > 0, votes < 0], [Takes.IT, Takes.HE, Takes.SHE], Takes.ANY
        )
        self.is_person = (self.total(self.is_titled | (listed > 0)) > 0) & ~self.is_body
        follows_article = lexicon.has(Kind.ARTICLE, start - 1) & ~lexicon.follows_gap[start]
        self.is_thing = 2 * self.total(follows_article) >= self.count
        self.seems_to_take = self._likely_pronouns(lexicon)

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

    def _likely_pronouns(self, lexicon: Lexicon) -> Array:
        """Go by a first name's ending, or else by the pronouns that follow the name."""
        words, start, end = self._words, self.start, self.end
        reach = np.minimum(np.append(start[1:], len(words)), words.sentences.end[start])
        he, she = (Tally(lexicon.has(kind)).within(end, reach) > 0 for kind in (Kind.HE, Kind.SHE))
        votes = self.total(he) - self.total(she)
        likely = np.select([votes > 0, votes < 0], [Takes.HE, Takes.SHE], Takes.ANY)
        full = np.flatnonzero((self.takes == Takes.ANY) & (end - start > 1) & (self.count > 0))
        for row, first in zip(full.tolist(), words.lower[start[full]].tolist(), strict=True):
            if first.endswith(words.language.feminine_endings):
                likely[row] = Takes.SHE
            elif first.endswith(words.language.masculine_endings):
                likely[row] = Takes.HE
        return np.where(self.takes == Takes.ANY, likely, self.takes)

    def _follow_namesakes(self) -> None:
        """Give a seldom used surname to the one person who has just been named with it."""
        words, start, end = self._words, self.start, self.end
        surname = self.article * len(words) + words.lower.codes[end - 1]
        order = np.flatnonzero(~self.is_body)
        order = order[np.argsort(surname[order], kind="stable")]
        last, second_last = np.roll(order, 1), np.roll(order, 2)
        paragraph, length = words.paragraphs.of[start], end - start

        def is_recent(other: Array) -> Array:
            is_near = (other < order) & (paragraph[order] - paragraph[other] <= 1)
            return is_near & (surname[other] == surname[order]) & (length[other] > 1)

        is_bare = (length[order] == 1) & ~self.is_titled[order]
        is_rare = np.bincount(self.bearer)[self.bearer[order]] <= MAX_MENTIONS_OF_MINOR_NAME
        is_moved = is_bare & is_rare & is_recent(last) & ~is_recent(second_last)
        self.bearer[order[is_moved]] = self.bearer[last[is_moved]]

    def _bearers(self, lexicon: Lexicon, takes: Array) -> Array:
        """Group the mentions that are written alike, then merge the groups of each article."""
        words, start, end = self._words, self.start, self.end
        rows, offsets = ranges(start, end)
        places = (rows - np.repeat(start, end - start) + 1).astype(np.uint64)
        hashes = words.lower.vocabulary.hashes[words.lower.codes[rows], 0] * _MIXER**places
        sums = np.append(np.uint64(0), hashes.cumsum())[offsets]
        keys = np.diff(sums) + (self.article * len(Takes) + takes).astype(np.uint64)
        # Capitals and headlines show neither how a name is written nor where it is brought in.
        in_headline = words.paragraphs.start[start] == words.articles.start[start]
        is_poor = 2 * lexicon.is_acronym[end - 1] + (in_headline & (end - start == 1))
        preferred = np.argsort(is_poor, kind="stable")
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
        merged: list[int] = []
        for _, of_article in groupby(variants, attrgetter("article")):
            merged += map(Register(joints).enter, of_article)
        bearers[order] = merged
        bearer = bearers[group]
        # "Port Authority (PANY)" defines an acronym that initials do not give.
        defined = np.flatnonzero(is_bracketed & self.is_acronym & np.roll(self.is_body, 1))
        renamed = np.arange(len(self))
        renamed[bearer[defined]] = bearer[defined - 1]
        return renamed[bearer]
