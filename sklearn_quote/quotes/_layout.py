"""How news articles are laid out: datelines, credits, and text that has a sentence a line."""

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote._core.table import Column, Vocabulary
from sklearn_quote.quotes._flags import following, next_flagged, previous
from sklearn_quote.quotes._words import RangeCounter, Segments, Words, cached_per_batch

SENTENCE, PARAGRAPH = "§", "¶"
MAX_DATELINE_WORDS, MAX_TOWN_WORDS, OPENING_PARAGRAPHS = 9, 3, 3
MAX_LABEL_WORDS = 3
# From these numbers of words, a text with no paragraph breaks is an excerpt, or a whole article.
UNBROKEN_WORDS = 50, 220
# An article has a sentence a line if it has at least this many lines, and few more sentences.
MIN_LINES, MAX_SENTENCES_PER_LINE = 5, 1.2


class Layout:
    """The sentences and paragraphs of a batch as a reader sees them, and simplified gaps.

    A dateline is a paragraph of its own. Lines that hold one sentence each, with no blank line
    between them, are one paragraph after the headline. `before` and `after` keep a gap's break, its
    quotation marks and its strongest punctuation, in an order that does not depend on house style.
    """

    def __init__(self, words: Words) -> None:
        rows = np.arange(len(words))
        self.is_dateline = _are_in_datelines(words)
        self.is_credit = _are_in_credits(words)
        self.is_bracketed_label = _are_bracketed_labels(words)
        follows_dateline = previous(self.is_dateline) & ~self.is_dateline
        self.is_headline = (words.paragraphs.start == words.articles.start) & ~self.is_dateline
        self.is_headline &= ~follows_dateline[words.sentences.start]
        self.is_headline &= ~_has_several_sentences(words)

        opens_sentence = (words.sentences.start == rows) & ~self.is_bracketed_label
        opens_sentence |= follows_dateline
        continues_paragraph = have_a_sentence_a_line(words) & ~self.is_headline
        continues_paragraph &= ~previous(self.is_headline) & (words.articles.start < rows)
        opens_paragraph = (words.paragraphs.start == rows) & ~continues_paragraph
        opens_paragraph |= follows_dateline
        self.sentences, self.paragraphs = _segments(opens_sentence), _segments(opens_paragraph)

        # With no break after the headline, it is unknown where paragraphs end. This is the size of
        # such a text: 1 for an excerpt, 2 for a whole article, and 0 for any other text.
        start, end = words.articles.start, words.articles.end
        n_breaks = words.paragraphs.of[end - 1] - words.paragraphs.of[start]
        self.unbroken = (n_breaks <= 1) * np.searchsorted(UNBROKEN_WORDS, end - start)

        breaks = opens_sentence.astype(int) + opens_paragraph
        self.before = _simplified(words.before, breaks)
        self.after = _simplified(words.after, np.append(breaks, 2)[1:])


layout_of = cached_per_batch(Layout)


def _segments(opens: Array) -> Segments:
    return Segments(np.append(np.flatnonzero(opens), len(opens)))


def _has_several_sentences(words: Words) -> Array:
    paragraphs = words.paragraphs
    return words.sentences.end[paragraphs.start] < paragraphs.end


def have_a_sentence_a_line(words: Words) -> Array:
    """Flag the words of articles with no blank line after the headline, and a sentence a line."""
    rows, bounds = np.arange(len(words)), (words.articles.offsets[:-1], words.articles.offsets[1:])
    n_lines, n_sentences = (
        RangeCounter(segments.start == rows).within(*bounds)
        for segments in (words.paragraphs, words.sentences)
    )
    has_short_lines = (n_lines >= MIN_LINES) & (n_sentences <= MAX_SENTENCES_PER_LINE * n_lines)
    for article in np.flatnonzero(has_short_lines).tolist():
        lines = words.texts[article].strip().splitlines()
        has_short_lines[article] = all(map(str.strip, lines[2:]))
    return has_short_lines[words.articles.of]


