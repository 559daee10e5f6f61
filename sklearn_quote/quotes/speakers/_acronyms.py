"""Names that an article defines an acronym for, as in "Fire and Rescue Service (FRS)"."""

from collections.abc import Iterator

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._flags import next_flagged
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon
from sklearn_quote.quotes.speakers._name_index import abbreviates, unaccented

MAX_WORDS = 16


def with_defined_names(
    words: Words, lexicon: Lexicon, start: Array, end: Array
) -> tuple[Array, Array]:
    """Replace the mentions that overlap a defined name by that name, whose bounds are sure."""
    defined = np.array(sorted(set(_defined_names(words, lexicon))), dtype=int).reshape(-1, 2)
    defined = defined[defined[:, 0] >= np.append(0, np.maximum.accumulate(defined[:, 1]))[:-1]]
    is_kept = defined[:, 1].searchsorted(start, side="right") == defined[:, 0].searchsorted(end)
    start, end = np.append(start[is_kept], defined[:, 0]), np.append(end[is_kept], defined[:, 1])
    return np.sort(start), np.sort(end)


def _defined_names(words: Words, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    closes = words.after.test(lambda gap: gap.startswith(")"))
    inside = np.flatnonzero(lexicon.follows_bracket & lexicon.is_capital)
    breaks = words.before.test(lambda gap: gap not in ("", ","))
    is_plain = lexicon.is_capital | lexicon.has(Kind.COMMON | Kind.PARTICLE | Kind.LINK)
    is_plain |= words.shape.test(lambda shape: shape[0] == "d")
    for first, last in zip(inside.tolist(), next_flagged(closes, inside).tolist(), strict=True):
        if first < last < min(first + MAX_WORDS, words.sentences.end[first]):
            # The acronym comes first.
            short, full = words.word[first - 1 : first].tolist()[0], words.word[first : last + 1]
            if short.isupper() and _is_acronym(short, full.tolist()) and is_plain[first:last].all():
                yield first, last + 1
        elif first == last and lexicon.is_capital[first - 1]:
            [short] = words.word[first : first + 1].tolist()
            for start in range(first - 2, max(first - MAX_WORDS, -1), -1):
                if breaks[start + 1] or not is_plain[start] or lexicon.has(Kind.FIRST_NAME, start):
                    break
                if lexicon.is_capital[start] and _is_acronym(
                    short, words.word[start:first].tolist()
                ):
                    yield start, first
                    break


def _is_acronym(short: str, full: list[str]) -> bool:
    """An acronym in capitals takes initials, and one such as "Unifesp" may take other letters."""
    if not short.partition("-")[0].isupper():
        return abbreviates(short, " ".join(full))
    initials = "".join(part[:1] for word in full for part in unaccented(word).split("-"))
    return len(short) > 1 and abbreviates(short, initials)
