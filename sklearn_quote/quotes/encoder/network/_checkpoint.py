"""Saving a training run as it goes, and resuming it."""

import pickle
import sys
import time
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from torch import nn

from sklearn_quote._core.files import atomic_write
from sklearn_quote._core.messages import tell

SECONDS_BETWEEN_SAVES = 60


class Checkpoint:
    """One run's file in a folder, named by its fingerprint. With no folder, nothing is saved."""

    def __init__(
        self,
        folder: str | PathLike[str] | None,
        fingerprint: str,
        learned: dict[str, nn.Parameter],
        optimizer: Any,
        verbose: bool,
    ) -> None:
        self._path = None if folder is None else Path(folder) / f"{fingerprint[:16]}.checkpoint"
        self._learned, self._optimizer, self._verbose = learned, optimizer, verbose
        self._saved_at = time.monotonic()

    def resume(self) -> int:
        """Restore the parameters and the optimizer if this run was saved; return its steps."""
        if self._path is None:
            return 0
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if not self._path.exists():
            return 0
        try:
            state = torch.load(self._path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            raise ValueError(f"{self._path} is damaged; delete it to train anew") from None
        for name, parameter in self._learned.items():
            parameter.data.copy_(state["weights"][name])
        self._optimizer.load_state_dict(state["optimizer"])
        if self._verbose:
            tell(f"Resuming from {self._path}, after step {state['n_steps']}.")
        return state["n_steps"]

    def save(self, n_steps: int, total: int) -> None:
        """Write the state, unless that was done a moment ago."""
        is_due = n_steps == total or time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES
        if self._path is None or not is_due:
            return
        weights = {name: each.detach() for name, each in self._learned.items()}
        state = {"n_steps": n_steps, "weights": weights, "optimizer": self._optimizer.state_dict()}
        with atomic_write(self._path) as file:
            torch.save(state, file)
        if self._verbose and not sys.stderr.isatty():  # a log gets no progress bar
            tell(f"Saved a checkpoint at step {n_steps} of {total}.")
        self._saved_at = time.monotonic()
