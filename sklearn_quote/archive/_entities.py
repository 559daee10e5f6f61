"""Grouping full names into persons and organisations."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

from sklearn_quote.archive._clues import MAX_NAME_WORDS
from sklearn_quote.archive._evidence import Evidence
from sklearn_quote.archive._names import Name, is_short_form
from sklearn_quote.archive._vocabulary import first_names, listed

# One choice is "by far the likeliest" if it has this many times the score of all the others.
LEAD = 5
# The articles' votes that a name's own form is worth, in telling its type.
FORM_VOTES = 2
# Two words that are in more names than this identify none of them.
MAX_NAMES_WITH_PAIR = 100
MAX_ACRONYM_LENGTH = 5


@dataclass(eq=False)
class Entity:
    """A person or an organisation: its names, and the articles that quote it by them."""

    names: list[Name]
    is_person: bool
    articles: list[int] = field(default_factory=list)


def type_scores(evidence: Evidence) -> Counter[Name]:
    """Score each name: above 0 for a person, below for an organisation, and 0 if nothing shows."""
    by_form = Counter[Name]()
    for written, (name, titles, has_article, is_company, _) in evidence.parsed.items():
        is_acronym = (
            len(name.words) == 1 and written.isupper() and len(name.words[0]) <= MAX_ACRONYM_LENGTH
        )
        has_initial = len(name.words) > 2 and len(name.words[1]) == 1 < len(name.words[0])
        has_initial &= "." in written
        if titles or name.suffix or has_initial or name.has_first_name:
            by_form[name] = FORM_VOTES
        elif has_article or is_company or is_acronym:
            by_form[name] = -FORM_VOTES
    scores = Counter[Name]()
    for name, votes in evidence.type_votes.items():
        scores[name] = votes + by_form[name]
        is_pair = "and" in name.words  # in Portuguese, "e" also joins one person's surnames
        if name.has_body_word or is_pair:
            # Only "Charlotte Church" with "she" is a person.
            is_person = name.has_first_name and votes > 0 and not is_pair
            scores[name] = votes if is_person else -FORM_VOTES
    return scores


def group_full_names(evidence: Evidence, scores: Counter[Name]) -> dict[Name, Entity]:
    """Give each name of several words its entity. A person's short forms join the fullest."""
    entities: dict[Name, Entity] = {}
    by_pair = defaultdict[tuple[str, str], set[Entity]](set)

    def fullest_first(name: Name) -> tuple[int, int, int, Name]:
        return -len(name.words), -sum(map(len, name.words)), -len(evidence.articles[name]), name

    for name in sorted((each for each in evidence.articles if each.words[1:]), key=fullest_first):
        entity, is_person = None, scores[name] >= 0
        sharing = by_pair.get((name.words[0], name.words[-1]), set())
        if is_person and len(sharing) <= MAX_NAMES_WITH_PAIR:
            fitting = [each for each in sharing if _fits(name, each, scores)]
            entity = clear_winner(fitting, [len(each.articles) for each in fitting])
        if entity is None:
            entity = Entity([], is_person)
        entity.names.append(name)
        entity.articles += evidence.articles[name]
        entities[name] = entity
        if is_person:
            first, last = name.words[0], name.words[-1]
            for pair in (*combinations(name.words[:MAX_NAME_WORDS], 2), (first[0], last)):
                by_pair[pair].add(entity)
    return entities


def _fits(name: Name, entity: Entity, scores: Counter[Name]) -> bool:
    """A name must fit all of an entity's, or "Tom Lena Brandt" would join Tom to Lena."""
    if not all(is_short_form(name, full) for full in entity.names):
        return False
    # "New York" is not short for "New York Yankees", so something must show a person.
    fullest = entity.names[0]
    has_initial = any(len(word) == 1 for word in (*name.words, *fullest.words))
    has_first_name = not first_names().isdisjoint(fullest.words[:2])
    starts_with_particle = name.words[0] in listed("name_particles")
    is_used_as_person = max(scores[name], scores[fullest]) > 0
    return has_initial or has_first_name or starts_with_particle or is_used_as_person


def clear_winner(entities: Sequence[Entity], scores: Sequence[float]) -> Entity | None:
    """Take the only entity that has a score, or the one with by far the highest."""
    best = max(scores, default=0)
    is_plain = best > 0 and best >= LEAD * (sum(scores) - best)
    return entities[scores.index(best)] if is_plain else None
