"""Rules and templates, and their text: ``pos[0]=ART pos[1]=V word[0]=a -> pos[0]=PREP``."""

import json
import re
from dataclasses import dataclass, field
from typing import Self

from sklearn_quote._core.table.columns import NONE

MAX_OFFSET = 50
MAX_COMBINATIONS = 1000
Test = tuple[str, tuple[int, ...]]
"""A column and some offsets. The test passes if the column has a given value at any of them."""

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_NAME = r'[^\s"#\[\]=]+'
_TERM = re.compile(
    rf"\s*(?P<column>{_QUOTED}|{_NAME})\[(?P<offsets>\s*[-+]?[0-9]+\s*(?:,\s*[-+]?[0-9]+\s*)*)\]"
    rf'(?:=(?P<value>{_QUOTED}|[^\s"]\S*))?(?=\s|$)'
)
_ARROW = re.compile(r"\s*->\s+")
_END = re.compile(r"\s*(?:#\s*(?:score (?P<score>-?[0-9]+))?.*)?")


@dataclass(frozen=True)
class Template:
    """The pattern of a rule: which columns it tests, and where.

    ``pos[-2,-1]`` means at any of those offsets from the token.

    Examples
    --------
    >>> Template.parse("label[0] pos[-2,-1]").tests
    (('label', (0,)), ('pos', (-2, -1)))
    """

    tests: tuple[Test, ...]

    def __post_init__(self) -> None:
        combinations = 1
        for column, offsets in self.tests:
            combinations *= len(offsets)
            if not offsets or not all(type(o) is int and abs(o) <= MAX_OFFSET for o in offsets):
                raise ValueError(f"offsets of {column} must lie within {MAX_OFFSET} of the token")
        if not self.tests or combinations > MAX_COMBINATIONS:
            raise ValueError(f"it needs a test, and at most {MAX_COMBINATIONS} choices of offsets")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a template as `str` writes it."""
        try:
            terms, end = _read_terms(text, 0)
            if text[end:].strip() or any(term["value"] for term in terms):
                raise ValueError("expected tests such as pos[0] word[-2,-1], with no values")
            return cls(tuple(map(_test_of, terms)))
        except ValueError as error:
            raise ValueError(f"malformed template {text!r}: {error}") from None

    def __str__(self) -> str:
        return " ".join(map(_write_test, self.tests))

    def __repr__(self) -> str:
        return f"Template.parse({str(self)!r})"


@dataclass(frozen=True)
class Rule:
    """Where each test of `template` finds its value, set the `target` column to `label`.

    A value of None, written ``<none>``, is found past a sample's edge and where a token lacks
    the column. A name or value that would be ambiguous is written as a JSON string.

    Attributes
    ----------
    score : int or None
        The errors that it repaired in training, less those that it made. With `sample_weight`,
        each counts by its sample's weight, and the result is rounded.

    Examples
    --------
    >>> rule = Rule.parse('pos[0]=ART word[1]="New York" -> pos[0]=PREP')
    >>> rule.values, rule.label
    (('ART', 'New York'), 'PREP')
    >>> print(rule.template)
    pos[0] word[1]
    """

    template: Template
    values: tuple[str | None, ...]
    target: str
    label: str
    score: int | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if len(self.values) != len(self.template.tests):
            raise ValueError("a rule needs one value for each test of its template")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a rule as `str` writes it. A comment may follow, from ``#`` on."""
        try:
            terms, end = _read_terms(text, 0)
            if not (arrow := _ARROW.match(text, end)):
                raise ValueError(f"expected a test such as pos[0]=ART, or ->, at {text[end:]!r}")
            results, end = _read_terms(text, arrow.end())
            rest = _END.fullmatch(text.rstrip(), end)
            if len(results) != 1 or not rest or _test_of(results[0])[1] != (0,):
                raise ValueError("expected one result, such as label[0]=PREP, after ->")
            if not all(term["value"] for term in terms + results) or results[0]["value"] == NONE:
                raise ValueError("each test and the result need a value")
            values = (None if term["value"] == NONE else _unquote(term["value"]) for term in terms)
            return cls(
                Template(tuple(map(_test_of, terms))),
                tuple(values),
                target=_test_of(results[0])[0],
                label=_unquote(results[0]["value"]),
                score=int(rest["score"]) if rest["score"] else None,
            )
        except ValueError as error:
            raise ValueError(f"malformed rule {text!r}: {error}") from None

    def __str__(self) -> str:
        pairs = zip(self.template.tests, self.values, strict=True)
        tests = " ".join(f"{_write_test(test)}={_write_value(value)}" for test, value in pairs)
        return f"{tests} -> {_write_test((self.target, (0,)))}={_write_value(self.label)}"

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"


def write_rules(rules: list[Rule]) -> str:
    """Write one rule a line, with its score in a comment."""
    scores = ("" if rule.score is None else f"  # score {rule.score}" for rule in rules)
    return "".join(f"{rule}{score}\n" for rule, score in zip(rules, scores, strict=True))


def read_rules(text: str) -> list[Rule]:
    """Read what `write_rules` writes, skipping empty lines and comments."""
    rules = []
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                rules.append(Rule.parse(line))
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
    return rules


def _read_terms(text: str, position: int) -> tuple[list[re.Match[str]], int]:
    terms = []
    while term := _TERM.match(text, position):
        terms.append(term)
        position = term.end()
    return terms, position


def _test_of(term: re.Match[str]) -> Test:
    return _unquote(term["column"]), tuple(map(int, term["offsets"].split(",")))


def _write_test(test: Test) -> str:
    column, offsets = test
    name = column if re.fullmatch(_NAME, column) and column.isprintable() else _quote(column)
    return f"{name}[{','.join(map(str, offsets))}]"


def _write_value(value: str | None) -> str:
    if value is None:
        return NONE
    is_plain = re.fullmatch(r'[^\s"]\S*', value) and value.isprintable() and value != NONE
    return value if is_plain else _quote(value)


def _quote(text: str) -> str:
    escaped = (json.dumps(char, ensure_ascii=not char.isprintable())[1:-1] for char in text)
    return f'"{"".join(escaped)}"'


def _unquote(text: str) -> str:
    return json.loads(text) if text.startswith('"') else text
