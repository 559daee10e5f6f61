"""The article of a saved web page. Nothing is fetched."""

import re
from collections import defaultdict
from typing import Any

from sklearn_quote._core.files import FilePath
from sklearn_quote.datasets._lines import name_of
from sklearn_quote.datasets.articles._dates import iso_date
from sklearn_quote.datasets.articles._libraries import library_errors
from sklearn_quote.datasets.articles._markup import single_marks

# Only what the page declares, since a guessed date is often a wrong one.
_META_NAMES = {
    "headline": "og:title",
    "outlet": "og:site_name",
    "date": "article:published_time",
    "byline": "author",
}
_OUTSIDE_BODY = "aside", "footer", "header", "nav"
_BODY_CLASS = re.compile("article|body|story|entry|paywall", re.IGNORECASE)
_ITEM_OPENING = 20  # characters by which a line is matched with a list's item


def page_fields(path: FilePath, page: str) -> dict[str, Any]:
    with library_errors(path, "web", "HTML"):
        from trafilatura import extract, load_html

        tree: Any = load_html(page)
        if tree is not None:
            fields, items = _declared_fields(tree), {_opening(each) for each in tree.iter("li")}
            _write_out_marks(tree)
            _join_blocks(tree)
            text = extract(tree, include_comments=False)
    if tree is None or not text:
        raise ValueError(f"{name_of(path)}: no article was found in the page")
    lines = (_without_bullet(line.strip(), items) for line in text.splitlines())
    return {"text": single_marks("\n\n".join(filter(None, lines))), **fields}


def _declared_fields(tree: Any) -> dict[str, Any]:
    given = {m.get("property") or m.get("name"): m.get("content") for m in tree.iter("meta")}
    fields = {name: given.get(meta) for name, meta in _META_NAMES.items()}
    fields["date"] = iso_date(fields["date"] or "")
    return fields if any(fields.values()) else {}


def _write_out_marks(tree: Any) -> None:
    """A browser draws the marks of <q>, which the page's text lacks."""
    for quoted in list(tree.iter("q")):
        quoted.text, quoted.tail = f"“{(quoted.text or '').lstrip()}", f"”{quoted.tail or ''}"
        quoted.drop_tag()


def _join_blocks(tree: Any) -> None:
    """Move a body's later blocks into its first, since trafilatura would stop at that one."""
    blocks = defaultdict(list)
    for block in tree.iter("div", "section"):
        if block.find("p") is None or any(True for _ in block.iterancestors(*_OUTSIDE_BODY)):
            continue
        article, names = next(block.iterancestors("article"), None), block.get("class", "")
        if _BODY_CLASS.search(names) or (names and article is not None):
            blocks[article, block.tag, names].append(block)
    for first, *others in blocks.values():
        for other in others:
            is_nested = first in other.iterancestors() or other in first.iterancestors()
            # Teasers repeat a class too, but are full of links.
            if not is_nested and _is_prose(first) and _is_prose(other):
                first.extend(list(other))


def _is_prose(block: Any) -> bool:
    n_linked = sum(len(link.text_content()) for link in block.iter("a"))
    return 2 * n_linked < len(block.text_content().strip())


def _opening(element: Any) -> str:
    return _bare(element.text_content())[:_ITEM_OPENING]


def _bare(text: str) -> str:
    return "".join(text.replace("“", "").replace("”", "").split())


def _without_bullet(line: str, items: set[str]) -> str:
    """trafilatura writes a list's item after a dash, which would pass for one of dialogue."""
    opening = _bare(line[2:])
    is_item = any(opening[:size] in items for size in range(1, _ITEM_OPENING + 1))
    return line[2:] if line.startswith("- ") and is_item else line
