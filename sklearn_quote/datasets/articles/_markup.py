"""The text of a piece of HTML, such as a field or a mail."""

import re
from html.parser import HTMLParser

_BLOCK = re.compile(r"p|div|br|li|tr|h\d|blockquote|pre|section|article|figcaption")
_UNREAD = ("script", "style", "title", "noscript")
_TAG = re.compile(r"</(p|div|li|h\d|blockquote|a)>|<br ?/?>|<(p|div)[ >]", re.IGNORECASE)


def is_html(text: str) -> bool:
    """An article may mention a tag, so one is not enough unless the text starts with a tag."""
    if "<" not in text or not (first := _TAG.search(text)):
        return False
    return text.lstrip().startswith("<") or bool(_TAG.search(text, first.end()))


def html_text(markup: str) -> str:
    """Give each block a paragraph.

    >>> html_text("<p><q>No,</q> said <b>Zo&euml;</b>.</p><ul><li>One</li></ul>")
    '“No,” said Zoë.\\n\\nOne'
    """
    # WordPress leaves out <p>, and parts its paragraphs by empty lines.
    parser = _TextParser()
    parser.feed(markup if re.search("<p[ >]", markup, re.I) else re.sub(r"\n\s*\n", "<p>", markup))
    parser.close()
    paragraphs = (" ".join("".join(pieces).split()) for pieces in parser.paragraphs)
    return single_marks("\n\n".join(filter(None, paragraphs)))


def single_marks(text: str) -> str:
    """Take away the marks that were added for a <q> whose words already had some."""
    return re.sub(r"""“([“«"])(.*?[”»"])”""", r"\1\2", text)


class _TextParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[list[str]] = [[]]
        self._unread_tag: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unread_tag = self._unread_tag or (tag if tag in _UNREAD else None)
        self._add_boundary(tag, "“")

    def handle_endtag(self, tag: str) -> None:
        self._unread_tag = None if tag == self._unread_tag else self._unread_tag
        self._add_boundary(tag, "”")

    def handle_data(self, data: str) -> None:
        if not self._unread_tag:
            self.paragraphs[-1].append(data)

    def _add_boundary(self, tag: str, mark: str) -> None:
        if _BLOCK.fullmatch(tag):
            self.paragraphs.append([])
        self.handle_data({"q": mark, "td": " ", "th": " "}.get(tag, ""))
