"""Writing results to OUTPUT.partial, with checkpoints from which a later run can resume.

The first line of OUTPUT.checkpoint is the run's fingerprint. Each further line gives a count of
articles, and the size and checksum of the partial file after them. Both files are only appended
to, and a crash may leave either half written, so a run resumes from the last line that matches
the partial file.
"""

import hashlib
import os
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from sklearn_quote._core.files import FilePath, naming_full_disk
from sklearn_quote._core.messages import tell
from sklearn_quote.datasets.articles._files import files_under

CHECKPOINT_ARTICLES = 100
_CHECKPOINT_LINE = re.compile(rb"(\d+) (\d+) (\d+)\n")


def fingerprint(options: object, paths: Iterable[FilePath]) -> bytes:
    """Hash the options, and the names and contents of files and folders."""
    digest = hashlib.sha256(ascii(options).encode())
    for path in map(Path, paths):
        for file in files_under(path) if path.is_dir() else [path]:
            if isinstance(file, Path) and file.is_file() and os.access(file, os.R_OK):
                digest.update(os.fsencode(file.relative_to(path.parent)))
                with file.open("rb") as content:
                    digest.update(hashlib.file_digest(content, "sha256").digest())
    return f"{digest.hexdigest()}\n".encode()


class PartialFile:
    """Appends each article's output and saves checkpoints. `n_articles` counts those written."""

    def __init__(self, file: BinaryIO, checkpoint: BinaryIO, header: str) -> None:
        self._file, self._checkpoint = file, checkpoint
        self.n_articles = self._checksum = 0
        self._truncate_to_last_valid_checkpoint()
        if not self.n_articles:
            self._append(header)

    def write(self, text: str) -> None:
        """Append the whole output of one article, which may be empty."""
        self._append(text)
        self.n_articles += 1
        if self.n_articles % CHECKPOINT_ARTICLES == 0:
            self._file.flush()
            entry = self.n_articles, self._file.tell(), self._checksum
            self._checkpoint.write(b"%d %d %d\n" % entry)
            self._checkpoint.flush()

    def _append(self, text: str) -> None:
        encoded = text.encode()
        self._file.write(encoded)
        self._checksum = zlib.crc32(encoded, self._checksum)

    def _truncate_to_last_valid_checkpoint(self) -> None:
        self._file.seek(0)
        self._checkpoint.seek(0)
        size, checkpoint_size = 0, len(self._checkpoint.readline())
        while entry := _CHECKPOINT_LINE.fullmatch(self._checkpoint.readline()):
            n_articles, end, checksum = map(int, entry.groups())
            if end < size or zlib.crc32(self._file.read(end - size), self._checksum) != checksum:
                break
            self.n_articles, size, self._checksum = n_articles, end, checksum
            checkpoint_size += entry.end()
        _truncate(self._file, size)
        _truncate(self._checkpoint, checkpoint_size)


@contextmanager
def open_partial(output: Path, run: bytes, header: str, resume: bool) -> Iterator[PartialFile]:
    """Yield the partial file for the fingerprint `run`, and rename it to `output` on success."""
    target = output.resolve() if output.is_symlink() else output
    path = Path(f"{target}.partial")
    with (
        naming_full_disk(output),
        _locked(target),
        _opened(Path(f"{target}.checkpoint")) as checkpoint,
    ):
        _prepare_checkpoint(checkpoint, path, run, resume)
        partial = None
        try:
            with open(path, "a+b") as file:
                if target.exists():
                    # Copy the permissions of the file that it replaces, but let a later run write.
                    path.chmod(target.stat().st_mode | 0o600)
                partial = PartialFile(file, checkpoint, header)
                if resume:
                    tell(f"Resuming after {partial.n_articles} articles.")
                yield partial
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, path)
            os.replace(path, target)
        except BaseException as error:
            if partial and partial.n_articles < CHECKPOINT_ARTICLES:
                path.unlink(missing_ok=True)
            elif partial and isinstance(error, Exception):
                tell(f"The results so far are in {path}; add --resume to go on from there.")
            raise
        finally:
            if not path.exists():
                _truncate(checkpoint, 0)


def _prepare_checkpoint(checkpoint: BinaryIO, path: Path, run: bytes, resume: bool) -> None:
    """Keep an earlier run's files if it is to be resumed, or else start a new checkpoint."""
    checkpoint.seek(0)
    earlier = checkpoint.readline(len(run))
    if not re.fullmatch(rb"[0-9a-f]*\n?", earlier):
        raise ValueError(f"{checkpoint.name}: this is not a checkpoint of extract; move it away")
    if os.path.lexists(path):
        if not earlier:
            raise ValueError(f"{path}: this file has no checkpoint; move it away or delete it")
        if not resume:
            tell(f"warning: starting again, since --resume was not given; {path} is replaced")
            path.unlink()
        elif earlier == run:
            return
        else:
            raise ValueError(
                f"{path}: the inputs, model or options have changed since this was written; "
                "restore them, or leave out --resume to start again"
            )
    _truncate(checkpoint, 0)
    checkpoint.write(run)
    checkpoint.flush()
    os.fsync(checkpoint.fileno())


@contextmanager
def _locked(output: Path) -> Iterator[None]:
    """Hold a lock. Where there is no flock, filelock uses a plain file, or fails."""
    from filelock import FileLock, Timeout

    path = output.with_name(f".{output.name[:200]}.lock")
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(f"{output}: another run is writing this file") from None
    except (OSError, NotImplementedError) as error:
        tell(f"warning: {output} cannot be locked ({error}); let no other run write it")
    try:
        yield
    finally:
        with suppress(OSError):  # Windows cannot remove it while it is held
            path.unlink()
        lock.release()


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    """Open a checkpoint, and remove it afterwards if it is empty."""
    try:
        with open(path, "a+b") as file:
            yield file
    finally:
        if path.is_file() and not path.stat().st_size:
            path.unlink()


def _truncate(file: BinaryIO, size: int) -> None:
    file.seek(size)
    file.truncate()
