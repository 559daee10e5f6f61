"""The text of a piece of HTML, such as a field or a mail."""

import re
from html.parser import HTMLParser

_BLOCK = re.compile(r"p|div|br|li|tr|h\d|blockquote|pre|section|article|figcaption")
_UNREAD = ("script", "style", "title", "noscript")
# Anything else in angle brackets, such as <inaudible> or an address, is text.
_OTHER_TAG = re.compile(
    r"a|abbr|aside|b|big|body|button|caption|center|cite|code|col|colgroup|d[dlt]|del|em|figure|font"
    r"|footer|form|head|header|hr|html|i|iframe|img|input|ins|label|link|main|mark|meta|nav|ol|path"
    r"|picture|q|s|small|source|span|strong|sub|sup|svg|t[dh]|table|tbody|tfoot|thead|time|u|ul"
    r"|video|wbr|\w+[:-][\w-]+"
)
_BLOCK_END = re.compile(r"</(p|div|li|h\d|blockquote)>|^\s*<p[ >]", re.IGNORECASE)
_INLINE = re.compile(r"<br ?/?>|<a [^<>]*href=|&([lr][ds]quo|quot|#\d+);", re.IGNORECASE)


def is_html(text: str) -> bool:
    """An article may mention tags, so these must open or close it, or be breaks, links or marks."""
    if "<" not in text and "&" not in text:
        return False
    has_outer_tag = text.lstrip().startswith("<") or text.rstrip().endswith(">")
    return (has_outer_tag and bool(_BLOCK_END.search(text))) or len(_INLINE.findall(text)) > 1


def html_text(markup: str) -> str:
    """Give each block a paragraph.

    >>> html_text("<p><q>No,</q> said <b>Zo&euml;</b>.</p><ul><li>One</li></ul>")
    '“No,” said Zoë.\\n\\nOne'
    """
    # With no blocks, as WordPress stores it, the line ends part the paragraphs.
    if not _BLOCK_END.search(markup):
        markup = re.sub(r"\n(?![^<>]*>)", "<p>", markup)
    parser = _TextParser()
    parser.feed(markup.replace("<![", "<! ["))  # the parser raises at a section that it lacks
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
        written = self.get_starttag_text() or ""
        if not (_BLOCK.fullmatch(tag) or _OTHER_TAG.fullmatch(tag) or "=" in written):
            self.handle_data(written)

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
