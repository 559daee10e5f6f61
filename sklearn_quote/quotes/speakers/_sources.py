"""What each quotation's source is: a name, a description, a pronoun or nothing."""

from enum import IntEnum

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._readings import Reading
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon, Takes, previous
from sklearn_quote.quotes.speakers._names import Names

NOBODY = -1
_SEVERAL = -2


class Form(IntEnum):
    ROLE = 0  # "the minister"
    BODY = 1  # "the company"
    DOCUMENT = 2  # "the report"
    OTHER = 3
    PRONOUN = 4
    DROPPED = 5  # a cue with no source
    BARE = 6  # neither


class Sources:
    """The sources of readings, as arrays with a row a reading.

    A source's phrase is its words up to the first preposition or punctuation, which hold its
    head. `named` is the mention that surely names the speaker, or else NOBODY.
    """

    def __init__(
        self, words: Words, lexicon: Lexicon, names: Names, readings: list[Reading]
    ) -> None:
        spans = np.array([_spans(reading) for reading in readings])
        self.first, self.last, self.cue, start, end = spans.T
        self.has_source = start < end
        self.start, self.end = start, end
        self.article = words.articles.of[self.first]
        self.is_direct = words.is_quoted[self.first] & words.is_quoted[self.last - 1]
        self.is_content = np.zeros(len(words), dtype=bool)
        for reading in readings:
            for first, last in reading.content:
                self.is_content[first:last] = True

        self.is_link = _are_links(words, lexicon, names)
        stops = self.is_link | lexicon.follows_comma | lexicon.follows_bracket
        is_possessive = words.lower.test("'s".__eq__)[end - 1] & (end - start > 1)
        self.phrase_end = np.minimum(_next(stops, start + 1), end - is_possessive)
        self.head = head = self._heads(words, lexicon)
        is_pronoun = lexicon.has(Kind.PRONOUN, start) & (self.phrase_end == start + 1)
        forms = {
            Form.BARE: ~self.has_source & (self.cue < 0),
            Form.DROPPED: ~self.has_source,
            Form.PRONOUN: is_pronoun if words.language.pronouns else _are_brief(words, start, end),
            Form.ROLE: lexicon.has(Kind.ROLE, head),
            Form.BODY: lexicon.has(Kind.BODY, head),
            Form.DOCUMENT: lexicon.has(Kind.DOCUMENT, head),
        }
        self.form = np.select(list(forms.values()), list(forms), Form.OTHER)
        pronouns = [is_pronoun & lexicon.has(kind, start) for kind in (Kind.HE, Kind.SHE, Kind.IT)]
        by_title = lexicon.title_takes(head) * self.has_source
        self.takes = np.select(pronouns, [Takes.HE, Takes.SHE, Takes.IT], by_title)
        named = self._named(words, lexicon, names)
        # "They", "we" and "Lee and Ruiz" have no one name.
        self.is_nameless = (is_pronoun & (self.takes == Takes.ANY)) | (named == _SEVERAL)
        # Where verbs keep their subjects, one that has none is passive, and hides who spoke.
        is_hidden = (self.form == Form.DROPPED) & ~self.is_direct
        self.is_nameless |= is_hidden & (not words.language.drops_subjects)
        self.named = np.where(self.has_source & ~is_pronoun & ~self.is_nameless, named, NOBODY)

    def __len__(self) -> int:
        return len(self.start)

    def _heads(self, words: Words, lexicon: Lexicon) -> Array:
        """Find the last of the first nouns in each phrase, or its first word after an article."""
        is_noun = lexicon.has(Kind.ROLE | Kind.BODY | Kind.DOCUMENT)
        is_noun |= words.has_tag("NOUN") if words.has_grammar else ~lexicon.has(Kind.ARTICLE)
        first = _next(is_noun, self.start)
        last = np.minimum(_next(~is_noun, first), self.phrase_end) - 1
        head = np.where(first < self.phrase_end, last, self.phrase_end - 1)
        role = _next(lexicon.has(Kind.ROLE), self.start)
        return np.maximum(np.where(role < self.phrase_end, role, head), self.start)

    def _named(self, words: Words, lexicon: Lexicon, names: Names) -> Array:
        """Find the name that ends the phrase, a person's beside it, or the one before "who"."""
        if not len(names):
            return np.full(len(self), NOBODY)
        start, end = names.start, names.end
        own = np.minimum(end.searchsorted(self.phrase_end), len(names) - 1)
        is_own = (start[own] < self.phrase_end) & (end[own] >= self.phrase_end)
        is_own &= (end[own] == self.phrase_end) | (self.phrase_end == self.end)
        # "The Texan" is a description, and "the Senate" is not.
        is_described = lexicon.has(Kind.ARTICLE, self.start) & (start[own] == self.start + 1)
        is_own &= ~is_described | (names.is_body | names.is_acronym)[names.bearer[own]]
        is_own &= ~(lexicon.has(Kind.INDEFINITE, self.start) & is_described)
        is_pair = lexicon.has(Kind.CONJUNCTION, start[own] - 1) & (start[own] > self.start)
        is_pair &= is_own & (end[own - 1] == start[own] - 1)

        commas = _next(lexicon.follows_comma, self.start + 1)
        beside = np.minimum(start.searchsorted(commas), len(names) - 1)
        is_closed = np.append(lexicon.follows_gap, True)[end[beside]] | (end[beside] == self.end)
        is_beside = (start[beside] == commas) & (commas <= self.end) & is_closed
        is_beside &= names.is_person[names.bearer[beside]] | (
            (end - start > 1)[beside] & ~names.is_body[beside] & (self.form == Form.ROLE)
        )
        is_beside &= ~self.is_content[start[beside]]

        antecedent = end.searchsorted(self.start, side="right") - 1
        is_relative = words.has_tag("PRON:Rel")[self.start] & (self.end == self.start + 1)
        is_relative &= (end[antecedent] == self.start) & ~self.is_link[start[antecedent] - 1]

        # "Minister of Health Ann Lee": the name closes the source, and no preposition governs it.
        closing = end.searchsorted(self.end, side="right") - 1
        before = start[closing] - 1
        is_closing = (end[closing] == self.end) & (before >= self.start) & ~names.is_titled[closing]
        is_closing &= lexicon.is_capital[before] & names.is_person[names.bearer[closing]]
        ways = [is_pair, is_own, is_beside, is_relative, is_closing]
        return np.select(ways, [_SEVERAL, own, beside, antecedent, closing], NOBODY)


