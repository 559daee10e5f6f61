"""The usual features of a token and its neighbours."""

from functools import lru_cache
from itertools import groupby, product
from operator import itemgetter
from typing import Any, Self

from sklearn.exceptions import NotFittedError

from sklearn_quote._core.parameters import check_number
from sklearn_quote._core.samples import as_samples, refuse_rows
from sklearn_quote._core.table import Table, Template
from sklearn_quote._core.transformer import RaggedTransformer


class TokenFeatures(RaggedTransformer):
    """Add the word in lower case, its shape, its affixes and its neighbours to each token.

    A sample is a list of token dicts, a list of words, or a DataFrame with a row a token.
    The result reads as lists of dicts but holds integer columns, which the learners take as
    they are.

    Parameters
    ----------
    word : str, default="word"
        The key that holds the word.
    columns : list of str, default=None
        The other keys, such as ``"pos"``, that get a window too. None means all that hold
        strings. Every key is passed on either way.
    window : int, default=2
        How many neighbours to see on each side.
    affixes : int, default=6
        The length of the longest prefix and suffix.
    ngrams : bool, default=True
        Also conjoin neighbouring words, shapes and columns.

    Attributes
    ----------
    columns_ : list of str
        The other keys that get a window. Without `fit`, each batch is searched for them.

    Examples
    --------
    >>> token = TokenFeatures().transform([["Ana", "spoke"]])[0][0]
    >>> token["shape"], token["suffix2"], token["lower[1]"], token["lower|lower[1]"]
    ('Xx', 'na', 'spoke', 'ana|spoke')
    """

    _learns = False
    columns_: list[str]

    def __init__(
        self,
        *,
        word: str = "word",
        columns: list[str] | None = None,
        window: int = 2,
        affixes: int = 6,
        ngrams: bool = True,
    ) -> None:
        self.word = word
        self.columns = columns
        self.window = window
        self.affixes = affixes
        self.ngrams = ngrams

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note which columns get a window, so that a later batch may lack a sparse one."""
        self._check_parameters()
        table = Table.of(X)
        self.columns_, self.keys_in_ = self._other_names(table), table.feature_keys()
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit and transform, reading the samples once."""
        table = Table.of(X)
        return self.fit(table).transform(table)

    def transform(self, X: Any) -> Any:
        """Return the samples with the new features."""
        return self._as_output(self._extend(Table.of(X)))

    def _added_keys(self) -> list[str]:
        if not hasattr(self, "columns_"):
            raise NotFittedError("TokenFeatures knows its keys only after fit")
        return list(map("|".join, self._extend(Table.of([])).templates))

    def _extend(self, table: Table) -> Table:
        self._check_parameters()
        word = table.column(self.word)
        refuse_rows(word.codes < 0, table.offsets, f"has no {self.word!r}")
        names = self.columns_ if hasattr(self, "columns_") else self._other_names(table)
        lower, others = word.map(str.lower), {name: table.column(name) for name in names}
        added = {"lower": lower, "shape": word.map(shape_of)}
        # Each is cut from the next longer one, which has fewer values than the words have.
        affixes, prefix, suffix = [], lower, lower
        for length in range(self.affixes, 0, -1):
            prefix = prefix.map(itemgetter(slice(length)))
            suffix = suffix.map(itemgetter(slice(-length, None)))
            affixes += [(f"suffix{length}", suffix), (f"prefix{length}", prefix)]
        added.update(reversed(affixes))

        windowed = {"lower": lower, "shape": added["shape"], **others}
        ending = f"suffix{min(self.affixes, 3)}"
        for offset in range(-self.window, self.window + 1):
            if offset:
                rows = table.neighbours(offset)
                added |= {_at(name, offset): column.at(rows) for name, column in windowed.items()}
                if abs(offset) == 1 and self.affixes:
                    added[_at(ending, offset)] = added[ending].at(rows)
        templates = [(name,) for name in added] + (
            self._ngrams(list(others)) if self.ngrams else []
        )
        return table.extend(added | others, templates)

    def _check_parameters(self) -> None:
        check_number(self, "window", 0, whole=True)
        check_number(self, "affixes", 0, whole=True)

    def _other_names(self, table: Table) -> list[str]:
        if self.columns is None:
            names = list(dict.fromkeys(k for k, v in table.items.pairs() if type(v) is str))
        else:
            names = as_samples(self.columns, "columns")
            missing = [name for name in names if name not in table.column_names()]
            if missing and table.n_rows:
                raise ValueError(f"the tokens have no column {missing[0]!r}")
        return [name for name in names if name != self.word]

    def _ngrams(self, others: list[str]) -> list[Template]:
        near = min(self.window, 1)
        templates = _runs("lower", 2, self.window) + _runs("shape", 3, near)
        if near:
            templates += [("lower[-1]", "lower[1]"), ("shape[-1]", "lower"), ("lower", "shape[1]")]
            own = ["shape", "suffix2"] if self.affixes >= 2 else ["shape"]
            templates += product(own, ["lower[-1]", "lower[1]"])
        if self.affixes >= 3:
            templates.append(("shape", "suffix3"))
        for name in others:
            templates += _runs(name, 2, self.window) + _runs(name, 3, self.window)
            templates += [("lower", _at(name, offset)) for offset in range(-near, near + 1)]
            templates += [(_at("lower", offset), name) for offset in (-1, 1) if near]
        return templates


@lru_cache(maxsize=2**14)  # an extractor asks twice for each word of a batch
def shape_of(word: str) -> str:
    """Write each run of capitals as X, of other letters as x, and of digits as d."""
    if word.isalpha() and word[1:].islower():
        return "Xx" if word[0].isupper() else "x"
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    return "".join(kind for kind, _ in groupby(kinds))


def _at(name: str, offset: int) -> str:
    return f"{name}[{offset}]" if offset else name


def _runs(name: str, length: int, window: int) -> list[Template]:
    starts = range(-window, window - length + 2)
    return [tuple(_at(name, start + step) for step in range(length)) for start in starts]
