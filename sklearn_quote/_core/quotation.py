"""The record of one quotation, and the checks on articles and their quotations."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import index
from typing import Any

from sklearn_quote._core.samples import Array, as_samples, check_same_length, check_weights

Spans = tuple[tuple[int, int], ...]
ROLES = ("content", "cue", "source")
MAX_CHARACTERS = 5_000_000


@dataclass(frozen=True)
class Quotation:
    """Something that an article attributes to someone.

    Spans are ``(start, end)`` offsets in code points, end excluded.

    Attributes
    ----------
    content : tuple of spans
        What was said. Content that the cue interrupts has several spans.
    cue : tuple of spans
        The words that report it, such as "said". May be empty.
    source : tuple of spans
        Who said it, as written: "she". May be empty.
    content_text, cue_text, source_text : str
        The text of each role's spans, joined by a space.
    kind : {"direct", "mixed", "indirect"} or None
        Whether all, some or none of the content's words stand in quotation marks.
    medium : {"speech", "thought"} or None
        Whether the cue reports words, or a belief or an intention.
    speaker : str or None
        The fullest name that the article gives the source.
    confidence : float or None
        The estimated chance that content and source are both right.
    speaker_confidence : float or None
        The estimated chance that `speaker` is right, given that the content is.

    Examples
    --------
    >>> Quotation(content=[[15, 33]], cue=[[10, 14]]).content
    ((15, 33),)
    """

    content: Spans
    cue: Spans = ()
    source: Spans = ()
    content_text: str = ""
    cue_text: str = ""
    source_text: str = ""
    kind: str | None = None
    medium: str | None = None
    speaker: str | None = None
    confidence: float | None = None
    speaker_confidence: float | None = None

    def __post_init__(self) -> None:
        for role in ROLES:
            object.__setattr__(self, role, _checked_spans(role, getattr(self, role)))


_FIELD_NAMES = tuple(Quotation.__dataclass_fields__)
TEXT_OF_ROLE = {role: f"{role}_text" for role in ROLES}


def _checked_spans(role: str, given: Any) -> Spans:
    try:
        return tuple([(index(start), index(end)) for start, end in given])
    except (TypeError, ValueError):
        raise ValueError(
            f"{role} must be a list of [start, end] pairs of whole numbers, not {given!r}"
        ) from None


def quotation_in(text: str, given: Mapping[str, Any]) -> Quotation:
    """Make a quotation from its fields, with its spans checked and their texts taken from `text`.

    It leaves out ``__init__``, which would take most of the time of reading a large file.
    """
    quotation = object.__new__(Quotation)
    fields = vars(quotation)
    fields.update(zip(_FIELD_NAMES, map(given.get, _FIELD_NAMES), strict=True))
    for role, name in TEXT_OF_ROLE.items():
        fields[role] = spans = () if fields[role] is None else _checked_spans(role, fields[role])
        fields[name] = text[spans[0][0] : spans[0][1]] if len(spans) == 1 else text_of(text, spans)
    check_spans(text, quotation)
    return quotation


def with_texts(text: str, quotation: Quotation) -> Quotation:
    """Check the spans of `quotation`, and fill in the text of each role."""
    return quotation_in(text, vars(quotation))


def spaced(name: str | None) -> str:
    """Put single spaces between a name's words. No name gives an empty one."""
    return " ".join(name.split()) if name else ""


def text_of(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Join the pieces of `text` that `spans` cover."""
    return " ".join([text[start:end] for start, end in spans])


def check_spans(text: str, quotation: Quotation) -> None:
    """Raise a ValueError if a span of `quotation` is reversed or lies outside `text`."""
    for role in ROLES:
        for start, end in getattr(quotation, role):
            if not 0 <= start <= end <= len(text):
                raise ValueError(
                    f"the {role} span [{start}, {end}] is not within the text, "
                    f"which has {len(text)} characters"
                )


def check_articles(X: Any) -> list[str]:
    """Return `X` as a list of texts, or raise a ValueError that names the sample."""
    texts = as_samples(X, "X")
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"sample {number}: an article is a str, not {type(text).__name__}")
        if len(text) > MAX_CHARACTERS:
            raise ValueError(
                f"sample {number}: it has {len(text):,} characters, and the limit for one article "
                f"is {MAX_CHARACTERS:,}"
            )
    return texts


def check_quotations(texts: list[str], y: Any) -> list[list[Quotation]]:
    """Return `y` as a list of quotations per text, or raise a ValueError that names the sample."""
    samples = as_samples(y, "y")
    check_same_length(texts, samples)
    for number, (text, quotations) in enumerate(zip(texts, samples, strict=True)):
        try:
            for quotation in as_samples(quotations, "an article's y"):
                if not isinstance(quotation, Quotation):
                    raise ValueError(f"expected a Quotation, not {type(quotation).__name__}")
                check_spans(text, quotation)
        except ValueError as error:
            raise ValueError(f"sample {number}: {error}") from None
    return [list(quotations) for quotations in samples]


def weighted_articles(
    X: Any, y: Any, sample_weight: Any
) -> tuple[list[str], list[list[Quotation]], Array]:
    """Check a corpus, leave out the articles that weigh 0, and give the rest a mean weight of 1."""
    texts = check_articles(X)
    quotations, weights = check_quotations(texts, y), check_weights(sample_weight, len(texts))
    kept = weights.nonzero()[0]
    weights = weights[kept] / weights.max(initial=0)  # so that equal weights become exactly 1
    if len(kept):
        weights /= weights.mean()
    return [texts[number] for number in kept], [quotations[number] for number in kept], weights
