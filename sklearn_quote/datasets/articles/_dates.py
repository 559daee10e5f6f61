"""Dates as tables and databases write them, in any language."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache

_SINCE_1970 = re.compile(r"(\d{10})(\d{3})?$")  # in seconds, or in milliseconds as pandas writes
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?\d{6}z?)?$")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})\b")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|°|\.)?"
_MONTH, _YEAR = r"(?P<month>[^\W\d_]{3,})\.?", r"(?P<year>\d{4})\b"
_DAY_FIRST = re.compile(rf"\b{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?{_YEAR}")
_MONTH_FIRST = re.compile(rf"\b{_MONTH} {_DAY},? {_YEAR}")
# The languages of Factiva's and Nexis's pages, and their neighbours.
_LANGUAGES = "en pt es fr de it nl ru sv da nb fi pl cs hu ro ca tr el uk id ar"


def iso_date(text: str, is_day_first: bool = False) -> str | None:
    """Return a date as YYYY-MM-DD, or None if there is none or it could mean two days.

    >>> iso_date("Freitag, 9. März 2018"), iso_date("03/04/2018"), iso_date("03/04/2018", True)
    ('2018-03-09', None, '2018-04-03')
    """
    with suppress(ValueError):
        return _parsed(" ".join(text.lower().split()), is_day_first).isoformat()
    return None


def _parsed(text: str, is_day_first: bool) -> date:
    if found := _SINCE_1970.match(text):
        return datetime.fromtimestamp(int(found[1]), UTC).date()
    if found := _YEAR_FIRST.match(text) or _COMPACT.match(text):
        return date(*map(int, found.groups()))
    if found := _YEAR_LAST.match(text):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        if month > 12:
            return date(year, day, month)
        if day > 12 or day == month or found[2] == "." or is_day_first:
            return date(year, month, day)
    elif found := _DAY_FIRST.search(text) or _MONTH_FIRST.search(text):
        return date(int(found["year"]), _month_number(found["month"]), int(found["day"]))
    raise ValueError(f"not a date: {text!r}")


@lru_cache(maxsize=1024)
def _month_number(word: str) -> int:
    """Return 0 for a word that is no month. Only the word is looked up, since that is slow."""
    from dateparser import parse

    found = parse(
        f"15 {word} 2000", languages=_LANGUAGES.split(), settings={"STRICT_PARSING": True}
    )
    return found.month if found and (found.day, found.year) == (15, 2000) else 0
