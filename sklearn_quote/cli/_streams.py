"""Where results and messages go."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

from sklearn_quote._files import FilePath, atomic_write
from sklearn_quote.report._terminal import one_line


def tell(message: str) -> None:
    """Print one line on standard error."""
    print(one_line(message), file=sys.stderr)


def check_output(output: Path, inputs: Iterable[FilePath | None]) -> None:
    """Refuse, before any work is done, an output that has no place or would replace an input."""
    if output.is_dir():
        raise ValueError(f"{output}: this is a folder; --output takes the name of a file")
    if not output.parent.is_dir():
        raise ValueError(f"{output}: there is no folder {output.parent}")
    if output.is_file():
        for path in filter(None, inputs):
            if os.path.exists(path) and output.samefile(path):
                raise ValueError(f"{output}: this is also an input; give --output another name")


@contextmanager
def open_results(output: Path | None) -> Iterator[TextIO]:
    """Yield a UTF-8 stream to standard output, or to a file that appears only when complete."""
    with atomic_write(output) if output else nullcontext(sys.stdout.buffer) as binary:
        stream = io.TextIOWrapper(binary, "utf-8", newline="\n")
        try:
            yield stream
        finally:
            # Flushes, and leaves the binary stream open for its owner.
            stream.detach()
