"""What a user's transformer adds to the tokens, and its way into each stage's table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sklearn_quote._core.samples import Array, as_samples, refuse_rows, split
from sklearn_quote._core.table import Table
from sklearn_quote._core.table.items import Items
from sklearn_quote._core.table.vectors import Block, Vectors
from sklearn_quote.quotes._words import Words

NO_TOKEN = -1


def token_dicts(words: Words) -> list[list[dict[str, Any]]]:
    """Describe each article's tokens, punctuation included, as the transformer gets them."""
    columns = words.token_starts.tolist(), words.token_ends.tolist(), words.token_tags.tolist()
    articles = split(list(zip(*columns, strict=True)), words.token_articles.offsets)
    return [
        [{"word": text[start:end], "start": start, "end": end, "tag": tag} for start, end, tag in a]
        for text, a in zip(words.texts, articles, strict=True)
    ]


def set_added_features(words: Words, transformed: Any) -> Table:
    """Check the transformer's output, and give `words` what it added or changed."""
    try:
        table = Table.of(transformed if isinstance(transformed, Table) else _listed(transformed))
        _check_same_tokens(words, table)
    except ValueError as error:
        raise ValueError(
            f"word_features must return each article's token dicts, with keys added: {error}"
        ) from None
    given = token_dicts(words)  # anew, since the transformer may have changed those that it got
    items = table.items.without("start").without("end")
    for key in ("word", "tag"):
        own = [token[key] for tokens in given for token in tokens]
        is_unchanged = np.array(table.column(key).tolist(), dtype=object) == np.array(own, object)
        items = items.without(key, is_unchanged)
    words.transformed = table
    words.added = _numbers_as_vectors(replace(table, items=items, layout={}))
    return words.added


def with_added_features(
    table: Table, words: Words, places: Mapping[str, Array], n_copies: int = 1
) -> Table:
    """Give each row the added features of one token for each place, or of none for NO_TOKEN.

    The key ``listed`` at the place ``cue`` becomes the feature ``cue.listed``. A string or a
    flag counts `n_copies` times.
    """
    added = words.added
    if added is None:
        return table
    items, blocks = [table.items], dict[str, Block]()
    for place, tokens in places.items():
        prefix = f"{place}."
        items += [added.items.at(tokens).with_prefix(prefix)] * n_copies
        blocks |= {prefix + key: block.at(tokens) for key, block in added.vectors.blocks.items()}
        absent = {
            tuple(prefix + name for name in template): _is_absent(added, template)[tokens]
            for template in added.templates
        }
        columns = {prefix + name: column.at(tokens) for name, column in added.columns.items()}
        table = table.extend(columns, absent.keys(), absent)
    return replace(table, items=Items.joined(items), vectors=Vectors(added.vectors.numbers, blocks))


def with_added_pairs(table: Table, words: Words, first: str, second: str) -> Table:
    """Conjoin each added key at one place with the same key at another, where both have it."""
    for key in words.added.column_names() if words.added is not None else ():
        template = f"{first}.{key}", f"{second}.{key}"
        columns = {name: table.column(name) for name in template}
        is_absent = np.any([column.codes < 0 for column in columns.values()], axis=0)
        table = table.extend(columns, [template], {template: is_absent})
    return table


def tokens_of(words: Words, rows: Array) -> Array:
    """Return the token of each word in `rows`. Row -1 gives NO_TOKEN."""
    return np.append(words.token, NO_TOKEN)[rows]


def adjacent_tokens(words: Words, rows: Array) -> dict[str, Array]:
    """Find the tokens before and after some words. That is how punctuation's features count."""
    tokens, articles = words.token[rows], words.token_articles
    return {
        "previous": np.where(tokens > articles.start[tokens], tokens - 1, NO_TOKEN),
        "next": np.where(tokens + 1 < articles.end[tokens], tokens + 1, NO_TOKEN),
    }


def _listed(transformed: Any) -> list[Any]:
    return as_samples(transformed, "its result")


def _check_same_tokens(words: Words, table: Table) -> None:
    expected, found = np.diff(words.token_articles.offsets), np.diff(table.offsets)
    if len(found) != len(expected):
        raise ValueError(f"it got {len(expected)} articles and returned {len(found)}")
    if (found != expected).any():
        number = np.argmax(found != expected)
        raise ValueError(f"it got {expected[number]} tokens and returned {found[number]}")
    for key, own in (("start", words.token_starts), ("end", words.token_ends)):
        positions, values = table.items.values(key)
        is_moved = (positions >= 0) & (np.array([*values, 0], dtype=object)[positions] != own)
        refuse_rows(is_moved, table.offsets, f"has another {key!r} than it had")


def _is_absent(added: Table, template: tuple[str, ...]) -> Array:
    """Flag the tokens in which a template gives no feature, and after them NO_TOKEN."""
    return np.append(added.absent.get(template, np.zeros(added.n_rows, dtype=bool)), True)


def _numbers_as_vectors(table: Table) -> Table:
    """Make each number a vector of one, since the learners standardize only vectors."""
    items, columns = table.items, {}
    for key in dict.fromkeys(key for key, value in items.pairs() if _is_number(value)):
        positions, values = items.values(key)
        is_number = np.array([*map(_is_number, values), False])
        numbers = np.array([[value if _is_number(value) else 0] for value in values])
        columns[key] = np.where(is_number[positions], positions, -1), numbers
    if not columns:
        return table
    vectors = table.vectors.joined(Vectors.of(columns))
    return replace(table, items=items.with_flags(_is_number), vectors=vectors)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)
