"""From our tokens to an encoder's subwords.

Each token keeps its own offsets and only borrows vectors from its subwords, so nothing that a
tokenizer does to the text can move a span.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sklearn_quote._core.samples import Array, offsets_of

# A longer token, such as a web address, is read by its beginning.
MAX_CHARACTERS, MAX_SUBWORDS = 40, 12


class Subwords(NamedTuple):
    """The ids of some paragraphs, each closed by a separator, and each token's first and last."""

    ids: Array
    first: Array
    last: Array

    def window(self, opening_id: int, start: int, end: int, tokens: Array | slice) -> "Subwords":
        """Take the ids from `start` to `end`, and place some tokens among them."""
        first, last = self.first[tokens], self.last[tokens]
        end = max(end, last[-1] + 1)  # the last token may share a subword with the next
        return Subwords(
            np.append(opening_id, self.ids[start:end]), first - start + 1, last - start + 1
        )


def opening_id_of(tokenizer: Any) -> int:
    return tokenizer.encode("").ids[0]


def split_into_subwords(
    tokenizer: Any, tokens: Sequence[str], follows_space: Array, paragraphs: Array
) -> Subwords:
    """Tokenize the paragraphs whose offsets are given. An empty one gives no ids."""
    # A tokenizer refuses lone surrogates.
    forms = [token[:MAX_CHARACTERS].encode(errors="replace").decode() for token in tokens]
    separator = tokenizer.encode("").ids[-1]
    ids, first, last = list[int](), list[int](), list[int]()
    for start, end in pairwise(np.unique(paragraphs).tolist()):
        own = _paragraph(tokenizer, forms[start:end], follows_space[start:end], separator)
        first += (own.first + len(ids)).tolist()
        last += (own.last + len(ids)).tolist()
        ids += own.ids.tolist()
    return Subwords(*(np.array(each, dtype=np.int64) for each in (ids, first, last)))


def _paragraph(tokenizer: Any, forms: list[str], follows_space: Array, separator: int) -> Subwords:
    spaces = [0, *follows_space[1:].tolist()]
    pieces = [" " * n_spaces + form for n_spaces, form in zip(spaces, forms, strict=True)]
    encoding = tokenizer.encode("".join(pieces), add_special_tokens=False)
    bounds = offsets_of(list(map(len, pieces)))
    starts, ends = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2).T
    owner = bounds.searchsorted(starts, side="right")
    place_in_token = np.arange(len(owner)) - owner.searchsorted(owner)
    is_kept = place_in_token < MAX_SUBWORDS
    # A token that the tokenizer drops takes the subword after it, which may be the separator.
    first = ends[is_kept].searchsorted(bounds[:-1] + spaces, side="right")
    last = np.maximum(starts[is_kept].searchsorted(bounds[1:]) - 1, first)
    ids = np.array(encoding.ids, dtype=np.int64)[is_kept]
    return Subwords(np.append(ids, separator), first, last)
