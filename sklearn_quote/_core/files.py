"""Writing files so that a failure never leaves half of one."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

FilePath = str | os.PathLike[str]


@contextmanager
def atomic_write(path: FilePath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block has succeeded.

    A symbolic link is followed, and a file that is replaced keeps its permissions.
    Devices, pipes and open descriptors cannot be replaced, so they are written directly.
    """
    if _is_stream(Path(path)):
        # Appending keeps what a shell's ">>" has already put behind /dev/stdout.
        with naming_full_disk(path), open(path, "ab") as stream:
            yield stream
        return

    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(6)}.part")
    try:
        with naming_full_disk(path), open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == str(draft):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        if os.path.lexists(draft):
            draft.unlink()


@contextmanager
def naming_full_disk(path: FilePath) -> Iterator[None]:
    """Add the file's name to an error of writing that has none."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) and error.filename is None:
            error.filename = os.fspath(path)
        raise


def _is_stream(path: Path) -> bool:
    # These names may resolve to a regular file that another descriptor holds open.
    absolute = Path(os.path.abspath(path))
    is_descriptor = absolute.parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
    return path.exists() and (is_descriptor or not path.is_file())
