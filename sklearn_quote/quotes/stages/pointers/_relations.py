"""What lies between a word and a reference word, such as its cue."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column
from sklearn_quote.quotes._layout import layout_of
from sklearn_quote.quotes._phrases import PhraseKind, phrases_of
from sklearn_quote.quotes._word_columns import word_column
from sklearn_quote.quotes._words import RangeCounter, Words, cached_per_batch

# These count gaps, of which there is one more than words between.
_PUNCTUATION = ("commas", "dashes", "colons", "stretches")
# These count the word itself too.
_INCLUSIVE = ("verbs", "all_verbs", "unquoted", "quoted")


def relation(words: Words, name: str, word: Array, reference: Array) -> Column:
    """Describe each pair of a word and its reference. Most names count what lies between."""
    layout = layout_of(words)

    def apart(numbers: Array) -> Array:
        return np.abs(numbers[word] - numbers[reference])

    match name:
        case "side":
            return Column.clipped(word - reference, 1, -1)
        case "words":
            return Column.binned(np.abs(word - reference), [1, 2, 3, 4, 5, 7, 10, 15, 25])
        case "phrases":
            return Column.binned(apart(phrases_of(words).of), [1, 2, 3, 4, 6, 9])
        case "sentences":
            return Column.clipped(apart(layout.sentences.of), 2)
        case "paragraphs":
            return Column.clipped(apart(layout.paragraphs.of), 2)
        case "same_stretch":
            return Column.clipped(apart(words.stretch) == 0)
        case "same_tense":  # of the word's next finite verb and the reference, going by endings
            endings = word_column(words, "finite_ending").codes[word]
            is_same = endings == word_column(words, "ending").codes[reference]
            return Column.clipped(is_same.astype(int) + (endings >= 0), 2)
    low, high = np.minimum(word, reference) + 1, np.maximum(word, reference)
    if name in _PUNCTUATION:
        high = high + 1
    elif name in _INCLUSIVE:
        low, high = low - (word < reference), high + (word > reference)
    counter, most = _counters(words)[name]
    return Column.clipped(counter.within(low, high), most)


@cached_per_batch
def _counters(words: Words) -> dict[str, tuple[RangeCounter, int]]:
    """List what can be counted, each with the count from which all are alike."""
    phrases, before = phrases_of(words), layout_of(words).before
    is_finite = phrases.are(PhraseKind.FINITE)
    is_subject = phrases.opens & phrases.are(PhraseKind.NOUN) & ~phrases.is_minor[phrases.of]
    is_person = word_column(words, "head_tag").test(("PROPN", "PRON").__contains__)
    is_person |= word_column(words, "head_list").test(("title", "body").__contains__)
    outside_marks = {
        "commas": (before.test(lambda gap: "," in gap), 3),
        "dashes": (before.test(lambda gap: gap.endswith(("—", "(", ")"))), 2),
        "colons": (before.test(lambda gap: gap.endswith((":", ";"))), 1),
        "verbs": (is_finite, 2),
        "subjects": (is_subject, 3),
        "persons": (is_subject & is_person, 2),
        "cues": (words.is_speech_verb, 1),
        "thats": (words.lower.test(words.language.complementizers.__contains__), 2),
        "ands": (phrases.are(PhraseKind.COORDINATOR), 2),
        "clauses": (phrases.are(PhraseKind.RELATIVE, PhraseKind.SUBORDINATOR), 2),
        "prepositions": (phrases.are(PhraseKind.PREPOSITION), 2),
    }
    counted = {
        name: (flags & ~words.is_quoted, most) for name, (flags, most) in outside_marks.items()
    }
    counted |= {
        "stretches": (before.test(lambda gap: "“" in gap), 2),
        "all_verbs": (is_finite, 2),
        "unquoted": (~words.is_quoted, 1),
        "quoted": (words.is_quoted, 1),
    }
    return {name: (RangeCounter(flags), most) for name, (flags, most) in counted.items()}
