"""Small documents in each format, made from paragraphs."""

import io
import zipfile

import pytest


def word(paragraphs):
    document, file = pytest.importorskip("docx").Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def rtf(paragraphs):
    pytest.importorskip("striprtf")

    def escaped(text):
        units = memoryview(text.encode("utf-16-le")).cast("h")
        return "".join(chr(unit) if 31 < unit < 128 else f"\\u{unit}?" for unit in units)

    return (r"{\rtf1\ansi " + "\\par\n".join(map(escaped, paragraphs)) + "}").encode()


def pdf(paragraphs):
    pytest.importorskip("pdfminer")
    document = pytest.importorskip("fpdf").FPDF()
    document.core_fonts_encoding = "windows-1252"
    document.add_page()
    document.set_font("helvetica", size=11)
    for paragraph in paragraphs:
        document.multi_cell(120, 5, paragraph.replace("\xa0", " "), align="L", new_x="LMARGIN")
        document.ln(8)
    return bytes(document.output())


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


WRITERS = {"a.docx": word, "a.rtf": rtf, "a.pdf": pdf}
