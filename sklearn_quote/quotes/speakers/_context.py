"""The names and sources of a batch, and the entities that each source may refer to."""

from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._lexicon import Agreement, Kind, Lexicon
from sklearn_quote.quotes.speakers._names import Names
from sklearn_quote.quotes.speakers._sources import NOBODY, Form, Sources

# How many candidates of each kind a source gets. Fixed numbers keep the time linear.
NAMES_BEFORE, NAMES_AFTER, PEOPLE_BEFORE, SPEAKERS_BEFORE = 6, 5, 3, 3
WORDS_OF_DESCRIPTION = 6


class SpeakerCandidates(NamedTuple):
    """The candidate speakers of some attributions, with a row for each candidate.

    An attribution's rows are consecutive: first NOBODY, then one mention of each likely entity.
    """

    offsets: Array
    attribution: Array
    mention: Array
    entity: Array


class SpeakerContext:
    """The names and the quotation sources of a batch of articles."""

    def __init__(self, words: Words, attributions: list[Attribution]) -> None:
        self.words, self.lexicon = words, Lexicon(words)
        self.names = Names(words, self.lexicon)
        self.sources = Sources(words, self.lexicon, self.names, attributions)
        self.description_match = (
            self._match_descriptions() if len(self.names) else self.sources.named
        )

    def named_speakers(self) -> Array:
        """Return the entity that each attribution's source names, or NOBODY."""
        return np.append(self.names.entity, NOBODY)[self.sources.named]

    def passes(self) -> list[Array]:
        """Group the unresolved attributions into passes.

        Descriptions are resolved first, because a pronoun may refer to one.
        """
        sources = self.sources
        is_unresolved = (sources.named == NOBODY) & ~sources.is_nameless & (len(self.names) > 0)
        is_description = sources.form < Form.PRONOUN
        passes = (is_unresolved & is_description, is_unresolved & ~is_description)
        return [np.flatnonzero(flags) for flags in passes if flags.any()]

    def candidates(self, attributions: Array, speakers: Array) -> SpeakerCandidates:
        """List the candidates of some attributions, given the speakers resolved so far."""
        names, sources = self.names, self.sources
        position = sources.start[attributions]
        is_narrated = ~self.words.is_quoted[names.start] | ~sources.is_content[names.start]
        narrated = np.flatnonzero(is_narrated)
        people = np.flatnonzero(is_narrated & names.is_person[names.entity])
        resolved = np.flatnonzero(speakers != NOBODY)
        earlier = _take_from(resolved, resolved.searchsorted(attributions), -SPEAKERS_BEFORE)
        later = _take_from(resolved, resolved.searchsorted(attributions), 1)
        nearby_speakers = np.append(speakers, NOBODY)[np.hstack([earlier, later])]
        nearest = names.start[narrated].searchsorted(position)
        mentions = np.column_stack(
            [
                _take_from(narrated, nearest, NAMES_AFTER),
                _take_from(narrated, nearest, -NAMES_BEFORE),
                _take_from(people, names.start[people].searchsorted(position), -PEOPLE_BEFORE),
                self._latest_mention(nearby_speakers, position[:, None]),
                self.description_match[attributions],
            ]
        )
        entities = names.entity[mentions]
        is_same_article = names.article[mentions] == sources.article[attributions, None]
        is_allowed = (mentions != NOBODY) & is_same_article
        of_source, of_entity = sources.agreement[attributions, None], names.agreement[entities]
        are_both_known = (of_source != Agreement.ANY) & (of_entity != Agreement.ANY)
        disagrees = are_both_known & (of_source != of_entity)
        # In a language with no "it", "he" and "she" can refer to organisations too.
        if "neuter" not in self.words.language.pronouns.values():
            disagrees &= of_entity != Agreement.IT
        # "A spokesman for Lee" and "Lee's lawyer" are not Lee.
        is_allowed &= ~disagrees & (entities != self._employers(attributions)[:, None])

        # Keep one mention of each entity: the one in the source, or else the nearest before it, or
        # else the nearest after it.
        distance = position[:, None] - names.start[mentions]
        is_inside = (distance <= 0) & (names.start[mentions] <= sources.end[attributions, None])
        rank = np.where(
            is_inside | (distance > 0), np.abs(distance) * ~is_inside, len(self.words) - distance
        )
        by_entity_then_rank = np.where(is_allowed, entities * 4 * len(self.words) + rank, -1)
        order = np.argsort(by_entity_then_rank, kind="stable")
        mentions = np.take_along_axis(np.where(is_allowed, mentions, NOBODY), order, axis=1)
        mentions = np.column_stack([np.full(len(attributions), NOBODY), mentions])
        entities = np.append(names.entity, NOBODY)[mentions]
        is_kept = np.diff(entities, prepend=NOBODY - 1) != 0
        counts = is_kept.sum(axis=1)
        attribution = np.repeat(attributions, counts)
        return SpeakerCandidates(
            offsets_of(counts), attribution, mentions[is_kept], entities[is_kept]
        )

    def _employers(self, attributions: Array) -> Array:
        """Find the entity that each role works for: the first name in its source, or NOBODY."""
        names, sources = self.names, self.sources
        first = np.minimum(names.start.searchsorted(sources.start[attributions]), len(names) - 1)
        start = names.start[first]
        is_employer = sources.is_link[start - 1] | (start < sources.head[attributions])
        is_employer |= self.lexicon.has(Kind.ARTICLE, start - 1)
        is_employer |= self.lexicon.has(Kind.ROLE, start - 1) & sources.is_link[start - 2]
        is_employer &= (sources.start[attributions] <= start) & (start < sources.end[attributions])
        is_employer &= sources.form[attributions] == Form.ROLE
        return np.where(is_employer, names.entity[first], NOBODY)

    def _latest_mention(self, entities: Array, positions: Array) -> Array:
        """Find each entity's last mention before a position, or else the one with its full name."""
        names, size = self.names, len(self.words)
        order = np.argsort(names.entity, kind="stable")
        keys = (names.entity * size + names.start)[order]
        found = order[keys.searchsorted(entities * size + positions) - 1]
        return np.where(names.entity[found] == entities, found, entities)

    def _match_descriptions(self) -> Array:
        """Find the last mention before each source that is described by the source's head word.

        "The mayor" refers to "Mayor Ann Lee", "the mayor of Bath, Ann Lee" and "Ann Lee, the
        mayor"; "the ministry" refers to "the Health Ministry".
        """
        words, lexicon, names, sources = self.words, self.lexicon, self.names, self.sources
        start, end, size = names.start, names.end, len(words)
        ends_at_gap = np.append(lexicon.follows_gap, True)[end]
        follows_description = lexicon.follows_comma[start] & ends_at_gap
        follows_description &= ~names.is_organisation
        has_title = ~lexicon.follows_gap[start] & ~sources.is_link[start - 1]
        has_title &= ~names.is_organisation
        has_title &= ~lexicon.has(Kind.ARTICLE, start - 1) & ~words.has_tag("VERB")[start - 1]
        precedes_description = np.append(lexicon.follows_comma, False)[end] & ~names.is_organisation
        precedes_description &= ~np.append(words.has_tag("VERB", "AUX"), True)[end]
        precedes_description &= ~sources.is_link[start - 1]
        clause_start, clause_end = words.clauses
        low = np.select(
            [follows_description, has_title], [clause_start[start - 1], start - 2], start
        )
        low = np.maximum(low, np.maximum(start - 2 * WORDS_OF_DESCRIPTION, 0))
        high = np.minimum(clause_end.take(end, mode="clip"), end + WORDS_OF_DESCRIPTION)
        rows, offsets = ranges(low, np.where(precedes_description, high, end))
        keys = np.append(words.lower.codes[rows].astype(np.int64) * size + rows, -1)
        order = np.argsort(keys, kind="stable")
        head = words.lower.codes[sources.head].astype(np.int64)
        found = order[keys[order].searchsorted(head * size + sources.start) - 1]
        mention = np.append(owners(offsets), NOBODY)[found]
        is_match = (keys[found] // size == head) & (sources.form < Form.PRONOUN)
        # "The mayor of Bath" is not the mayor of some other town.
        employers = self._employers(np.arange(len(sources)))
        nearby = self._latest_mention(employers, start[mention] + WORDS_OF_DESCRIPTION)
        is_near = np.abs(start[nearby] - start[mention]) <= 2 * WORDS_OF_DESCRIPTION
        is_match &= (employers == NOBODY) | is_near
        return np.where(is_match & (names.article[mention] == sources.article), mention, NOBODY)


def _take_from(values: Array, positions: Array, count: int) -> Array:
    """Take `count` values from each position on, or that many before it if `count` is negative."""
    steps = np.arange(count) if count > 0 else np.arange(-1, count - 1, -1)
    return np.append(values, NOBODY)[np.clip(positions[:, None] + steps, -1, len(values))]
