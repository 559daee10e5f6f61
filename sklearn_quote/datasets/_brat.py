"""brat standoff: a text file, and beside it a file of spans and the events that join them."""

import re
from collections import defaultdict
from pathlib import Path

from sklearn_quote._files import FilePath
from sklearn_quote._quotation import ROLES, Quotation, Spans, text_of
from sklearn_quote.datasets._jsonl import with_texts
from sklearn_quote.datasets._lines import blame_line, read_lines

_SPAN_ENTRY = re.compile(r"(T\d+)\s+\S+ (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?")
_EVENT_ENTRY = re.compile(r"E\d+\s+(\S+):\S+((?:\s+\S+:\S+)*)")
_OTHER_ENTRY = re.compile(r"([RAMN#]\d*|\*)\t.*")


def read_brat(folder: FilePath) -> tuple[list[str], list[list[Quotation]]]:
    """Read articles and their quotations from a folder in brat's standoff format.

    A quotation is an ``Attribution`` event with ``Content`` and, optionally, ``Cue`` and
    ``Source`` arguments. Other annotations, and attributions with no content, are passed over.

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
        # brat counts every character of the file, carriage returns included.
        text = "".join(line for _, line in read_lines(text_path, verbatim=True))
        X.append(text)
        y.append(_read_quotations(annotation_path, text))
    return X, y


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
    attributions = []
    covered = ""
    for number, raw_line in read_lines(path):
        line = raw_line.strip()
        with blame_line(path, number):
            if entry := _SPAN_ENTRY.fullmatch(line):
                name, offsets, copy = entry.groups("")
                if name in spans:
                    raise ValueError(f"{name} is defined twice")
                spans[name] = _parse_spans(offsets, copy, text)
                covered = text_of(text, spans[name])
            elif entry := _EVENT_ENTRY.fullmatch(line):
                if entry[1].lower().startswith("attribution"):
                    attributions.append((number, entry[2].split()))
            # A span's copy of the text runs on over the next lines if the text does.
            elif line not in covered and not _OTHER_ENTRY.fullmatch(line):
                raise ValueError(f"not a brat entry: {line[:60]!r}")

    quotations = []
    for number, arguments in attributions:
        with blame_line(path, number):
            quotation = _join_arguments(arguments, spans)
        if quotation.content:
            quotations.append(with_texts(text, quotation))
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
