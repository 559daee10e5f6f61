"""The files inside a zip file."""

import os
import shutil
import zipfile
import zlib
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

MAX_UNPACKED = 1_000_000_000
# RuntimeError is for a password, and NotImplementedError for a rare way of packing.
ZIP_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError


@dataclass(frozen=True)
class ZipMember(os.PathLike[str]):
    """It passes for a path, such as ``news.zip/may/a.txt``, which only `open_bytes` can open."""

    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    def __fspath__(self) -> str:
        return f"{self.archive.filename}/{self.info.filename}"

    def open(self) -> IO[bytes]:
        """Unpack it to a nameless file, since most readers seek."""
        copy = TemporaryFile()  # noqa: SIM115 (the caller closes it)
        try:
            with self.archive.open(self.info) as packed:
                shutil.copyfileobj(packed, copy)
        except ZIP_ERRORS as error:
            copy.close()
            reason = "it needs a password" if self.info.flag_bits & 1 else error
            raise ValueError(f"{os.fspath(self)}: cannot be unpacked: {reason}") from None
        copy.seek(0)
        return copy


def check_unpacked_size(size: int, limit: int = MAX_UNPACKED) -> None:
    """The size that a zip file declares will do, since zipfile never unpacks more."""
    if size > limit:
        raise ValueError(f"it unpacks to {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f}")
