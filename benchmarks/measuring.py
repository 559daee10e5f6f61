"""Timing, memory and tables, shared by the benchmarks."""

import gc
import multiprocessing
import os
import resource
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")
Row = list[object]
RUNS = 3
COSTS = ["Seconds", "Growth MB", "Peak MB"]


def timed(
    work: Callable[[], Result], repeats: int = 1, clock: Callable[[], float] = time.perf_counter
) -> tuple[Result, float]:
    """Return the result, and the fewest seconds that it took."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        result = work()
        seconds.append(clock() - start)
    return result, min(seconds)


def isolated(function: Callable[..., Result], *arguments: Any) -> Result:
    """Run in a new process whose libraries get one thread, so that its peak memory is its own."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    # A forked or spawned process would inherit this one's peak; the fork server is small.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def fastest_by_turns(function: Callable[..., Any], *rivals: Sequence[Any]) -> list[Any]:
    """Call a function with each rival's arguments by turns, in new processes.

    Keep each rival's least result, which should begin with its seconds.
    """
    runs = [[isolated(function, *rival) for rival in rivals] for _ in range(RUNS)]
    return list(map(min, zip(*runs, strict=True)))


def peak_megabytes() -> float:
    """The most memory that this process has held, on Linux."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


class Cost(NamedTuple):
    """Seconds, the megabytes added to what the process held before, and its whole peak."""

    seconds: float
    growth: float
    peak: float


def measured(work: Callable[[], Result]) -> tuple[Result, Cost]:
    """Return the result and its cost, on Linux. Call it in an `isolated` process."""
    gc.collect()
    earlier_peak = peak_megabytes()
    # Lowers the recorded peak to the present level, so that loading hides no growth.
    Path("/proc/self/clear_refs").write_text("5")
    level = _high_water_megabytes()
    result, seconds = timed(work)
    peak = _high_water_megabytes()
    return result, Cost(seconds, peak - level, max(peak, earlier_peak))


def _high_water_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def ratios(costs: Cost, others: Cost) -> list[str]:
    return [f"{a / b:.2f}" if b else "" for a, b in zip(costs, others, strict=True)]


def run_parts(*parts: Callable[[], None]) -> None:
    """Run the parts that the command line names, or else all."""
    by_name = {part.__name__: part for part in parts}
    if unknown := [name for name in sys.argv[1:] if name not in by_name]:
        sys.exit(f"there is no part {unknown[0]!r}; choose from {', '.join(by_name)}")
    for name in sys.argv[1:] or by_name:
        by_name[name]()


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(_written, row)) + " |", flush=True)


def _written(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.1f}" if cell < 100 else f"{cell:,.0f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
