"""Linking a surname, a first name or an acronym to the full name that it stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import compress

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.archive._acronyms import Meanings
from sklearn_quote.archive._context import Context
from sklearn_quote.archive._entities import Entity, clear_winner
from sklearn_quote.archive._evidence import Evidence, ShortMention
from sklearn_quote.archive._names import Name, is_short_form, titles_fit
from sklearn_quote.archive._vocabulary import first_names

# A word that is no surname must stand for a name in this many articles' sources.
MIN_ARTICLES_CALLED = 2
MAX_CANDIDATES = 20


class ShortNames:
    """Decides article by article, since "Brandt" may be Tom in one and Lena in another."""

    def __init__(
        self,
        evidence: Evidence,
        scores: Counter[Name],
        entities: dict[Name, Entity],
        meanings: Meanings,
    ) -> None:
        self._evidence, self._scores, self._entities = evidence, scores, entities
        self._meanings = meanings
        self._by_surname = defaultdict[str, set[Entity]](set)
        # A lone "Francisco" is no surname, in an archive whose speakers have it as a first name.
        given = first_names() & {name.words[0] for name in entities}
        for name, entity in entities.items():
            if entity.is_person and name.words[-1] not in given:
                self._by_surname[name.words[-1]].add(entity)

    def is_person(self, name: Name) -> bool:
        """A lone word is taken for an organisation, unless it is used as a person's name."""
        score = self._scores[name]
        return score > 0 or (score == 0 and name.words[0] in self._by_surname)

    def link(self, name: Name) -> Iterator[tuple[ShortMention, Entity | None]]:
        """Yield each mention of a name of one word, with its entity if that is plain."""
        mentions, [word] = self._evidence.short_mentions[name], name.words
        meanings = self._meaning_by_article(word)
        candidates = {*self._by_surname.get(word, ()), *self._called(word), *meanings.values()}
        entities = sorted(candidates, key=lambda each: (-len(each.articles), each.names))
        entities = entities[:MAX_CANDIDATES]
        votes = np.ones((len(mentions), len(entities)))
        if len(entities) > 1:
            articles = [mention.article for mention in mentions]
            votes = self._context.votes(articles, [each.articles for each in entities])
        for mention, own_votes in zip(mentions, votes, strict=True):
            if (mention.article, mention.written) in self._evidence.corrected:
                yield mention, None
                continue
            entity = meanings.get(mention.article) or self._choose(mention, entities, own_votes)
            # An acronym may stand for a body that is never quoted by its full name.
            yield mention, entity if entity and entity.names[0] in self._entities else None

    @cached_property
    def _context(self) -> Context:
        return Context(self._evidence)

    def _meaning_by_article(self, acronym: str) -> dict[int, Entity]:
        found: dict[int, Entity] = {}
        for name, articles in self._meanings.get(acronym, {}).items():
            entity = self._entities.get(name) or Entity([name], False, articles)
            found |= dict.fromkeys(articles, entity)
        return found

    def _called(self, word: str) -> list[Entity]:
        counts = Counter[Entity]()
        for name, articles in self._evidence.called.get(word, {}).items():
            counts[self._entities[name]] += len(articles)
        return [entity for entity, count in counts.items() if count >= MIN_ARTICLES_CALLED]

    def _choose(self, mention: ShortMention, entities: list[Entity], votes: Array) -> Entity | None:
        is_possible = [self._may_mean(mention, each) for each in entities]
        persons = [each for each in compress(entities, is_possible) if each.is_person]
        if named := [each for each in persons if _is_among(mention.full_names, each)]:
            return clear_winner(named, [len(each.articles) for each in named])
        if persons and mention.has_given_name:
            return None  # the article has someone else of that surname
        return clear_winner(entities, (votes * is_possible).tolist())

    def _may_mean(self, mention: ShortMention, entity: Entity) -> bool:
        written = self._evidence.parsed[mention.written]
        score = mention.type or self._scores[written.name]
        if not entity.is_person:
            return score <= 0 and not written.titles
        is_personal = bool(written.titles) or (score >= 0 and not written.has_article)
        is_initials = written.name.words[0] == entity.names[0].initials
        return (is_personal or is_initials) and titles_fit(written.titles, entity.names[0])


def _is_among(names: tuple[Name, ...], person: Entity) -> bool:
    return any(name in person.names or is_short_form(name, person.names[0]) for name in names)
