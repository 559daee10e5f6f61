"""Classifies each quotation's source as a name, a description, a pronoun or absent."""

from enum import IntEnum

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._attributions import Attribution
from sklearn_quote.quotes._flags import next_flagged, previous
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._lexicon import Agreement, Kind, Lexicon
from sklearn_quote.quotes.speakers._names import Names

NOBODY = -1
_SEVERAL = -2


class Form(IntEnum):
    ROLE = 0  # "the minister"
    ORGANISATION = 1  # "the company"
    DOCUMENT = 2  # "the report"
    OTHER = 3
    PRONOUN = 4
    CUE_ONLY = 5  # a cue with no source
    CONTENT_ONLY = 6  # neither a cue nor a source


class Sources:
    """The sources of attributions, as arrays with one row for each attribution.

    A source's phrase is its words up to the first preposition or punctuation, and contains its head
    word. `named` is the mention that certainly names the speaker, or else NOBODY.
    """

    def __init__(
        self, words: Words, lexicon: Lexicon, names: Names, attributions: list[Attribution]
    ) -> None:
        spans = np.array([_spans(attribution) for attribution in attributions])
        self.first, self.last, self.cue, start, end = spans.T
        self.has_source = start < end
        self.start, self.end = start, end
        self.article = words.articles.of[self.first]
        self.is_direct = words.is_quoted[self.first] & words.is_quoted[self.last - 1]
        self.is_content = np.zeros(len(words), dtype=bool)
        for attribution in attributions:
            for first, last in attribution.content:
                self.is_content[first:last] = True

        self.is_link = _are_links(words, lexicon, names)
        stops = self.is_link | lexicon.follows_comma | lexicon.follows_bracket
        is_possessive = words.lower.test("'s".__eq__)[end - 1] & (end - start > 1)
        self.phrase_end = np.minimum(next_flagged(stops, start + 1), end - is_possessive)
        self.head = head = self._heads(words, lexicon)
        is_pronoun = lexicon.has(Kind.PRONOUN, start) & (self.phrase_end == start + 1)
        forms = {
            Form.CONTENT_ONLY: ~self.has_source & (self.cue < 0),
            Form.CUE_ONLY: ~self.has_source,
            Form.PRONOUN: is_pronoun
            if words.language.pronouns
            else _are_one_short_word(words, start, end),
            Form.ROLE: lexicon.has(Kind.ROLE, head),
            Form.ORGANISATION: lexicon.has(Kind.ORGANISATION, head),
            Form.DOCUMENT: lexicon.has(Kind.DOCUMENT, head),
        }
        self.form = np.select(list(forms.values()), list(forms), Form.OTHER)
        pronouns = [is_pronoun & lexicon.has(kind, start) for kind in (Kind.HE, Kind.SHE, Kind.IT)]
        by_title = lexicon.title_agreement(head) * self.has_source
        self.agreement = np.select(pronouns, [Agreement.HE, Agreement.SHE, Agreement.IT], by_title)
        named = self._named(words, lexicon, names)
        # "They", "we" and "Lee and Ruiz" do not refer to a single name.
        self.is_nameless = (is_pronoun & (self.agreement == Agreement.ANY)) | (named == _SEVERAL)
        # In a language that does not drop subjects, a cue with no source is passive, so the speaker
        # is not given.
        is_passive = (self.form == Form.CUE_ONLY) & ~self.is_direct
        self.is_nameless |= is_passive & (not words.language.drops_subjects)
        self.named = np.where(self.has_source & ~is_pronoun & ~self.is_nameless, named, NOBODY)

    def __len__(self) -> int:
        return len(self.start)

    def _heads(self, words: Words, lexicon: Lexicon) -> Array:
        """Find each phrase's head: the last of its first nouns, or the word after an article."""
        is_noun = lexicon.has(Kind.ROLE | Kind.ORGANISATION | Kind.DOCUMENT)
        is_noun |= words.has_tag("NOUN") if words.has_tagger else ~lexicon.has(Kind.ARTICLE)
        first = next_flagged(is_noun, self.start)
        last = np.minimum(next_flagged(~is_noun, first), self.phrase_end) - 1
        head = np.where(first < self.phrase_end, last, self.phrase_end - 1)
        role = next_flagged(lexicon.has(Kind.ROLE), self.start)
        return np.maximum(np.where(role < self.phrase_end, role, head), self.start)

    def _named(self, words: Words, lexicon: Lexicon, names: Names) -> Array:
        """Find the mention that names each source, or NOBODY.

        It is the name that ends the phrase, a person's name in apposition, or the name before
        "who".
        """
        if not len(names):
            return np.full(len(self), NOBODY)
        start, end = names.start, names.end
        in_phrase = np.minimum(end.searchsorted(self.phrase_end), len(names) - 1)
        is_in_phrase = (start[in_phrase] < self.phrase_end) & (end[in_phrase] >= self.phrase_end)
        is_in_phrase &= (end[in_phrase] == self.phrase_end) | (self.phrase_end == self.end)
        # "The Texan" is a description, and "the Senate" is not.
        is_second_word = start[in_phrase] == self.start + 1
        follows_article = lexicon.has(Kind.ARTICLE, self.start) & is_second_word
        may_take_article = (names.is_organisation | names.is_acronym)[names.entity[in_phrase]]
        is_in_phrase &= ~follows_article | may_take_article
        is_in_phrase &= ~(lexicon.has(Kind.INDEFINITE, self.start) & follows_article)
        follows_conjunction = lexicon.has(Kind.CONJUNCTION, start[in_phrase] - 1)
        is_coordinated = follows_conjunction & (start[in_phrase] > self.start)
        is_coordinated &= is_in_phrase & (end[in_phrase - 1] == start[in_phrase] - 1)

        commas = next_flagged(lexicon.follows_comma, self.start + 1)
        appositive = np.minimum(start.searchsorted(commas), len(names) - 1)
        ends_at_gap = np.append(lexicon.follows_gap, True)[end[appositive]]
        ends_at_gap |= end[appositive] == self.end
        is_appositive = (start[appositive] == commas) & (commas <= self.end) & ends_at_gap
        is_appositive &= names.is_person[names.entity[appositive]] | (
            (end - start > 1)[appositive]
            & ~names.is_organisation[appositive]
            & (self.form == Form.ROLE)
        )
        is_appositive &= ~self.is_content[start[appositive]]

        antecedent = end.searchsorted(self.start, side="right") - 1
        is_relative = words.has_tag("PRON:Rel")[self.start] & (self.end == self.start + 1)
        is_relative &= (end[antecedent] == self.start) & ~self.is_link[start[antecedent] - 1]

        # "Minister of Health Ann Lee": the name ends the source, and follows no preposition.
        final = end.searchsorted(self.end, side="right") - 1
        before = start[final] - 1
        is_final = (end[final] == self.end) & (before >= self.start) & ~names.is_titled[final]
        is_final &= lexicon.is_capital[before] & names.is_person[names.entity[final]]
        conditions = [is_coordinated, is_in_phrase, is_appositive, is_relative, is_final]
        return np.select(conditions, [_SEVERAL, in_phrase, appositive, antecedent, final], NOBODY)


