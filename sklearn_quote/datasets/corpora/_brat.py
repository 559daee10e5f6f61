"""brat standoff: a text file, and beside it a file of spans and the events that join them."""

import json
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote._core.quotation import ROLES, Quotation, Spans, text_of, with_texts
from sklearn_quote.datasets._lines import bad_line, errors_at_line, read_lines

# A quotation's other fields are stored as attributes, which brat shows as a menu of these
# values, or else in a note, as JSON values of these types.
ATTRIBUTES = {"kind": ("direct", "mixed", "indirect"), "medium": ("speech", "thought")}
NOTE_FIELDS = {
    "speaker": (str,),
    "confidence": (int, float),
    "kind": (str,),
    "medium": (str,),
    "speaker_confidence": (int, float),
}
LINE_BREAKS = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")

_SPAN_ENTRY = re.compile(r"(T\d+)\s+\S+ (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?")
_EVENT_ENTRY = re.compile(r"(E\d+)\s+(\S+):\S+((?:\s+\S+:\S+)*)")
_ATTRIBUTE_ENTRY = re.compile(r"A\d+\s+(Kind|Medium) (E\d+) (\S+)")
_UNBROKEN_ENTRY = re.compile(r"A\d+\s+Unbroken (T\d+)")
_NOTE_ENTRY = re.compile(r'#\d*\s+AnnotatorNotes (E\d+)\s+(\{".*)')
_OTHER_ENTRY = re.compile(r"([RAMN#]\d*|\*)\t.*")


def read_brat(folder: FilePath) -> tuple[list[str], list[list[Quotation]]]:
    """Read articles and their quotations from a folder in brat's standoff format.

    A quotation is an ``Attribution`` event with ``Content`` and, optionally, ``Cue`` and
    ``Source`` arguments, and the attributes and note that `write_brat` gives it. Other
    annotations, and attributions with no content, are skipped.

    Parameters
    ----------
    folder : str or path-like
        Holds ``NAME.txt`` and ``NAME.ann`` side by side or, as PolNeAR does,
        ``text/NAME.txt`` and ``attributions/NAME_ANNOTATOR.ann``. Of several
        annotators, the first by name is read.

    Returns
    -------
    X : list of str
        The articles, in order of file name.
    y : list of lists of Quotation
        Their quotations, in the order of the annotation file.

    Raises
    ------
    ValueError
        If a text or its annotation file is missing, or an entry is malformed or does not
        match the text. The message names the file and line.
    """
    X, y = [], []
    for text_path, annotation_path in _pair_files(Path(folder)):
        text = _read_text(text_path)
        X.append(text)
        y.append(_read_quotations(annotation_path, text))
    return X, y


def _read_text(path: Path) -> str:
    # brat counts every character of the file, carriage returns included.
    try:
        return path.read_bytes().decode("utf-8", "surrogatepass")
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        problem = f"byte 0x{error.object[error.start]:02X} is not UTF-8 text, which brat requires"
        raise bad_line(path, number, problem) from None


def _pair_files(folder: Path) -> list[tuple[Path, Path]]:
    is_split = (folder / "text").is_dir() and (folder / "attributions").is_dir()
    texts = _files_by_stem(folder / "text" if is_split else folder, ".txt")
    annotations = _files_by_stem(folder / "attributions" if is_split else folder, ".ann")
    if not annotations:
        raise ValueError(
            f"{folder}: no brat files; expected .txt and .ann files side by side, "
            "or in text/ and attributions/"
        )
    chosen: dict[str, Path] = {}
    for stem, path in annotations.items():
        name = stem if stem in texts else stem.rpartition("_")[0]
        if name not in texts:
            raise ValueError(f"{path}: there is no .txt file for these annotations")
        chosen.setdefault(name, path)
    for name, path in texts.items():
        if name not in chosen:
            raise ValueError(f"{path}: no .ann file; add an empty one if it has no quotations")
    return [(path, chosen[name]) for name, path in texts.items()]


