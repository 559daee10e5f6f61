"""Features whose value is a vector, held as dense blocks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from sklearn_quote._core.samples import Array

MISSING = -1


class Block(NamedTuple):
    """The vectors of one key: their length, and where each row's starts in `Vectors.numbers`."""

    width: int
    starts: Array

    def at(self, rows: Array) -> "Block":
        """Pick rows, where row -1 has no vector."""
        return Block(self.width, np.append(self.starts, MISSING)[rows])


@dataclass(frozen=True)
class Vectors:
    """The vectors of a table's rows. Rows point into `numbers`, so picking rows copies none."""

    numbers: Array = field(default_factory=lambda: np.empty(0, dtype=np.float32))
    blocks: Mapping[str, Block] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: Mapping[str, tuple[Array, Sequence[Array] | Array]]) -> Self:
        """Take, for each key, each row's position in a list of equally long vectors (or -1)."""
        total = sum(len(vectors) * len(vectors[0]) for _, vectors in columns.values())
        numbers, blocks, used = np.empty(total, dtype=np.float32), {}, 0
        for key, (positions, vectors) in columns.items():
            width = len(vectors[0])
            end = used + len(vectors) * width
            with np.errstate(over="ignore"):  # the caller refuses what became infinite
                np.concatenate(vectors, out=numbers[used:end], casting="unsafe")
            starts = used + positions.astype(np.int64) * width
            blocks[key] = Block(width, np.where(positions < 0, MISSING, starts))
            used = end
        return cls(numbers, blocks)

    def joined(self, other: "Vectors") -> "Vectors":
        """Add the keys of other vectors of the same rows."""
        blocks = {
            key: Block(width, np.where(starts == MISSING, MISSING, starts + len(self.numbers)))
            for key, (width, starts) in other.blocks.items()
        }
        return Vectors(np.concatenate([self.numbers, other.numbers]), {**self.blocks, **blocks})

    def take(self, rows: Array | slice) -> "Vectors":
        blocks = {key: Block(width, starts[rows]) for key, (width, starts) in self.blocks.items()}
        return replace(self, blocks=blocks)

    def matrix(self, key: str, rows: Array | slice) -> Array:
        """Copy out the vectors of those among `rows` that have one."""
        width, starts = self.blocks[key]
        starts = starts[rows]
        windows = np.lib.stride_tricks.sliding_window_view(self.numbers, width)
        return windows[starts[starts != MISSING]]

    def as_dict(self, row: int) -> dict[str, Array]:
        """Copy out the vectors of one row."""
        return {
            key: self.numbers[starts[row] : starts[row] + width].copy()
            for key, (width, starts) in self.blocks.items()
            if starts[row] != MISSING
        }
