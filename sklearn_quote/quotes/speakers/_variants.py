"""Which ways of writing a name belong to one person or body."""

from collections import defaultdict
from dataclasses import dataclass

from sklearn_quote.quotes.speakers._lexicon import Takes

# A word that more names than this share tells none of them apart.
MAX_NAMESAKES = 12
MAX_EXTRA_WORDS = 3


@dataclass(slots=True)
class Variant:
    """One way in which an article writes a name."""

    mention: int
    article: int
    words: list[str]
    count: int
    takes: int
    is_body: bool
    is_acronym: bool
    has_suffix: bool


class Register:
    """The full names of one article, which are entered from the longest down."""

    def __init__(self, joints: set[str]) -> None:
        self._joints = joints
        self._by_word: dict[str, list[Variant]] = defaultdict(list)
        self._by_initials: dict[str, list[Variant]] = defaultdict(list)

    def enter(self, name: Variant) -> int:
        """Return the mention that gives a name in full."""
        namesakes = self._by_word.get(name.words[0], ())
        if namesakes and len(namesakes) <= MAX_NAMESAKES:
            fits = [full for full in namesakes if self._shortens(name, full)]
            if full := fits[0] if len(fits) == 1 else _likeliest(name, fits):
                full.takes = full.takes or name.takes
                return full.mention
        if name.is_acronym and len(spelt := self._by_initials[name.words[0].replace(".", "")]) == 1:
            return spelt[0].mention
        own = [word for word in name.words if word not in self._joints]
        for word in own:
            self._by_word[word].append(name)
        if len(own) > 1:
            initials = "".join([word[0] for word in own])
            self._by_initials[initials].append(name)
        return name.mention

    def _shortens(self, name: Variant, full: Variant) -> bool:
        short, long = name.words, full.words
        if name.is_body != full.is_body or name.takes + full.takes == Takes.HE + Takes.SHE:
            return False
        if len(short) == 1:
            return not name.is_body or short[0] in (long[0], long[-1])
        if short[0] != long[0] and long[-len(short) - 1 :][0] in self._joints:
            return False  # "the Madrid of Vega Ruiz"
        if not name.is_body and len(long) > len(short) + MAX_EXTRA_WORDS:
            return False
        remaining = iter(long)
        if name.has_suffix != full.has_suffix or not all(word in remaining for word in short):
            return False
        # A word that only once stands beside a much used name is no part of it.
        is_stray = full.count == 1 and name.count > 2 and name.takes > 0
        return not is_stray or (short[0], short[-1]) == (long[0], long[-1])


def _likeliest(name: Variant, fits: list[Variant]) -> Variant | None:
    """Choose among those who share a name, if the article gives grounds to."""
    fits = [full for full in fits if full.words[-1] == name.words[-1]] or fits
    if name.takes:
        fits = [full for full in fits if full.takes == name.takes] or fits
    fits = [full for full in fits if full.mention < name.mention] or fits
    most = max((full.count for full in fits), default=0)
    fits = [full for full in fits if full.count == most]
    return fits[0] if len(fits) == 1 else None
