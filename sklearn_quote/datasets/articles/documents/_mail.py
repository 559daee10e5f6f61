"""Mail, and the web pages that browsers save in its format."""

import email
import io
import re
import warnings
from collections.abc import Iterator
from email import policy
from email.message import EmailMessage
from typing import Any, cast

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._decoding import check_decoded, decoded
from sklearn_quote.datasets._lines import name_of
from sklearn_quote.datasets.articles._columns import Record, Records
from sklearn_quote.datasets.articles._dates import iso_date
from sklearn_quote.datasets.articles._markup import html_text

_MAILBOX_SEPARATOR = re.compile(rb"^From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d.*\n", re.MULTILINE)


def mail_records(path: FilePath, content: bytes, encoding: str | None) -> Records:
    yield _record(name_of(path), content, encoding)


def mailbox_records(path: FilePath, content: bytes, encoding: str | None) -> Records:
    messages: Iterator[bytes] = filter(bytes.strip, _MAILBOX_SEPARATOR.split(content))
    for number, message in enumerate(messages, 1):
        unescaped = re.sub(rb"(?m)^>(>*From )", rb"\1", message)
        yield _record(f"{name_of(path)}, message {number}", unescaped, encoding)


def saved_page(path: FilePath, content: bytes, encoding: str | None) -> str:
    """Return the HTML of an .mht file."""
    try:
        return _body(_parsed(content), ("html",), encoding)[0]
    except ValueError as error:
        raise ValueError(f"{name_of(path)}: {error}") from None


def _record(place: str, content: bytes, encoding: str | None) -> Record | ValueError:
    try:
        message = _parsed(content)
        # HTML comes first, since the plain copy is wrapped and full of links.
        text, is_html = _body(message, ("html", "plain"), encoding)
        fields: dict[str, Any] = {
            "text": html_text(text) if is_html else text,
            "headline": _header(message, "subject"),
            "date": iso_date(_header(message, "date") or ""),
            "from": _header(message, "from"),
        }
    except ValueError as error:
        return ValueError(f"{place}: {error}")
    attached = [
        each for each in message.iter_attachments() if each.get_content_maintype() != "image"
    ]
    if names := [each.get_filename() or each.get_content_type() for each in attached]:
        warnings.warn(f"{place}: the attachments {names} are not read; save them", stacklevel=2)
    return Record(place, fields)


def _header(message: EmailMessage, name: str) -> str | None:
    """Decode it as plain text, since the parsers of addresses and dates raise at odd ones."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name), "")
    return " ".join(str(policy.default.header_fetch_parse("subject", raw)).split()) or None


def _parsed(content: bytes) -> EmailMessage:
    return email.message_from_bytes(content, policy=policy.default)


def _body(message: EmailMessage, kinds: tuple[str, ...], encoding: str | None) -> tuple[str, bool]:
    """Return the text of the first of some kinds of part, and whether it is HTML."""
    part = message.get_body(kinds)
    if part is None:
        raise ValueError(f"it has no {' or '.join(kinds)} text")
    binary = io.BufferedReader(cast(Any, io.BytesIO(cast(bytes, part.get_payload(decode=True)))))
    declared = part.get_content_charset()
    # Mail programs put these two labels on UTF-8 and Windows-1252 too.
    declared = None if declared in ("us-ascii", "iso-8859-1") else declared
    try:
        text = decoded(binary, encoding or declared).read()
    except LookupError as error:
        raise ValueError(str(error)) from None
    check_decoded(text)
    return text, part.get_content_subtype() == "html"
