"""The one name by which each speaker goes in a whole archive."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Self

from sklearn_quote._core.quotation import Quotation, spaced
from sklearn_quote.archive._acronyms import acronym_meanings
from sklearn_quote.archive._aliases import Aliases
from sklearn_quote.archive._clues import ORGANISATION
from sklearn_quote.archive._entities import (
    MAX_ACRONYM_LENGTH,
    Entity,
    group_full_names,
    type_scores,
)
from sklearn_quote.archive._evidence import Evidence
from sklearn_quote.archive._names import Name, parse_name
from sklearn_quote.archive._short_names import ShortNames
from sklearn_quote.datasets._results import Result


class MergedNames:
    """Says which speaker each article means by each name that it writes."""

    def __init__(self, evidence: Evidence, aliases: Aliases) -> None:
        # Only a name of one word can mean several speakers, so only it is looked up by article.
        self._by_written: dict[str, Entity] = {}
        self._by_article: dict[tuple[int, str], Entity] = {}
        self._forms = defaultdict[Entity, Counter[str]](Counter)
        self._link(evidence)

        aliases.warn_of_unused(evidence.parsed)
        self._speakers = {
            each: aliases.apply(_label(own), own) for each, own in self._forms.items()
        }
        self._type_votes = Counter[str]()
        for entity, speakers in self._speakers.items():
            for written, speaker in speakers.items():
                count = self._forms[entity][written]
                self._type_votes[speaker] += count if entity.is_person else -count

    def _link(self, evidence: Evidence) -> None:
        """Give each written name its entity, and count each entity's quotations by written name."""
        scores = type_scores(evidence)
        meanings = acronym_meanings(evidence, scores)
        for name in (name for names in meanings.values() for name in names):
            scores[name] = ORGANISATION
        entities = group_full_names(evidence, scores)
        for written, count in evidence.n_quotations.items():
            if entity := entities.get(evidence.parsed[written].name):
                self._by_written[written] = entity
                self._forms[entity][written] = count

        short_names = ShortNames(evidence, scores, entities, meanings)
        for name in evidence.short_mentions:
            apart = Entity([name], short_names.is_person(name))
            for mention, entity in short_names.link(name):
                self._by_article[mention.article, mention.written] = entity or apart
                self._forms[entity or apart][mention.written] += mention.n_quotations

    @classmethod
    def of(cls, results: Iterable[Result], aliases: Aliases) -> Self:
        """Merge the names of some articles and their quotations."""
        evidence = Evidence()
        for article, quotations in results:
            evidence.add(article, quotations)
        return cls(evidence, aliases)

    def speaker(self, article: int, written: str) -> str:
        """Return the speaker that an article means by a `spaced` name. An empty one stays so."""
        if not written:
            return ""
        entity = self._by_written.get(written) or self._by_article[article, written]
        return self._speakers[entity][written]

    def speakers_in(self, article: int, quotations: Iterable[Quotation]) -> list[str]:
        return [self.speaker(article, spaced(each.speaker)) for each in quotations]

    def find(self, given: str) -> list[str]:
        """List the speakers whom a user may mean, by their own name or by any form of it."""
        if given in self._type_votes:
            return [given]
        name = parse_name(spaced(given)).name
        pairs = [pair for own in self._speakers.values() for pair in own.items()]
        by_own_name = {speaker for _, speaker in pairs if parse_name(speaker).name == name}
        by_form = {speaker for written, speaker in pairs if parse_name(written).name == name}
        by_surname = {each for _, each in pairs if parse_name(each).name.words[-1:] == name.words}
        return sorted(by_own_name or by_form or by_surname)

    def speakers(self) -> set[str]:
        return set(self._type_votes)

    def type_of(self, speaker: str) -> str:
        return "person" if self._type_votes[speaker] > 0 else "organisation"


def _label(forms: Counter[str]) -> str:
    """Choose the commonest full name, in its cleanest spelling."""
    if len(forms) == 1:
        return next(iter(forms))
    by_name = Counter[Name]()
    for written, count in forms.items():
        by_name[parse_name(written).name] += count

    def drawbacks(written: str) -> list[object]:
        name, *_, is_bare = parse_name(written)
        return [
            len(name.words) == 1,
            len(name.words[0]) == 1,
            -by_name[name],
            len(name.words),
            not is_bare,
            written.islower() or (written.isupper() and len(written) > MAX_ACRONYM_LENGTH),
            -forms[written],
            written.isascii(),
            len(written),
            written,
        ]

    return min(forms, key=drawbacks)
