"""Finding the files under a path, also inside zip files, and telling their kind by their name."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import STANDARD_INPUT, name_of
from sklearn_quote.datasets._zip import ZIP_ERRORS, ZipMember, check_unpacked_size

_SUFFIXES = {
    "text": ("", ".txt", ".text", ".md"),
    "json": (".jsonl", ".json", ".ndjson"),
    "delimited": (".csv", ".tsv", ".tab"),
    "excel": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
    "page": (".html", ".htm", ".xhtml"),
    "saved page": (".mht", ".mhtml"),
    "word": (".docx",),
    "rtf": (".rtf",),
    "pdf": (".pdf",),
    "mail": (".eml",),
    "mailbox": (".mbox",),
    "zip": (".zip",),
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes}
# Refused by name, or some would be read as plain text, with their markup as the article.
_SAVE_AS = {".doc": ".docx", ".odt": ".docx", ".xls": ".xlsx", ".ods": ".xlsx", ".msg": ".eml"}
_ANY_KIND = ".txt, .docx, .pdf, .html, .jsonl, .csv or .xlsx"
_SAVE_AS[".xml"] = _ANY_KIND
# Hidden files, Office's lock files, and what Windows, macOS, Spark and Nexis add to folders.
_HIDDEN = re.compile(
    r"\.(?!\.?$)|~\$|(thumbs\.db|desktop\.ini|__macosx|_success|_temporary|(_common)?_metadata"
    r"|_(started|committed)_\w+|.*_doclist\.docx)$",
    re.IGNORECASE,
)


def plain_name(path: FilePath) -> Path:
    """Return a file's path without its ``.gz``."""
    name = Path("stdin" if path == STANDARD_INPUT else path)
    return name.with_suffix("") if name.suffix.lower() == ".gz" else name


def kind_of(path: FilePath) -> str | None:
    return _KINDS.get(plain_name(path).suffix.lower())


def find_files(path: FilePath) -> Iterator[FilePath | ValueError]:
    """Yield a file, or those of a folder in order, with an error for each that is unsupported."""
    if path != STANDARD_INPUT and os.path.isdir(path):
        for found in files_under(Path(path)):
            if isinstance(found, ValueError):
                yield found
            elif kind_of(found) and found.is_file():
                yield from find_files(found)
            else:
                yield _unsupported(found)
    elif kind_of(path) == "zip":
        yield from _members(path)
    else:
        yield _unsupported(path) if plain_name(path).suffix.lower() in _SAVE_AS else path


def files_under(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path | ValueError]:
    """Yield all but the hidden files, by name. Symbolic links are followed."""
    if folder.resolve() in above:  # A symbolic link to a parent folder.
        return
    try:
        names = sorted(name for name in os.listdir(folder) if not _HIDDEN.match(name))
    except OSError as error:
        yield ValueError(f"{folder}: {error.strerror}")
        return
    for path in map(folder.joinpath, names):
        if os.path.isdir(path):
            yield from files_under(path, above | {folder.resolve()})
        else:
            yield path


def _members(path: FilePath) -> Iterator[FilePath | ValueError]:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, ValueError, *ZIP_ERRORS) as error:
        yield ValueError(f"{name_of(path)}: cannot be read as a zip file: {error}")
        return
    with archive:
        try:
            check_unpacked_size(sum(info.file_size for info in archive.infolist()))
        except ValueError as error:
            yield ValueError(f"{name_of(path)}: {error}; unpack it, and give the folder")
            return
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            if not (info.is_dir() or any(map(_HIDDEN.match, PurePosixPath(info.filename).parts))):
                member = ZipMember(archive, info)
                if kind_of(member) == "zip":
                    yield ValueError(
                        f"{name_of(member)}: a zip file inside another must be unpacked"
                    )
                else:
                    yield member if kind_of(member) else _unsupported(member)


def _unsupported(path: FilePath) -> ValueError:
    kinds = _SAVE_AS.get(plain_name(path).suffix.lower(), _ANY_KIND)
    return ValueError(f"{name_of(path)}: cannot read this kind of file; save it as {kinds}")
