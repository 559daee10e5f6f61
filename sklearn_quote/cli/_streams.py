"""Checking and opening outputs, and showing progress."""

import io
import os
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO, TypeVar

from sklearn_quote._core.files import FilePath, atomic_write, naming_full_disk

Step = TypeVar("Step")


def check_output(output: Path, inputs: Iterable[FilePath | None], is_folder: bool = False) -> None:
    """Refuse, before any work is done, an output that is unusable or would replace an input."""
    if is_folder:
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise ValueError(f"{output}: this is in use; --output takes a new or empty folder")
    elif output.is_dir():
        raise ValueError(f"{output}: this is a folder; --output takes the name of a file")
    if not output.parent.is_dir():
        raise ValueError(f"{output}: there is no folder {output.parent}")
    for path in filter(None, inputs):
        if output.is_file() and os.path.exists(path) and output.samefile(path):
            raise ValueError(f"{output}: this is also an input; give --output another name")
        if os.path.isdir(path) and output.resolve().is_relative_to(Path(path).resolve()):
            raise ValueError(f"{output}: this would be read as input; put it outside {path}")


@contextmanager
def open_results(output: Path | None) -> Iterator[TextIO]:
    """Yield a UTF-8 stream to standard output, or to a file that appears only when complete."""
    opened = atomic_write(output) if output else nullcontext(sys.stdout.buffer)
    with naming_full_disk(output or "standard output"), opened as binary:
        stream = io.TextIOWrapper(binary, "utf-8", newline="\n")
        try:
            yield stream
        finally:
            # Flushes, and leaves the binary stream open for its owner.
            stream.detach()


@contextmanager
def open_folder(output: Path) -> Iterator[Path]:
    """Yield a hidden folder that is renamed to `output` once the block has succeeded."""
    target = output.resolve()
    with TemporaryDirectory(".part", f".{target.name[:40]}.", target.parent) as temporary:
        draft = Path(temporary, "draft")
        draft.mkdir()
        with naming_full_disk(output):
            yield draft
        if target.exists():
            target.rmdir()  # Fails if anything was put there meanwhile.
        draft.rename(target)


def with_progress(steps: Iterable[Step], start: int = 0) -> Generator[Step, None, None]:
    """Show a progress bar on standard error. It has no total, since the input is streamed."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = "Extracting", BarColumn(), "{task.completed:,} articles", TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task("", total=None, completed=start)
        for step in steps:
            yield step
            bar.advance(task)
