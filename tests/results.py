"""Small results, written as lines with a [content], and perhaps a {source} and a <cue>."""

import json
import re
from pathlib import Path

from sklearn_quote import Quotation
from sklearn_quote._core.quotation import with_texts
from sklearn_quote.datasets._jsonl import format_record

MARKS = re.compile(r"[][{}<>]")


def article(marked, *speakers, **details):
    """Return the text and its quotations. Each one's speaker is its source, unless given."""
    text, quotations, names = MARKS.sub("", marked), [], iter(speakers)

    def plain(position):
        return position - len(MARKS.findall(marked, 0, position))

    for line in re.finditer(r".*\[.*", marked):
        content, cue, source = (
            [
                (plain(m.start()), plain(m.end()))
                for m in re.compile(role).finditer(marked, *line.span())
            ]
            for role in (r"\[.*?\]", "<.*?>", r"\{.*?\}")
        )
        speaker = next(names, text[slice(*source[0])] if source else None)
        quotations.append(
            with_texts(text, Quotation(content, cue, source, speaker=speaker, **details))
        )
    return text, quotations


def said(*names, before=""):
    """An article that quotes each of some names once."""
    return article(before + "".join(f"\n{{{name}}} <said> [it was late]." for name in names))


def write_results(path, articles, fields=()):
    """Save articles as `extract` does. `fields` has the other columns of the first ones."""
    extras = [*fields, *[{}] * len(articles)]
    lines = [
        format_record(extra.get("id", f"a{number}"), text, quotations, extra) + "\n"
        for number, ((text, quotations), extra) in enumerate(zip(articles, extras, strict=False))
    ]
    Path(path).write_text("".join(lines), "utf-8")


def records(text):
    return [json.loads(line) for line in text.splitlines()]
