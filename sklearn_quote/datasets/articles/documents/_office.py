"""The paragraphs of Word, RTF and PDF files."""

import io
import logging
import re
import warnings
import zipfile
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import name_of
from sklearn_quote.datasets._zip import check_unpacked_size
from sklearn_quote.datasets.articles._libraries import library_errors

MAX_WORD_XML = 200_000_000
# A text box is stored twice, once as a fallback for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_PAGE_NUMBER = re.compile(
    r"(page|p[aá]gina|seite) \d+( (of|de|sur|von|van) \d+)?|\d+", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"""[.!?:…]["'”’»)]*$""")


def word_paragraphs(path: FilePath, content: bytes) -> list[str]:
    """Read the body with its tables and tracked insertions, but no headers, notes or comments."""
    with library_errors(path, "documents", "Word"):
        from docx.oxml import parse_xml
        from docx.oxml.ns import qn

        document: Any = parse_xml(_main_part(zipfile.ZipFile(io.BytesIO(content))))
        for copy in list(document.iter(_FALLBACK, qn("w:moveFrom"), qn("w:del"))):
            copy.getparent().remove(copy)
        paragraphs: dict[Any, list[str]] = {}
        for run in document.iter(qn("w:r")):
            paragraphs.setdefault(next(run.iterancestors(qn("w:p")), None), []).append(run.text)
        return ["".join(runs) for runs in paragraphs.values()]


def rtf_paragraphs(path: FilePath, content: bytes) -> list[str]:
    with library_errors(path, "documents", "RTF"):
        from striprtf.striprtf import rtf_to_text

        if not content.lstrip().startswith(b"{\\rtf"):
            raise ValueError("it does not start as RTF does")
        text = rtf_to_text(content.decode("cp1252", "replace").rstrip("\0"))
        # RTF writes an emoji as the two halves of a surrogate pair.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split("\n")


def pdf_paragraphs(path: FilePath, content: bytes) -> list[str]:
    """Read the text layer. A paragraph keeps the line ends of its page."""
    with library_errors(path, "documents", "PDF"):
        pages = _pdf_pages(content)
    blank = [number for number, boxes in enumerate(pages, 1) if not boxes]
    if len(blank) == len(pages):
        raise ValueError(f"{name_of(path)}: this PDF has no text layer; a scan needs OCR first")
    if blank:
        message = f"{name_of(path)}: the pages {blank} have no text layer, and may be scans"
        warnings.warn(message, stacklevel=2)

    paragraphs: list[str] = []
    for box in (box for boxes in pages for box in _without_page_number(boxes)):
        # A column or a page may end within a sentence.
        if paragraphs and box[0].islower() and not _SENTENCE_END.search(paragraphs[-1]):
            paragraphs[-1] += f"\n{box}"
        else:
            paragraphs.append(box)
    return paragraphs


def _main_part(archive: zipfile.ZipFile) -> bytes:
    parts = [
        i for i in archive.infolist() if re.fullmatch(r"word[/\\]document\d*\.xml", i.filename)
    ]
    if not parts:
        raise ValueError("it holds no document")
    check_unpacked_size(parts[0].file_size, MAX_WORD_XML)
    try:
        return archive.read(parts[0])
    except zipfile.BadZipFile:
        # Nexis Uni has written a slash in the directory, and a backslash in the part's own header.
        parts[0].orig_filename = parts[0].orig_filename.replace("/", "\\")
        return archive.read(parts[0])


def _pdf_pages(content: bytes) -> list[list[str]]:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams, LTFigure, LTTextBox
    from pdfminer.pdfdocument import PDFEncryptionError

    def boxes_in(container: Any) -> list[str]:
        found = []
        for part in container:
            if isinstance(part, LTFigure):
                found += boxes_in(part)
            elif isinstance(part, LTTextBox) and (text := part.get_text().strip()):
                found.append(re.sub(r" *\n", "\n", re.sub("  +", " ", text)))
        return found

    logging.getLogger("pdfminer").setLevel(logging.ERROR)  # it warns of fonts and page boxes
    try:
        pages = extract_pages(io.BytesIO(content), laparams=LAParams(all_texts=True))
        return list(map(boxes_in, pages))
    except PDFEncryptionError:
        raise ValueError("it needs a password") from None


def _without_page_number(boxes: list[str]) -> list[str]:
    edges = 0, 1, len(boxes) - 1
    return [
        box for at, box in enumerate(boxes) if not (at in edges and _PAGE_NUMBER.fullmatch(box))
    ]
