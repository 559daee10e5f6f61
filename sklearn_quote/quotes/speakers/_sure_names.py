"""Names whose form shows their bounds: "Fire and Rescue Service (FRS)", "Sheriff's Office"."""

from collections.abc import Iterator

import numpy as np

from sklearn_quote._core.samples import Array
from sklearn_quote.quotes._flags import last_flagged, next_flagged, previous
from sklearn_quote.quotes._words import Words
from sklearn_quote.quotes.speakers._lexicon import Kind, Lexicon
from sklearn_quote.text._spelling import abbreviates, unaccented

MAX_WORDS = 16


def with_sure_names(
    words: Words, lexicon: Lexicon, start: Array, end: Array
) -> tuple[Array, Array]:
    """Replace the mentions that overlap a name whose bounds are sure by that name."""
    found = {*_defined_names(words, lexicon), *_offices(words, lexicon, start, end)}
    sure = np.array(sorted(found), dtype=int).reshape(-1, 2)
    sure = sure[sure[:, 0] >= np.append(0, np.maximum.accumulate(sure[:, 1]))[:-1]]
    is_kept = sure[:, 1].searchsorted(start, side="right") == sure[:, 0].searchsorted(end)
    start, end = np.append(start[is_kept], sure[:, 0]), np.append(end[is_kept], sure[:, 1])
    return np.sort(start), np.sort(end)


def _offices(words: Words, lexicon: Lexicon, start: Array, end: Array) -> Iterator[tuple[int, int]]:
    """Find the bodies that are named after a role, as "Marlow County Sheriff's Office" is."""
    is_name = lexicon.is_capital & ~lexicon.has(Kind.ARTICLE | Kind.COMMON | Kind.CALENDAR)
    is_possessive = words.lower.test("'s".__eq__) & previous(is_name & lexicon.has(Kind.ROLE))
    is_office = previous(is_possessive) & lexicon.has(Kind.ORGANISATION)
    heads = start[is_office[start] & (end == start + 1)]
    firsts = last_flagged(~previous(is_name) | lexicon.follows_gap)[heads - 2]
    return zip(firsts.tolist(), (heads + 1).tolist(), strict=True)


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
