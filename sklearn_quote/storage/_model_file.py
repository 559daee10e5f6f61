"""The model file: a ZIP archive of one JSON manifest and NumPy arrays."""

import io
import json
import lzma
import tokenize
import zipfile
import zlib
from dataclasses import is_dataclass
from os import PathLike
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from sklearn_quote._core.files import atomic_write
from sklearn_quote._core.samples import Array
from sklearn_quote.storage import _from_version_1
from sklearn_quote.storage._decoding import decode
from sklearn_quote.storage._encoding import encode

FORMAT = "sklearn_quote model"
VERSION = 2
# Each turns the manifest of its version into that of the next.
MIGRATIONS = {1: _from_version_1.migrate}
MANIFEST = "model.json"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    tokenize.TokenError,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def save_model(estimator: BaseEstimator, path: str | PathLike[str]) -> None:
    """Write an estimator of this package, or a Pipeline of them, to a model file.

    The file holds no pickle, does not depend on the version of scikit-learn, and replaces any
    earlier file only once it is complete.

    Raises
    ------
    ValueError
        If the estimator holds code of your own, such as a solver or a loss, or a fitted
        estimator of scikit-learn's, as `TokenClassifier` does. Pickle it instead.
    """
    model, arrays = encode(estimator)
    manifest = {"format": FORMAT, "version": VERSION, "arrays": len(arrays), "model": model}
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        _add(archive, MANIFEST, json.dumps(manifest).encode())
        for number, array in enumerate(arrays):
            buffer = io.BytesIO()
            np.save(buffer, array, allow_pickle=False)
            _add(archive, f"{number}.npy", buffer.getvalue())


def load_model(path: str | PathLike[str]) -> Any:
    """Read the estimator that `save_model` wrote. Loading runs no code from the file.

    Raises
    ------
    ValueError
        If the file is cut off, damaged, of another kind, or from a newer release.
    """
    with open(path, "rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            manifest = json.loads(archive.read(MANIFEST))
            version = int(manifest["version"]) if manifest["format"] == FORMAT else 0
        except _DAMAGE:
            version = 0
        if version < 1:
            raise ValueError(f"{path} is not a sklearn_quote model file, or it is cut off")
        if version > VERSION:
            raise ValueError(
                f"{path} is a model file of the newer format version {version}, and this release "
                f"reads up to version {VERSION}: upgrade sklearn_quote"
            )
        try:
            members = (archive.read(f"{number}.npy") for number in range(manifest["arrays"]))
            node = manifest["model"]
            for older in range(version, VERSION):
                node = MIGRATIONS[older](node)
            model = decode(node, [_read_array(member) for member in members])
            if not isinstance(model, BaseEstimator) and not is_dataclass(model):
                raise ValueError("it holds no estimator")
            return model
        except _DAMAGE as error:
            raise ValueError(f"{path} is a damaged model file: {error}") from None


def _read_array(data: bytes) -> Array:
    """Read an array in the only layout that the kernels take."""
    array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    if array.dtype.kind not in "biufU":
        raise ValueError(f"an array has the type {array.dtype}")
    return np.asarray(array, array.dtype.newbyteorder("="), order="C")


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    # A bare ZipInfo has a fixed date, so the same model gives the same bytes.
    archive.writestr(zipfile.ZipInfo(name), data, compress_type=zipfile.ZIP_DEFLATED)
