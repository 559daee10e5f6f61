"""The one name by which each speaker goes in a whole archive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from sklearn_quote._core.quotation import Quotation
from sklearn_quote.archive._aliases import with_aliases
from sklearn_quote.archive._entities import Entity, group_full_names, type_scores
from sklearn_quote.archive._evidence import Evidence, written_name
from sklearn_quote.archive._names import Name, parse_name
from sklearn_quote.archive._short_names import ShortNames


class MergedNames:
    """Says which speaker each article means by each name that it writes."""

    def __init__(self, evidence: Evidence, aliases: Mapping[str, str] | None = None) -> None:
        scores = type_scores(evidence)
        entities = group_full_names(evidence, scores)
        short_names = ShortNames(evidence, scores, entities)
        # Only a name of one word can mean several speakers.
        self._by_article: dict[tuple[int, str], Entity] = {}
        forms = defaultdict[Entity, Counter[str]](Counter)
        for name in evidence.short_mentions:
            entities[name] = apart = Entity([name], short_names.is_person(name))
            for mention, entity in short_names.link(name):
                self._by_article[mention.article, mention.written] = entity or apart
                forms[entity or apart][mention.written] += mention.n_quotations
        self._by_written: dict[str, Entity] = {}
        for written, count in evidence.n_quotations.items():
            if (name := evidence.parsed[written].name).words[1:]:
                self._by_written[written] = entities[name]
                forms[entities[name]][written] = count

        labels = {entity: _label(own) for entity, own in forms.items()}
        by_label = with_aliases({labels[each]: own for each, own in forms.items()}, aliases or {})
        self._speakers = {
            (entity, written): by_label[labels[entity], written]
            for entity, own in forms.items()
            for written in own
        }
        self._type_votes, self._n_quotations = Counter[str](), Counter[tuple[str, str]]()
        for (entity, written), speaker in self._speakers.items():
            count = forms[entity][written]
            self._type_votes[speaker] += count if entity.is_person else -count
            self._n_quotations[written, speaker] += count

    @classmethod
    def of(
        cls,
        articles: Iterable[tuple[str, list[Quotation]]],
        aliases: Mapping[str, str] | None = None,
    ) -> "MergedNames":
        """Merge the names of some texts and their quotations."""
        evidence = Evidence()
        for text, quotations in articles:
            evidence.add(text, quotations)
        return cls(evidence, aliases)

    def speaker(self, article: int, written: str) -> str:
        """Return the speaker that an article means by a `written_name`; "" stays ""."""
        if not written:
            return ""
        entity = self._by_written.get(written) or self._by_article[article, written]
        return self._speakers[entity, written]

    def speakers_in(self, article: int, quotations: Iterable[Quotation]) -> list[str]:
        return [self.speaker(article, written_name(each)) for each in quotations]

    def find(self, given: str) -> str | None:
        """Return the speaker whom a user means, by its own name or by any form of it."""
        if given in self._type_votes:
            return given
        name, counts = parse_name(" ".join(given.split())).name, Counter[str]()
        for (written, speaker), count in self._n_quotations.items():
            if name in (parse_name(written).name, parse_name(speaker).name):
                counts[speaker] += count
        return max(counts, key=counts.__getitem__, default=None)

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

    def drawbacks(written: str) -> tuple[object, ...]:
        parsed = parse_name(written)
        words = parsed.name.words
        is_cut, has_one_case = len(words[0]) == 1, written.isupper() or written.islower()
        of_name = len(words) == 1, is_cut, -by_name[parsed.name], len(words)
        return (
            *of_name,
            not parsed.is_bare,
            has_one_case,
            -forms[written],
            written.isascii(),
            written,
        )

    return min(forms, key=drawbacks)
