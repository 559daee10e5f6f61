"""The names and sources of a batch, and the entities that each source may refer to."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of, owners, ranges
from sklearn_quote.linear._model import LinearModel
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._descriptions import Descriptions
from sklearn_quote.quotes.speakers._lexicon import Agreement, Gazetteer, Kind, Lexicon
from sklearn_quote.quotes.speakers._names import Names
from sklearn_quote.quotes.speakers._sources import NOBODY, Form, Sources

# How many candidates of each kind a source gets. Fixed numbers keep the time linear.
NAMES_BEFORE, NAMES_AFTER, PEOPLE_BEFORE, SPEAKERS_BEFORE = 6, 5, 3, 3
FURTHER = 3
WORDS_OF_DESCRIPTION = 6


@dataclass(frozen=True)
class NameModel:
    """What a resolver knows about names, beyond its language's lists and rules."""

    gazetteer: Gazetteer
    boundaries: LinearModel | None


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

    def __init__(
        self, words: Words, attributions: list[Attribution], name_model: NameModel | None
    ) -> None:
        # Older models have none, and keep the candidates and rules that they were trained with.
        self.has_name_model = name_model is not None
        self.words = words
        self.lexicon = Lexicon(words, name_model.gazetteer if name_model else None)
        self.names = Names(words, self.lexicon, name_model.boundaries if name_model else None)
        self.descriptions = Descriptions(words, self.lexicon, self.names)
        self.sources = Sources(words, self.lexicon, self.names, attributions)
        self.description_match = (
            self._match_descriptions() if len(self.names) else self.sources.named
        )

    def named_speakers(self) -> Array:
        """Return the entity that each attribution's source names, or NOBODY."""
        entities = np.append(self.names.entity, NOBODY)[self.sources.named]
        if self.has_name_model:
            # A single word, such as "Texan" or "CEO", may be a description, so the model decides.
            is_one_word = np.append(self.names.end - self.names.start == 1, False)
            is_common = self.lexicon.has(Kind.ARTICLE, self.sources.start)
            is_common |= self.lexicon.has(Kind.ORDINARY, self.sources.start)
            is_common |= np.append(self.names.count == 1, False)[entities]
            entities[is_one_word[entities] & is_common & ~self._are_title_and_name()] = NOBODY
            entities[np.append(self._are_shared_surnames(), False)[self.sources.named]] = NOBODY
        return entities

    def _are_title_and_name(self) -> Array:
        """Flag the sources such as "Mr Stone", whose last word is surely a name."""
        start, lexicon = self.sources.start, self.lexicon
        is_title = lexicon.has(Kind.ROLE, start) & lexicon.is_capital[start]
        return is_title & (self.sources.end == start + 2)

    def _are_shared_surnames(self) -> Array:
        """Flag the mentions of one word that ends the names of several entities."""
        names = self.names
        last_word = (
            names.article * len(self.words.token_starts) + self.words.lower.codes[names.end - 1]
        )
        surnames, counts = np.unique(last_word[names.count > 0], return_counts=True)
        return (names.end - names.start == 1) & np.isin(last_word, surnames[counts > 1])

    def passes(self) -> list[Array]:
        """Group the unresolved attributions into passes.

        Descriptions are resolved first, because a pronoun may refer to one.
        """
        sources = self.sources
        is_unresolved = (
            (self.named_speakers() == NOBODY) & ~sources.is_nameless & (len(self.names) > 0)
        )
        is_description = sources.form < Form.PRONOUN
        passes = (is_unresolved & is_description, is_unresolved & ~is_description)
        return [np.flatnonzero(flags) for flags in passes if flags.any()]

    def candidates(self, attributions: Array, speakers: Array) -> SpeakerCandidates:
        """List the candidates of some attributions, given the speakers resolved so far."""
        names, sources = self.names, self.sources
        position = sources.start[attributions]
        is_narrated = ~self.words.is_quoted[names.start] | ~sources.is_content[names.start]
        if self.has_name_model:
            is_narrated &= ~layout_of(self.words).is_bracketed_label[names.start]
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
                *([self._further_mentions(attributions, speakers)] if self.has_name_model else []),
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
        is_allowed &= entities != self._employers(attributions)[:, None]
        if self.has_name_model:  # a title, such as "the judge", is weak evidence of a pronoun
            disagrees &= sources.form[attributions, None] == Form.PRONOUN
            is_allowed &= ~self._are_doubtful()[mentions] | (
                names.start[mentions] == position[:, None]
            )
        is_allowed &= ~disagrees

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

    def _are_doubtful(self) -> Array:
        """Flag the ordinary words that have a capital only once, at the start of a sentence."""
        names = self.names
        is_first_word = self.words.sentences.start[names.start] == names.start
        is_lone_word = (names.end - names.start == 1) & (names.count[names.entity] == 1)
        return is_first_word & is_lone_word & self.lexicon.has(Kind.ORDINARY, names.start)

    def _further_mentions(self, attributions: Array, speakers: Array) -> Array:
        """List earlier bodies and speakers, the commonest names, and those that fit the source."""
        names, sources = self.names, self.sources
        position, article = sources.start[attributions], sources.article[attributions]
        is_body = (names.is_organisation | names.is_acronym)[names.entity]
        bodies, people = np.flatnonzero(is_body), np.flatnonzero(names.is_person[names.entity])
        resolved = np.flatnonzero(speakers != NOBODY)
        changes = resolved[np.diff(speakers[resolved], prepend=NOBODY) != 0]
        earlier = _take_from(changes, changes.searchsorted(attributions), -FURTHER)
        by_count = np.lexsort((-names.count, names.article))
        entities = [
            np.append(speakers, NOBODY)[earlier],
            _take_from(by_count, names.article.searchsorted(article), FURTHER),
            self.descriptions.nearest(sources.head[attributions]),
            self.descriptions.nearest(np.maximum(sources.end[attributions] - 1, position)),
        ]
        return np.hstack(
            [
                _take_from(bodies, names.start[bodies].searchsorted(position), -FURTHER),
                _take_from(people, names.start[people].searchsorted(position), -2 * FURTHER),
                self._latest_mention(np.hstack(entities), position[:, None]),
            ]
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
