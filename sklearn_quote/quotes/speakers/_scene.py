"""The names and sources of a batch, and the names that each source may stand for."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote.quotes._readings import Reading
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon, Takes
from sklearn_quote.quotes.speakers._names import Names
from sklearn_quote.quotes.speakers._sources import NOBODY, Form, Sources

# How many candidates come from each place. A fixed number keeps the time linear.
NAMES_BEFORE, NAMES_AFTER, PEOPLE_BEFORE, SPEAKERS_BEFORE = 6, 5, 3, 3
WORDS_OF_DESCRIPTION = 6


class Choices(NamedTuple):
    """A run of rows for each reading: first NOBODY, then one mention of each likely bearer."""

    offsets: Array
    reading: Array
    mention: Array
    bearer: Array


class Scene:
    """Who is named in a batch of articles, and who is quoted."""

    def __init__(self, words: Words, readings: list[Reading]) -> None:
        self.words, self.lexicon = words, Lexicon(words)
        self.names = Names(words, self.lexicon)
        self.sources = Sources(words, self.lexicon, self.names, readings)
        self.described = self._described() if len(self.names) else self.sources.named

    def named_speakers(self) -> Array:
        """Give each reading the bearer of the name in its source, or NOBODY."""
        return np.append(self.names.bearer, NOBODY)[self.sources.named]

    def rounds(self) -> list[Array]:
        """The readings left to settle: descriptions first, since pronouns go back to them."""
        sources = self.sources
        is_open = (sources.named == NOBODY) & ~sources.is_nameless & (len(self.names) > 0)
        is_description = sources.form < Form.PRONOUN
        rounds = (is_open & is_description, is_open & ~is_description)
        return [np.flatnonzero(flags) for flags in rounds if flags.any()]

    def choices(self, readings: Array, speakers: Array) -> Choices:
        """List the candidates for some readings, given the speakers that are settled."""
        names, sources = self.names, self.sources
        place = sources.start[readings]
        is_told = ~self.words.is_quoted[names.start] | ~sources.is_content[names.start]
        told = np.flatnonzero(is_told)
        people = np.flatnonzero(is_told & names.is_person[names.bearer])
        settled = np.flatnonzero(speakers != NOBODY)
        spoke = _around(settled, settled.searchsorted(readings), -SPEAKERS_BEFORE)
        will_speak = _around(settled, settled.searchsorted(readings), 1)
        turns = np.append(speakers, NOBODY)[np.hstack([spoke, will_speak])]
        nearest = names.start[told].searchsorted(place)
        mentions = np.column_stack(
            [
                _around(told, nearest, NAMES_AFTER),
                _around(told, nearest, -NAMES_BEFORE),
                _around(people, names.start[people].searchsorted(place), -PEOPLE_BEFORE),
                self._latest_mention(turns, place[:, None]),
                self.described[readings],
            ]
        )
        bearers = names.bearer[mentions]
        is_fit = (mentions != NOBODY) & (names.article[mentions] == sources.article[readings, None])
        wanted, taken = sources.takes[readings, None], names.takes[bearers]
        clashes = (wanted != Takes.ANY) & (taken != Takes.ANY) & (wanted != taken)
        # Where there is no "it", "he" and "she" stand for bodies too.
        if "neuter" not in self.words.language.pronouns.values():
            clashes &= taken != Takes.IT
        # "A spokesman for Lee" and "Lee's lawyer" are not Lee.
        is_fit &= ~clashes & (bearers != self._owners(readings)[:, None])

        # Of a bearer's mentions, keep one in the source, else the nearest before, else after.
        away = place[:, None] - names.start[mentions]
        is_inside = (away <= 0) & (names.start[mentions] <= sources.end[readings, None])
        rank = np.where(is_inside | (away > 0), np.abs(away) * ~is_inside, len(self.words) - away)
        order = np.argsort(
            np.where(is_fit, bearers * 4 * len(self.words) + rank, -1), kind="stable"
        )
        mentions = np.take_along_axis(np.where(is_fit, mentions, NOBODY), order, axis=1)
        mentions = np.column_stack([np.full(len(readings), NOBODY), mentions])
        bearers = np.append(names.bearer, NOBODY)[mentions]
        is_kept = np.diff(bearers, prepend=NOBODY - 1) != 0
        counts = is_kept.sum(axis=1)
        reading = np.repeat(readings, counts)
        return Choices(offsets_of(counts), reading, mentions[is_kept], bearers[is_kept])

    def _owners(self, readings: Array) -> Array:
        """Find whom each source with a role works for: the bearer of its first name, or NOBODY."""
        names, sources = self.names, self.sources
        first = np.minimum(names.start.searchsorted(sources.start[readings]), len(names) - 1)
        start = names.start[first]
        is_owner = sources.is_link[start - 1] | (start < sources.head[readings])
        is_owner |= self.lexicon.has(Kind.ARTICLE, start - 1)
        is_owner |= self.lexicon.has(Kind.ROLE, start - 1) & sources.is_link[start - 2]
        is_owner &= (sources.start[readings] <= start) & (start < sources.end[readings])
        is_owner &= sources.form[readings] == Form.ROLE
        return np.where(is_owner, names.bearer[first], NOBODY)

    def _latest_mention(self, bearers: Array, places: Array) -> Array:
        """Find each bearer's last mention before a place, or else the full name."""
        names, size = self.names, len(self.words)
        order = np.argsort(names.bearer, kind="stable")
        keys = (names.bearer * size + names.start)[order]
        found = order[keys.searchsorted(bearers * size + places) - 1]
        return np.where(names.bearer[found] == bearers, found, bearers)

    def _described(self) -> Array:
        """Find the last mention before each source that its head was used of.

        "The mayor" goes back to "Mayor Ann Lee", "the mayor of Bath, Ann Lee" and "Ann Lee, the
        mayor"; "the ministry" goes back to "the Health Ministry".
        """
        words, lexicon, names, sources = self.words, self.lexicon, self.names, self.sources
        start, end, size = names.start, names.end, len(words)
        is_set_off = lexicon.follows_comma[start] & np.append(lexicon.follows_gap, True)[end]
        is_set_off &= ~names.is_body
        has_title = ~lexicon.follows_gap[start] & ~sources.is_link[start - 1] & ~names.is_body
        has_title &= ~lexicon.has(Kind.ARTICLE, start - 1) & ~words.has_tag("VERB")[start - 1]
        is_explained = np.append(lexicon.follows_comma, False)[end] & ~names.is_body
        is_explained &= ~np.append(words.has_tag("VERB", "AUX"), True)[end]
        is_explained &= ~sources.is_link[start - 1]
        clause_start, clause_end = words.clauses
        low = np.select([is_set_off, has_title], [clause_start[start - 1], start - 2], start)
        low = np.maximum(low, np.maximum(start - 2 * WORDS_OF_DESCRIPTION, 0))
        high = np.minimum(clause_end.take(end, mode="clip"), end + WORDS_OF_DESCRIPTION)
        rows, offsets = ranges(low, np.where(is_explained, high, end))
        keys = np.append(words.lower.codes[rows].astype(np.int64) * size + rows, -1)
        order = np.argsort(keys, kind="stable")
        head = words.lower.codes[sources.head].astype(np.int64)
        found = order[keys[order].searchsorted(head * size + sources.start) - 1]
        mention = np.append(owners(offsets), NOBODY)[found]
        is_match = (keys[found] // size == head) & (sources.form < Form.PRONOUN)
        # "The mayor of Bath" is not the mayor of some other town.
        employers = self._owners(np.arange(len(sources)))
        nearby = self._latest_mention(employers, start[mention] + WORDS_OF_DESCRIPTION)
        is_near = np.abs(start[nearby] - start[mention]) <= 2 * WORDS_OF_DESCRIPTION
        is_match &= (employers == NOBODY) | is_near
        return np.where(is_match & (names.article[mention] == sources.article), mention, NOBODY)


def _around(members: Array, places: Array, count: int) -> Array:
    """Take `count` members from each place on, or that many before it if it is negative."""
    steps = np.arange(count) if count > 0 else np.arange(-1, count - 1, -1)
    return np.append(members, NOBODY)[np.clip(places[:, None] + steps, -1, len(members))]
