"""The name mentions of a batch of articles, grouped into entities."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter

import numpy as np

from sklearn_quote._core.samples import Array, ranges
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._words import RangeCounter, Words
from sklearn_quote.quotes.speakers._boundaries import Boundaries
from sklearn_quote.quotes.speakers._lexicon import Agreement, Kind, Lexicon
from sklearn_quote.quotes.speakers._mentions import find_mentions
from sklearn_quote.quotes.speakers._name_index import NameIndex, NameVariant, plain_spelling
from sklearn_quote.quotes.speakers._sure_names import with_sure_names
from sklearn_quote.text._spelling import abbreviates

# A surname whose entity has more mentions than this refers to that entity everywhere.
MAX_MENTIONS_TO_RELINK = 5
# Initials, and currencies such as "R$".
_FRAGMENT = re.compile(r"(\w-)?\w\.?|\w+\$")
_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Names:
    """The name mentions of a batch, in text order.

    An entity is a person or an organisation, and is numbered by the mention that gives its name in
    full. `entity` holds that number for each mention.
    """

    def __init__(self, words: Words, lexicon: Lexicon, boundaries: LinearModel | None) -> None:
        if boundaries is None:
            start, end = find_mentions(words, lexicon)
        else:
            start, end = Boundaries(words, lexicon).corrected(boundaries)
            start, end = with_sure_names(words, lexicon, start, end)
        layout, is_fragment = layout_of(words), words.lower.test(_FRAGMENT.fullmatch)
        is_kept = ~(layout.is_credit | layout.is_dateline)[start]
        is_kept &= RangeCounter(~is_fragment).within(start, end) > 0
        self._words, self.start, self.end = words, start[is_kept], end[is_kept]
        start, end = self.start, self.end
        self.article = words.articles.of[start]
        self.is_organisation = RangeCounter(lexicon.has(Kind.ORGANISATION)).within(start, end) > 0
        self.is_acronym = lexicon.is_acronym[start] & (end - start == 1)
        self.is_titled = lexicon.has(Kind.ROLE, start - 1) & ~lexicon.follows_gap[start]
        by_title = lexicon.title_agreement(start - 1) * self.is_titled
        by_name = lexicon.has(Kind.HE_NAME, start) + 2 * lexicon.has(Kind.SHE_NAME, start)
        listed = np.where(by_title > 0, by_title, by_name)
        # A single word may be a surname, so the lists of first names do not apply to it.
        self.entity = self._entities(lexicon, np.where(end - start > 1, listed, by_title))
        self._relink_shared_surnames()

        # The attributes below describe entities: index them by entity number.
        self.count = np.bincount(self.entity, minlength=len(self))
        listed = np.where((end - start > 1)[self.entity] & (end - start == 1), by_title, listed)
        he_votes = self.count_by_entity(listed == Agreement.HE)
        she_votes = self.count_by_entity(listed == Agreement.SHE)
        votes = he_votes - she_votes
        self.agreement = np.select(
            [self.is_organisation, votes > 0, votes < 0],
            [Agreement.IT, Agreement.HE, Agreement.SHE],
            Agreement.ANY,
        )
        has_first_name = lexicon.has(Kind.FIRST_NAME, start) & (end - start > 1)
        has_title_or_first_name = (
            self.count_by_entity(self.is_titled | (listed > 0) | has_first_name) > 0
        )
        self.is_person = has_title_or_first_name & ~self.is_organisation
        follows_article = lexicon.has(Kind.ARTICLE, start - 1) & ~lexicon.follows_gap[start]
        self.usually_has_article = 2 * self.count_by_entity(follows_article) >= self.count
        self.likely_agreement = self._likely_agreement(lexicon)

    def __len__(self) -> int:
        return len(self.start)

    def count_by_entity(self, flags: Array) -> Array:
        """Count each entity's flagged mentions."""
        return np.bincount(self.entity[flags], minlength=len(self))

    def text(self, mention: int) -> str:
        words = self._words
        first, last = words.token[self.start[mention]], words.token[self.end[mention] - 1]
        written = words.texts[self.article[mention]][
            words.token_starts[first] : words.token_ends[last]
        ]
        return " ".join(written.split())

    def _likely_agreement(self, lexicon: Lexicon) -> Array:
        """Guess an unknown agreement from the first name's ending, or else from later pronouns."""
        words, start, end = self._words, self.start, self.end
        limit = np.minimum(np.append(start[1:], len(words)), words.sentences.end[start])
        he, she = (
            RangeCounter(lexicon.has(kind)).within(end, limit) > 0 for kind in (Kind.HE, Kind.SHE)
        )
        votes = self.count_by_entity(he) - self.count_by_entity(she)
        likely = np.select([votes > 0, votes < 0], [Agreement.HE, Agreement.SHE], Agreement.ANY)
        full = np.flatnonzero(
            (self.agreement == Agreement.ANY) & (end - start > 1) & (self.count > 0)
        )
        for row, first in zip(full.tolist(), words.lower[start[full]].tolist(), strict=True):
            if first.endswith(lexicon.feminine_endings):
                likely[row] = Agreement.SHE
            elif first.endswith(lexicon.masculine_endings):
                likely[row] = Agreement.HE
        return np.where(self.agreement == Agreement.ANY, likely, self.agreement)

    def _relink_shared_surnames(self) -> None:
        """Link a rarely used surname to the one person just mentioned in full with that surname."""
        words, start, end = self._words, self.start, self.end
        surname = self.article * len(words) + words.lower.codes[end - 1]
        order = np.flatnonzero(~self.is_organisation)
        order = order[np.argsort(surname[order], kind="stable")]
        last, second_last = np.roll(order, 1), np.roll(order, 2)
        paragraph, length = words.paragraphs.of[start], end - start

        def is_recent(other: Array) -> Array:
            is_near = (other < order) & (paragraph[order] - paragraph[other] <= 1)
            return is_near & (surname[other] == surname[order]) & (length[other] > 1)

        is_surname_only = (length[order] == 1) & ~self.is_titled[order]
        is_rare = np.bincount(self.entity)[self.entity[order]] <= MAX_MENTIONS_TO_RELINK
        is_relinked = is_surname_only & is_rare & is_recent(last) & ~is_recent(second_last)
        self.entity[order[is_relinked]] = self.entity[last[is_relinked]]

    def _entities(self, lexicon: Lexicon, agreement: Array) -> Array:
        """Group the mentions with the same spelling, then merge each article's groups by entity."""
        words, start, end = self._words, self.start, self.end
        rows, offsets = ranges(start, end)
        positions = (rows - np.repeat(start, end - start) + 1).astype(np.uint64)
        word_hashes = words.lower.vocabulary.hashes[words.lower.codes[rows], 0]
        hashes = word_hashes * _HASH_MULTIPLIER**positions
        sums = np.append(np.uint64(0), hashes.cumsum())[offsets]
        keys = np.diff(sums) + (self.article * len(Agreement) + agreement).astype(np.uint64)
        # To represent a group, avoid mentions in all capitals or in a headline. They show neither
        # the name's usual spelling nor where it is introduced.
        in_headline = layout_of(words).is_headline[start]
        if not lexicon.has_gazetteer:  # a whole name in a headline is then as good as any
            in_headline = words.paragraphs.start[start] == words.articles.start[start]
            in_headline &= end - start == 1
        penalty = 2 * lexicon.is_acronym[end - 1] + in_headline
        preferred = np.argsort(penalty, kind="stable")
        distinct, first, counts = np.unique(keys[preferred], return_index=True, return_counts=True)
        first, group = preferred[first], distinct.searchsorted(keys)
        is_late = in_headline[first] & lexicon.has_gazetteer
        order = np.lexsort((first, is_late, (start - end)[first], self.article[first]))
        first, bounds = first[order], offsets.tolist()
        language = words.language
        spelling = (
            partial(plain_spelling, language.name_particles) if lexicon.has_gazetteer else str
        )
        spelled = list(map(spelling, words.lower[rows].tolist()))
        is_doubtful = lexicon.has(Kind.ORDINARY | Kind.PLACE) & lexicon.is_capital
        is_plain = (RangeCounter(is_doubtful).within(start, end) == 0) & lexicon.has_gazetteer
        is_plain &= ~in_headline
        variants = map(
            NameVariant,
            first.tolist(),
            self.article[first].tolist(),
            [spelled[bounds[row] : bounds[row + 1]] for row in first.tolist()],
            counts[order].tolist(),
            agreement[first].tolist(),
            self.is_organisation[first].tolist(),
            self.is_acronym[first].tolist(),
            lexicon.has(Kind.SUFFIX, end[first] - 1).tolist(),
            lexicon.has(Kind.FIRST_NAME, start[first]).tolist(),
            is_plain[first].tolist(),
        )
        entities = np.empty(len(first), dtype=np.int64)
        connectors = {*language.name_particles, *language.name_links, *language.conjunctions}
        connectors = set(map(spelling, connectors))
        merged: list[int] = []
        for _, of_article in groupby(variants, attrgetter("article")):
            merged += map(NameIndex(connectors, lexicon.has_gazetteer).add, of_article)
        entities[order] = merged
        entity = entities[group]
        renamed = np.arange(len(self))
        for short, full in self._definitions(lexicon, agreement):
            renamed[entity[short]] = entity[full]
        return renamed[entity]

    def _definitions(self, lexicon: Lexicon, agreement: Array) -> Iterator[tuple[int, int]]:
        """Yield the short and the full mention of "Port Authority (PANY)", or of its reverse."""
        start, end = self.start, self.end
        is_bracketed = lexicon.follows_bracket[start] & (start == np.roll(end, 1))
        for inside in np.flatnonzero(is_bracketed).tolist():
            short, full = sorted([inside, inside - 1], key=lambda row: end[row] - start[row])
            if end[short] - start[short] > 1 or end[full] - start[full] == 1:
                continue
            is_known = self.is_organisation[full] and self.is_acronym[short] and short == inside
            is_person = agreement[full] != Agreement.ANY and not self.is_organisation[full]
            if is_known or (not is_person and abbreviates(self.text(short), self.text(full))):
                yield short, full
