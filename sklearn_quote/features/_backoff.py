"""Coarser features, for the rows in which a long conjunction has a rare or an unseen value."""

from collections.abc import Callable, Mapping
from itertools import combinations

import numpy as np

from sklearn_quote._core.table import Column, Template
from sklearn_quote.features._induction import COMMONEST_VALUES
from sklearn_quote.features._token_features import shape_of

WORD_FORMS: dict[str, Callable[[str], str]] = {"lower": str.lower, "shape": shape_of}


def has_many_values(column: Column) -> bool:
    return len(np.unique(column.codes)) > COMMONEST_VALUES


def holds_words(column: Column) -> bool:
    """Tell a column of words as they were written: it has many, and some differ only by case."""
    values = column.vocabulary.values
    return has_many_values(column) and len(set(map(str.lower, values))) < len(values)


def shorter_templates(templates: list[Template], columns: Mapping[str, Column]) -> list[Template]:
    """List each pair of a template's keys, and each template without its keys of many values.

    Every path of a tree holds its root's key, and most hold a word, so the tree gives few of these.
    """
    used = {name for template in templates for name in template}
    many_valued = {name for name in used if has_many_values(columns[name])}
    shorter: list[Template] = [pair for template in templates for pair in combinations(template, 2)]
    shorter += [
        tuple(name for name in template if name not in many_valued) for template in templates
    ]
    return [each for each in dict.fromkeys(shorter) if len(each) > 1 and each not in templates]