def _spans(attribution: Attribution) -> tuple[int, int, int, int, int]:
    """Return the content's start and end, the cue's start, and the source's start and end.

    A missing source is an empty span at the cue, or at the content if there is no cue either.
    """
    first, last = attribution.content[0][0], attribution.content[-1][1]
    cue = attribution.cue[0][0] if attribution.cue else -1
    place = cue if attribution.cue else first
    return first, last, cue, *(attribution.source[0] if attribution.source else (place, place))


def _are_one_short_word(words: Words, start: Array, end: Array) -> Array:
    """Flag the sources of one short word: taken for pronouns if the language lists none."""
    return words.lower.test(lambda word: len(word) <= 4)[start] & (end == start + 1)


def _are_links(words: Words, lexicon: Lexicon, names: Names) -> Array:
    """Flag the prepositions and similar linking words that are outside names."""
    if words.has_tagger:
        is_link = words.has_tag("ADP", "SCONJ", "PRON:Rel", "VERB:Fin")
        is_link |= lexicon.has(Kind.LINK | Kind.PARTICLE) & ~lexicon.has(Kind.ARTICLE)
    else:
        is_link = words.word.test(lambda word: len(word) <= 3 and word.isalpha())
        is_link |= lexicon.has(Kind.ARTICLE) & previous(lexicon.is_capital)
    edges = np.zeros(len(words) + 1, dtype=np.int8)
    edges[names.start] += 1
    edges[names.end] -= 1
    return is_link & ~lexicon.is_capital & (edges.cumsum()[:-1] == 0)