def _are_in_datelines(words: Words) -> Array:
    """Flag openings such as "OSLO, May 6 (Agency) -", "(Agency) -" and "São Paulo -".

    They are names, dates and numbers before a dash, and either have a place in capitals or an
    agency in brackets, or are a town in one of the article's first paragraphs.
    """
    paragraphs, language = words.paragraphs, words.language
    first = np.flatnonzero(paragraphs.start == np.arange(len(words)))
    has_dash = words.before.test(lambda gap: "—" in gap) | previous(_precede_hyphen(words))
    end = next_flagged(has_dash, first + 1)
    allowed = {*language.name_particles, *language.calendar_words, *language.conjunctions}
    is_other = words.is_lower & ~words.lower.test(allowed.__contains__)
    is_other &= ~previous(words.word.test(str.isdigit))  # a month's short name
    is_other |= words.is_quoted | words.is_speech_verb
    is_dateline = (end < paragraphs.end[first]) & (end - first <= MAX_DATELINE_WORDS)
    is_dateline &= RangeCounter(is_other).within(first, end) == 0

    in_capitals = words.word.test(lambda word: word.isupper() and len(word) > 2)[first]
    has_agency = words.after.test(lambda gap: ")" in gap)[end - 1]
    is_early = (
        paragraphs.of[first] - paragraphs.of[words.articles.start[first]] < OPENING_PARAGRAPHS
    )
    starts_anew = ~words.is_lower.take(end, mode="clip")
    is_town = is_early & (end - first <= MAX_TOWN_WORDS)
    # Two dashes in a sentence enclose an aside, as in "Ann Lee — Oslo's mayor — spoke".
    is_town &= next_flagged(has_dash, end + 1) >= words.sentences.end.take(end, mode="clip")
    is_dateline &= has_agency | (starts_anew & (in_capitals | is_town))
    return _covered(len(words), first[is_dateline], end[is_dateline])


def _are_in_credits(words: Words) -> Array:
    """Flag credits such as "Photo: Ann Lee/Agency", "(Editing by Ann Lee)" and "By Ann Lee".

    They start a sentence or a bracket with a listed word, and have no verb after their names.
    """
    sentences = words.sentences
    is_listed = words.lower.test(set(words.language.credit_words).__contains__) & ~words.is_quoted
    opens = words.before.test(lambda gap: any(sign in gap for sign in "§¶(;—"))
    precedes_colon = words.after.test(lambda gap: ":" in gap)
    first = np.flatnonzero(is_listed & (opens | precedes_colon))
    closes_bracket = words.after.test(lambda gap: ")" in gap)
    end = np.minimum(next_flagged(closes_bracket, first) + 1, sentences.end[first])
    is_other = words.is_long_lower & ~is_listed
    is_other |= words.is_quoted | (words.is_speech_verb & ~is_listed)
    is_credit = RangeCounter(is_other).within(first, end) == 0
    return _covered(len(words), first[is_credit], end[is_credit])


def _are_bracketed_labels(words: Words) -> Array:
    """Flag a few capitalised words in brackets after a name: its party, state or acronym."""
    is_lower = words.is_lower
    first = np.flatnonzero(words.before.test("(".__eq__) & previous(~is_lower))
    end = next_flagged(words.after.test(lambda gap: ")" in gap), first) + 1
    is_label = (end - first <= MAX_LABEL_WORDS) & (end <= words.paragraphs.end[first])
    first, end = first[is_label], end[is_label]
    is_label = RangeCounter(is_lower).within(first, end) == 0
    return _covered(len(words), first[is_label], end[is_label])


def _covered(n_words: int, start: Array, end: Array) -> Array:
    """Flag the words of some spans."""
    changes = np.bincount(start, minlength=n_words + 1) - np.bincount(end, minlength=n_words + 1)
    return changes.cumsum()[:-1] > 0


def _precede_hyphen(words: Words) -> Array:
    """Flag the words before ")-", where the hyphen is not read as a dash for want of a space."""
    is_hyphen = following(following(words.tokens.test("-".__eq__)))
    return is_hyphen[words.token] & words.after.test(lambda gap: ")" in gap)


def _simplified(gaps: Column, breaks: Array) -> Column:
    inside, at_break = gaps.map(_punctuation), gaps.map(_punctuation_at_break)
    values = list(inside.vocabulary.values)
    codes = inside.codes.copy()
    for level, sign in ((1, SENTENCE), (2, PARAGRAPH)):
        codes[breaks == level] = at_break.codes[breaks == level] + len(values)
        values += [sign + value for value in at_break.vocabulary.values]
    return Column(codes, Vocabulary(values))


def _marks(gap: str) -> str:
    return "".join(mark for mark in "”“" if mark in gap)


def _punctuation(gap: str) -> str:
    """Within a sentence, "?" and the like only stand where a comma would."""
    strongest = next((sign for sign in ":;—,()" if sign in gap), "")
    return _marks(gap) + (strongest or "," * any(stop in gap for stop in ".?!…"))


def _punctuation_at_break(gap: str) -> str:
    return _marks(gap) + next((sign for sign in ":?(" if sign in gap), "")
