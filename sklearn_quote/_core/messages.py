"""Users' text made safe for a terminal, and messages on standard error."""

import re
import sys
from collections.abc import Mapping

# Control codes, overrides of the writing direction, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str) -> str:
    r"""Put `text` on one line, and spell out the characters that would steer a terminal.

    >>> print(one_line("red\x1b[31m\n  alert"))
    red\x1b[31m alert
    """
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], " ".join(text.split()))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def count_line(counts: Mapping[str, int]) -> str:
    """Write the line of counts that ends a command."""
    return ", ".join(f"{name}: {count}" for name, count in counts.items()).capitalize() + "."


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def first_line(error: Exception) -> str:
    """Cut a library's error down to its reason."""
    return str(error).strip().partition("\n")[0]


def tell(message: str) -> None:
    """Print one line on standard error."""
    print(one_line(message), file=sys.stderr)
