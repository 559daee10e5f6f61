"""Write quotations for people to correct in brat, so that `read_brat` gets all of them back."""

import errno
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from sklearn_quote._core.files import FilePath, atomic_write
from sklearn_quote._core.quotation import (
    ROLES,
    Quotation,
    check_articles,
    check_quotations,
    text_of,
)
from sklearn_quote._core.samples import check_ids
from sklearn_quote.datasets.corpora._brat import ATTRIBUTES, LINE_BREAKS, NOTE_FIELDS

CONFIGURATION = """\
[entities]
Source
Cue
Content

[relations]
<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>

[events]
Attribution\tContent+:Content, Cue*:Cue, Source*:Source

[attributes]
Kind\tArg:Attribution, Value:direct|mixed|indirect
Medium\tArg:Attribution, Value:speech|thought
Unbroken\tArg:<ENTITY>
"""
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_NEEDS_ESCAPING = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def write_brat(folder: FilePath, X: Any, y: Any, ids: Any = None) -> None:
    """Write articles and their quotations in brat's standoff format.

    `read_brat` returns the same articles and quotations, in the same order.

    Parameters
    ----------
    folder : str or path-like
        Gets a ``.txt`` and an ``.ann`` file for each article, and an ``annotation.conf`` if it
        has none. It is made if it is missing.
    X : list of str
        The articles.
    y : list of lists of Quotation
        Their quotations.
    ids : list, optional
        Each article's id, which follows its number in the file names: ``0000001-bridge.txt``.

    Raises
    ------
    FileExistsError
        If a file of an article is already there. It may hold corrections, so it is kept.
    """
    texts = check_articles(X)
    samples = check_quotations(texts, y)
    ids = [""] * len(texts) if ids is None else check_ids(ids, len(texts))
    _prepare_folder(Path(folder))
    taken_names: set[str] = set()
    for article_id, text, quotations in zip(ids, texts, samples, strict=True):
        write_brat_article(folder, article_id, text, quotations, taken_names)


def write_brat_article(
    folder: FilePath,
    article_id: Any,
    text: str,
    quotations: Iterable[Quotation],
    taken_names: set[str],
) -> None:
    """Write one article after those in `taken_names`, and add its name to them.

    Give the same set, empty at first, for all the articles of a folder.
    """
    folder = Path(folder)
    if not taken_names:
        _prepare_folder(folder)
    name = _file_name(len(taken_names) + 1, article_id)
    text_path, annotation_path = folder / f"{name}.txt", folder / f"{name}.ann"
    for path in (text_path, annotation_path):
        if os.path.lexists(path):
            problem = "is already there, and may hold corrections; write to a new folder"
            raise FileExistsError(errno.EEXIST, problem, str(path))

    entries = "".join(f"{entry}\n" for entry in _entries(text, quotations))
    # The text file is completed last: alone, brat would show it as having no quotations.
    with atomic_write(text_path) as text_file:
        text_file.write(text.encode("utf-8", "surrogatepass"))
        text_file.flush()
        with atomic_write(annotation_path) as annotation_file:
            annotation_file.write(entries.encode())
    taken_names.add(name)


def _prepare_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(folder / "annotation.conf"):
        with atomic_write(folder / "annotation.conf") as file:
            file.write(CONFIGURATION.encode())


def _file_name(number: int, article_id: Any) -> str:
    """Start with the number, so that names sort in order and are unique and valid everywhere."""
    plain = unicodedata.normalize("NFKD", str(article_id)).encode("ascii", "ignore").decode()
    return "-".join([f"{number:07}", *re.findall(r"\w+", plain)])[:100]


def _entries(text: str, quotations: Iterable[Quotation]) -> Iterator[str]:
    span_names = (f"T{number}" for number in count(1))
    attribute_names = (f"A{number}" for number in count(1))
    for number, quotation in enumerate((one for one in quotations if one.content), 1):
        arguments = []
        for role in ROLES:
            for position, span in enumerate(getattr(quotation, role), 1):
                name = next(span_names)
                yield _span_entry(name, role.title(), text, span)
                if LINE_BREAKS.search(text, *span):
                    yield f"{next(attribute_names)}\tUnbroken {name}"
                arguments.append(f"{role.title()}{position if position > 1 else ''}:{name}")
        trigger = next(span_names)
        yield _span_entry(trigger, "Attribution", text, _trigger_span(text, quotation))
        yield f"E{number}\tAttribution:{trigger} {' '.join(arguments)}"

        details = {field: getattr(quotation, field) for field in NOTE_FIELDS}
        for field, choices in ATTRIBUTES.items():
            if details[field] in choices:
                yield f"{next(attribute_names)}\t{field.title()} E{number} {details.pop(field)}"
        if noted := {field: value for field, value in details.items() if value is not None}:
            note = json.dumps(noted, ensure_ascii=False, default=float)
            note = _NEEDS_ESCAPING.sub(lambda match: f"\\u{ord(match[0]):04x}", note)
            yield f"#{number}\tAnnotatorNotes E{number}\t{note}"


def _trigger_span(text: str, quotation: Quotation) -> tuple[int, int]:
    if quotation.cue:
        return quotation.cue[0]
    first_word = re.compile(r"\S+").search(text, *quotation.content[0])
    return first_word.span() if first_word else quotation.content[0]


def _span_entry(name: str, label: str, text: str, span: tuple[int, int]) -> str:
    # brat requires a span to be split at each line break.
    breaks = (edge for match in LINE_BREAKS.finditer(text, *span) for edge in match.span())
    edges = [span[0], *breaks, span[1]]
    pieces = list(zip(edges[::2], edges[1::2], strict=True))
    offsets = ";".join(f"{start} {end}" for start, end in pieces)
    # The entry's text only serves to check the offsets, so it can stop at an invalid character.
    copy = _NOT_TEXT.split(text_of(text, pieces), maxsplit=1)[0]
    return f"{name}\t{label} {offsets}\t{copy}"
