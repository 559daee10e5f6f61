"""Loading a pretrained encoder and its tokenizer from local files, with no code of theirs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel
from transformers.utils import logging

from sklearn_quote._core.messages import first_line

# These have their layers in ``encoder.layer``, and a pooler that can be left out.
MODEL_TYPES = ("xlm-roberta", "roberta", "camembert", "bert")
MIN_POSITIONS = 512


def load_tokenizer(folder: Path) -> Any:
    try:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # the library raises no narrower type
        raise ValueError(f"{folder}: tokenizer.json is damaged: {error}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def load_encoder(folder: Path, n_layers: int) -> Any:
    """Load the lowest `n_layers` layers, or all if there are fewer."""
    options = {"local_files_only": True, "trust_remote_code": False}
    try:
        with _quiet():
            config = AutoConfig.from_pretrained(folder, **options)
            _check_supported(config)
            config.num_hidden_layers = min(n_layers, config.num_hidden_layers)
            encoder, report = AutoModel.from_pretrained(
                folder,
                config=config,
                add_pooling_layer=False,
                use_safetensors=True,
                dtype=torch.float32,
                output_loading_info=True,
                **options,
            )
    except (OSError, RuntimeError, SafetensorError, ValueError) as error:
        raise ValueError(f"{folder}: the encoder cannot be loaded: {first_line(error)}") from None
    if report["missing_keys"]:
        raise ValueError(f"{folder}: the encoder lacks the weights {min(report['missing_keys'])}")
    return encoder.eval()


def checked_device(name: Any) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (AssertionError, ImportError, RuntimeError, TypeError) as error:
        raise ValueError(f"the device {name!r} cannot be used: {first_line(error):.150}") from None


def _check_supported(config: Any) -> None:
    if config.model_type not in MODEL_TYPES or config.max_position_embeddings < MIN_POSITIONS:
        raise ValueError(
            f"it must be of the type {', '.join(MODEL_TYPES)}, and read {MIN_POSITIONS} subwords"
        )


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence the report on the layers that are left out on purpose."""
    verbosity, has_bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if has_bar:
            logging.enable_progress_bar()
