"""A shallow parse from parts of speech: noun phrases, verb groups and single function words."""

from enum import StrEnum

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column, Vocabulary
from sklearn_quote.quotes._flags import following, last_flagged, previous
from sklearn_quote.quotes._layout import PARAGRAPH, SENTENCE, layout_of
from sklearn_quote.quotes._words import Words, cached_per_batch


class PhraseKind(StrEnum):
    """The kind of a word, and of the phrase that starts with it. The values appear in features."""

    NOUN = "N"
    FINITE = "V"
    INFINITIVE = "Vinf"
    GERUND = "Vger"
    PARTICIPLE = "Vpart"
    PREPOSITION = "prep"
    COORDINATOR = "and"
    SUBORDINATOR = "if"
    COMPLEMENTIZER = "that"
    RELATIVE = "who"
    ADVERB = "adv"
    PARTICLE = "to"


_VERB_FORMS = {"Fin": PhraseKind.FINITE, "Inf": PhraseKind.INFINITIVE, "Ger": PhraseKind.GERUND}
_KINDS = {
    "ADP": PhraseKind.PREPOSITION,
    "CCONJ": PhraseKind.COORDINATOR,
    "SCONJ": PhraseKind.SUBORDINATOR,
    "ADV": PhraseKind.ADVERB,
    "INTJ": PhraseKind.ADVERB,
    "PART": PhraseKind.PARTICLE,
}


