"""Noticing that samples lack the keys that a model was fitted on, as after a typing error."""

import warnings
from collections.abc import Sequence

import numpy as np

from sklearn_quote._core.samples import owners
from sklearn_quote._core.table.table import Table

# Keys such as "previous word" are missing from a good share of the tokens, and from whole batches.
MIN_SHARE_OF_ROWS = 0.99
ROWS_SAMPLED = 2000
KEYS_SHOWN = 5


def usual_keys(table: Table) -> tuple[str, ...]:
    """List the keys that nearly every row has, going by an even sample of the rows."""
    rows = np.arange(0, table.n_rows, table.n_rows // ROWS_SAMPLED + 1)
    items, keys = table.items.take(rows), table.items.keys
    is_set = [items.pair_values[code] not in (None, 0) for code in items.codes.tolist()]
    n_keys = len(keys.vocabulary.values)
    pairs = owners(items.offsets) * n_keys + keys.codes[items.codes]
    counts = np.bincount(np.unique(pairs[is_set]) % max(n_keys, 1), minlength=n_keys)
    usual = keys.vocabulary.strings[:-1][counts >= MIN_SHARE_OF_ROWS * len(rows)].tolist()
    columns = [name for name, *others in table.templates if not others]
    return tuple(dict.fromkeys(usual + [name for name in columns if (name,) not in table.absent]))


def warn_of_missing_keys(table: Table, expected: Sequence[str]) -> None:
    """Warn if the table has rows, and one of the `expected` keys is in none of them."""
    given = dict.fromkeys(table.feature_keys())
    missing = [key for key in expected if key not in given]
    if missing and table.n_rows:
        warnings.warn(
            f"X lacks {_listed(missing)}, which it had in fit; its keys are {_listed(list(given))}",
            stacklevel=5,
        )


def _listed(keys: list[str]) -> str:
    shown = ", ".join(map(repr, keys[:KEYS_SHOWN])) or "none"
    return f"{shown} and {len(keys) - KEYS_SHOWN} more" if len(keys) > KEYS_SHOWN else shown