def _spans(reading: Reading) -> tuple[int, int, int, int, int]:
    """The content's bounds, the cue's start, and the source's bounds: empty where it would be."""
    first, last = reading.content[0][0], reading.content[-1][1]
    cue = reading.cue[0][0] if reading.cue else -1
    place = cue if reading.cue else first
    return first, last, cue, *(reading.source[0] if reading.source else (place, place))


def _are_brief(words: Words, start: Array, end: Array) -> Array:
    """Where no pronouns are listed, a source of one short word is taken for one."""
    return words.lower.test(lambda word: len(word) <= 4)[start] & (end == start + 1)


def _are_links(words: Words, lexicon: Lexicon, names: Names) -> Array:
    """Flag the prepositions, and the like, that lie outside names."""
    if words.has_grammar:
        is_link = words.has_tag("ADP", "SCONJ", "PRON:Rel", "VERB:Fin")
        is_link |= lexicon.has(Kind.LINK | Kind.PARTICLE) & ~lexicon.has(Kind.ARTICLE)
    else:
        is_link = words.word.test(lambda word: len(word) <= 3 and word.isalpha())
        is_link |= lexicon.has(Kind.ARTICLE) & previous(lexicon.is_capital)
    edges = np.zeros(len(words) + 1, dtype=np.int8)
    edges[names.start] += 1
    edges[names.end] -= 1
    return is_link & ~lexicon.is_capital & (edges.cumsum()[:-1] == 0)


def _next(flags: Array, rows: Array) -> Array:
    """Find the first flagged word from each row on, or else the number of words."""
    flagged = np.append(np.flatnonzero(flags), len(flags))
    return flagged.take(flagged.searchsorted(rows), mode="clip")