class Phrases:
    """The phrases of a batch, which cover all its words.

    For each word, `of` is the number of its phrase. For each phrase, `first` and `head` are words,
    and `label` is the punctuation before it and its kind, as in ",N". A phrase is minor if it is a
    preposition or its object, with no punctuation before: without those, a clause reads "N V N".
    With no tagger, a run of capitalised words is a noun phrase, and any other word stands alone.
    """

    def __init__(self, words: Words) -> None:
        self._layout = layout_of(words)
        self.kind = _kinds(words)
        punctuation = self._layout.before.map(_without_marks)
        is_label = self._layout.is_bracketed_label
        closes_label = previous(is_label) & punctuation.test(")".__eq__)
        punctuation = punctuation.at(np.where(is_label | closes_label, -1, np.arange(len(words))))
        has_punctuation = punctuation.test(bool)
        # An adverb or a tag in brackets joins the phrase before it, and is passed over.
        is_passed_over = (self.are(PhraseKind.ADVERB) & ~has_punctuation) | is_label
        last_main_word = last_flagged(~is_passed_over)
        self.opens = has_punctuation | ~(is_passed_over | self._continue(words, last_main_word))
        self.first, self.of = np.flatnonzero(self.opens), np.cumsum(self.opens) - 1
        self.head = last_main_word[np.append(self.first[1:], len(words)) - 1]

        kinds, signs = self.kind.vocabulary.values, [*punctuation.vocabulary.values, ""]
        codes = punctuation.codes[self.first] * len(kinds) + self.kind.codes[self.first]
        distinct, codes = np.unique(codes, return_inverse=True)
        labels = [signs[code // len(kinds)] + kinds[code % len(kinds)] for code in distinct]
        self.label = Column(codes.astype(np.int32), Vocabulary(labels))

        is_preposition = self.are(PhraseKind.PREPOSITION)[self.first]
        is_noun, is_attached = self.are(PhraseKind.NOUN)[self.first], ~has_punctuation[self.first]
        goes_on = (self._layout.sentences.start < np.arange(len(words)))[self.first]
        governs = following((is_noun & is_attached) | (is_preposition & goes_on))
        is_minor = is_preposition & is_attached & governs
        self.is_minor = is_minor | (previous(is_minor) & is_noun)
        self.is_governed = self.is_minor | (previous(is_preposition) & goes_on)

    def are(self, *kinds: PhraseKind) -> Array:
        """Flag the words of some kinds."""
        return self.kind.test(kinds.__contains__)

    def near(self, offset: int, skip_minor: bool = False) -> Array:
        """Find the phrase `offset` phrases from each word's own in its sentence, or else -1."""
        counted = np.flatnonzero(~(self.is_minor & skip_minor))
        own = np.arange(len(self.first))
        if offset > 0:
            places = counted.searchsorted(own, side="right") + offset - 1
        else:
            places = counted.searchsorted(own) + offset
        found = np.append(counted, -1)[np.clip(places, -1, len(counted))]
        sentences = self._layout.sentences.of[self.first]
        return np.where(sentences[found] == sentences, found, -1)[self.of]

    def _continue(self, words: Words, last_main_word: Array) -> Array:
        """Flag the words that belong to the same noun phrase or verb group as the one before."""

        def follows(flags: Array) -> Array:
            return previous(flags[last_main_word])

        is_noun = self.are(PhraseKind.NOUN)
        is_verb = self.are(
            PhraseKind.FINITE, PhraseKind.INFINITIVE, PhraseKind.GERUND, PhraseKind.PARTICIPLE
        )
        starts_noun_phrase = words.has_tag("DET", "PRON")
        starts_noun_phrase &= follows(words.has_tag("NOUN", "PROPN", "PRON", "NUM"))
        starts_noun_phrase |= previous(words.tag.test("PRON".__eq__))
        is_date = words.lower.test(set(words.language.calendar_words).__contains__)
        starts_noun_phrase |= words.has_tag("PROPN") & previous(is_date)
        # In "told to RTE Ann Lee", the acronym is the whole object.
        is_object = words.shape.test(str.isupper) & previous(self.are(PhraseKind.PREPOSITION))
        is_object &= ~self._layout.before.test(bool)
        starts_noun_phrase |= words.shape.test("Xx".__eq__) & previous(is_object)
        follows_auxiliary = follows(words.has_tag("AUX")) & ~self.are(PhraseKind.FINITE)
        continues_noun = is_noun & follows(is_noun) & ~starts_noun_phrase
        continues_verb = is_verb & (follows_auxiliary | follows(self.are(PhraseKind.PARTICLE)))
        return continues_noun | continues_verb


phrases_of = cached_per_batch(Phrases)


def _kinds(words: Words) -> Column:
    if not words.has_tagger:
        return words.tag.map(lambda tag: PhraseKind.NOUN if tag == "PROPN" else tag)
    kinds = list(PhraseKind)
    by_tag = [kinds.index(_kind_of_tag(tag)) for tag in words.tag.vocabulary.values]
    codes = np.array(by_tag, dtype=np.int32)[words.tag.codes]
    is_complementizer = words.lower.test(words.language.complementizers.__contains__)
    is_complementizer &= words.has_tag("SCONJ", "ADP")
    codes[is_complementizer] = kinds.index(PhraseKind.COMPLEMENTIZER)
    # The particles are "to", negations and the possessive's ending.
    is_particle = words.has_tag("PART")
    is_negation = is_particle & words.lower.test(lambda word: word[0] == "n")
    is_possessive = is_particle & words.lower.test(lambda word: word[0] == "'")
    codes[is_negation] = kinds.index(PhraseKind.ADVERB)
    codes[is_possessive] = kinds.index(PhraseKind.NOUN)
    return Column(codes, Vocabulary([kind.value for kind in kinds]))


def _kind_of_tag(tag: str) -> PhraseKind:
    main, _, subtype = tag.partition(":")
    if main in ("VERB", "AUX"):
        return _VERB_FORMS.get(subtype, PhraseKind.PARTICIPLE)
    return PhraseKind.RELATIVE if subtype == "Rel" else _KINDS.get(main, PhraseKind.NOUN)


def _without_marks(gap: str) -> str:
    return SENTENCE if gap.startswith((SENTENCE, PARAGRAPH)) else gap.strip("“”")
