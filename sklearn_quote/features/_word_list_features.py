"""Features from lists of words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, Self

from sklearn_quote._core.samples import as_samples, refuse_rows
from sklearn_quote._core.table import Table
from sklearn_quote._core.transformer import RaggedTransformer

# For each first word, the names of the lists and the words of their entries.
Entries = dict[str, list[tuple[str, list[str]]]]


class WordListFeatures(RaggedTransformer):
    """Flag the tokens that are in lists of words, in any letter case.

    A sample is a list of token dicts with a ``word``, a list of words, or a DataFrame. With no
    lists it adds nothing, and is the default ``word_features`` of `PerceptronQuoteExtractor`.

    Parameters
    ----------
    word_lists : dict of str to list of str, default=None
        A listed token gets its list's name as a key, with the value True. An entry with spaces
        matches that run of tokens, so write "Ana 's" for what an extractor splits in two.

    Examples
    --------
    >>> WordListFeatures({"town": ["new york"]}).transform([["New", "York", "voted"]])
    [[{'word': 'New', 'town': True}, {'word': 'York', 'town': True}, {'word': 'voted'}]]
    """

    _learns = False

    def __init__(self, word_lists: Mapping[str, Any] | None = None) -> None:
        self.word_lists = word_lists

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the lists, and note the tokens' keys."""
        self._entries()
        self.keys_in_ = Table.of(X).feature_keys()
        return self

    def transform(self, X: Any) -> list[Any]:
        """Return copies of the samples' tokens, with their flags."""
        entries, table = self._entries(), Table.of(X)
        refuse_rows(table.column("word").codes < 0, table.offsets, "has no 'word'")
        samples = list(table)
        for tokens in samples:
            for place, name in _matches([str(token["word"]) for token in tokens], entries):
                tokens[place][name] = True
        return self._as_output(samples)

    def _added_keys(self) -> list[str]:
        return list(self.word_lists or ())

    def _entries(self) -> Entries:
        if not isinstance(self.word_lists, Mapping | None):
            raise ValueError(
                f"word_lists must map names to lists of words, not {self.word_lists!r:.60}"
            )
        entries: Entries = defaultdict(list)
        for name, listed in (self.word_lists or {}).items():
            for entry in as_samples(listed, f"word_lists[{name!r}]"):
                if words := str(entry).casefold().split():
                    entries[words[0]].append((name, words))
        return entries


def _matches(words: list[str], entries: Entries) -> Iterator[tuple[int, str]]:
    """Yield the place of each listed word, with its list's name."""
    words = [word.casefold() for word in words]
    for start, word in enumerate(words):
        for name, entry in entries.get(word, ()):
            if words[start : start + len(entry)] == entry:
                yield from ((place, name) for place in range(start, start + len(entry)))
