"""Finding a pretrained encoder's files, in a folder or on the Hugging Face hub."""

import hashlib
import re
from collections.abc import Mapping
from functools import lru_cache
from importlib.util import find_spec
from os import PathLike, fspath
from pathlib import Path

from sklearn_quote._core.messages import first_line, tell

DEFAULT_ENCODER = "FacebookAI/xlm-roberta-base"
CHECKED_FILES = ("tokenizer.json", "model.safetensors")
FILES = ("config.json", *CHECKED_FILES)
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")

Encoder = str | PathLike[str]


class MissingExtraError(ImportError, ValueError):
    """It is a ValueError too, as is every error that the command line reports in one line."""


def require_extra() -> None:
    """Raise unless torch and transformers are installed. This imports neither."""
    if not all(map(find_spec, ("torch", "transformers"))):
        raise MissingExtraError(
            "the encoder needs an extra. With no GPU, first get torch's small CPU build, as the "
            'README says; then run pip install "sklearn-quote[encoder]", or in a clone, '
            'pip install ".[encoder]"'
        )


def encoder_folder(encoder: Encoder, expected: Mapping[str, str] | None = None) -> Path:
    """Return the folder of an encoder's files. They must have the `expected` checksums."""
    require_extra()
    if not isinstance(encoder, str | PathLike):
        raise ValueError(f"encoder must be a folder or a name on the hub, not {encoder!r:.60}")
    folder, is_local = Path(encoder), Path(encoder).is_dir()
    if not is_local:
        folder = _from_hub(fspath(encoder))
    for name in FILES:
        if not (folder / name).is_file():
            raise ValueError(f"{folder}: an encoder's folder must have {name}")
    if expected is not None and (found := checksums(folder)) != expected:
        name = next(name for name in found if found[name] != expected.get(name))
        remedy = "" if is_local else f"; to download it again, delete {folder.parents[1]}"
        raise ValueError(
            f"{encoder}: {name} is damaged, or is not that of the encoder which this model was "
            f"trained on{remedy}"
        )
    return folder


def checksums(folder: Path) -> dict[str, str]:
    return {name: _sha256(folder / name, _version(folder / name)) for name in CHECKED_FILES}


def _version(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=16)
def _sha256(path: Path, version: tuple[int, int]) -> str:
    """`version` keeps the cache from answering for a file that has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _from_hub(name: str) -> Path:
    """Take the hub's cached copy, so that only the first use needs a network."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not _HUB_NAME.fullmatch(name):
        raise ValueError(f"{name}: no such folder, and a name on the hub is like {DEFAULT_ENCODER}")
    cached = [try_to_load_from_cache(name, file) for file in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    tell(f"Downloading the encoder {name} from the Hugging Face hub.")
    try:
        paths = [hf_hub_download(name, file) for file in FILES]
    except Exception as error:  # the hub's client lets those of its HTTP library through
        raise OSError(
            f"{name} is not a folder, and could not be downloaded ({first_line(error):.120}). "
            f"Check the network, or name a folder that has the encoder's {', '.join(FILES)}"
        ) from None
    return Path(paths[0]).parent
