"""The decorator that compiles kernels, and the folder that caches them."""

import atexit
import shutil
import tempfile
import warnings
from functools import partial
from typing import Any

import numba


def _ensure_writable_cache() -> None:
    """Numba refuses to define a cached kernel if neither the install nor the home is writable."""
    try:
        numba.njit(cache=True)(lambda: None)
    except RuntimeError:
        # A new, private folder: the cache holds code, which no other user may supply.
        folder = tempfile.mkdtemp(prefix="sklearn-quote-")
        numba.config.CACHE_DIR = folder  # type: ignore[attr-defined]
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        warnings.warn(
            "sklearn_quote compiles anew in each run; set NUMBA_CACHE_DIR to a writable folder",
            stacklevel=2,
        )


_ensure_writable_cache()
jit: Any = partial(numba.njit, cache=True, nogil=True)