def _files_by_stem(folder: Path, suffix: str) -> dict[str, Path]:
    visible = (path for path in folder.iterdir() if not path.name.startswith("."))
    return {path.stem: path for path in sorted(visible) if path.suffix.lower() == suffix}


def _read_quotations(path: Path, text: str) -> list[Quotation]:
    spans: dict[str, Spans] = {}
    details: dict[str, dict[str, Any]] = defaultdict(dict)
    unbroken = set()
    attributions = []
    last_span_text = ""
    for number, raw_line in read_lines(path):
        line = raw_line.strip()
        with errors_at_line(path, number):
            if entry := _SPAN_ENTRY.fullmatch(line):
                name, offsets, copy = entry.groups("")
                if name in spans:
                    raise ValueError(f"{name} is defined twice")
                spans[name] = _parse_spans(offsets, copy, text)
                last_span_text = text_of(text, spans[name])
            elif entry := _EVENT_ENTRY.fullmatch(line):
                if entry[2].lower().startswith("attribution"):
                    attributions.append((number, entry[1], entry[3].split()))
            elif entry := _ATTRIBUTE_ENTRY.fullmatch(line):
                details[entry[2]][entry[1].lower()] = entry[3]
            elif entry := _UNBROKEN_ENTRY.fullmatch(line):
                unbroken.add(entry[1])
            elif entry := _NOTE_ENTRY.fullmatch(line):
                details[entry[1]] = _parse_note(entry[2]) | details[entry[1]]
            # If a span's text has line breaks, its entry continues on the following lines.
            elif line not in last_span_text and not _OTHER_ENTRY.fullmatch(line):
                raise ValueError(f"not a brat entry: {line[:60]!r}")

    spans |= {name: _join_lines(spans[name], text) for name in unbroken & spans.keys()}
    quotations = []
    for number, event, arguments in attributions:
        with errors_at_line(path, number):
            quotation = _join_arguments(arguments, spans)
        if quotation.content:
            quotations.append(with_texts(text, replace(quotation, **details[event])))
    return quotations


def _parse_spans(offsets: str, copy: str, text: str) -> Spans:
    numbers = [int(number) for number in re.split("[ ;]", offsets)]
    spans = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    found = text_of(text, spans)
    is_inside = all(start <= end <= len(text) for start, end in spans)
    if not is_inside or not " ".join(found.split()).startswith(" ".join(copy.split())):
        raise ValueError(
            f"the offsets {offsets} should hold {copy[:40]!r}, but the text has {found[:40]!r}; "
            "was it edited, or saved with other line ends or a byte order mark, since annotation?"
        )
    return spans


def _join_lines(pieces: Spans, text: str) -> Spans:
    """Join the pieces of a span that brat requires to be split at each line break."""
    spans = [pieces[0]]
    for start, end in pieces[1:]:
        if LINE_BREAKS.fullmatch(text[spans[-1][1] : start]):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return tuple(spans)


def _parse_note(note: str) -> dict[str, Any]:
    """Read the JSON object that opens a note; an annotator's remarks may follow it."""
    try:
        fields, _ = json.JSONDecoder().raw_decode(note)
    except (ValueError, RecursionError):
        raise ValueError('the note should look like {"speaker": "Ana Reis"}') from None
    details = {name: fields[name] for name in NOTE_FIELDS if fields.get(name) is not None}
    for name, value in details.items():
        if not isinstance(value, NOTE_FIELDS[name]):
            raise ValueError(f"the note's {name} cannot be {value!r:.40}")
    return details


def _join_arguments(arguments: list[str], spans: dict[str, Spans]) -> Quotation:
    pieces: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for argument in arguments:
        label, _, name = argument.rpartition(":")
        # brat numbers a repeated role: Content, Content2.
        role = label.rstrip("0123456789").lower()
        if role in ROLES:
            if name not in spans:
                raise ValueError(f"{argument} refers to no span in this file")
            pieces[role] += spans[name]
    content, cue, source = (tuple(sorted(pieces[role])) for role in ROLES)
    return Quotation(content, cue, source)
