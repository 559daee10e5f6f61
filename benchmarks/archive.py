"""Memory and processes on a whole archive, on Linux: python -m benchmarks.archive [memory] [jobs]

The archive is the Portuguese articles of news-quotes, repeated.
"""

import filecmp
import json
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from subprocess import PIPE, run

from benchmarks.corpora import news
from benchmarks.measuring import RUNS, print_table, run_parts, timed

SMALL, LARGE = 1_500, 15_000
# The command reports its own peak: getrusage would count what its parent held at the fork.
COMMAND = """
import atexit, pathlib
from sklearn_quote.cli import main
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(status.read_text().partition("VmHWM:")[2].split()[0]))
main()
"""


def write_archive(folder: str, n_articles: int) -> Path:
    texts, _ = news("pt", "train")
    path = Path(folder, f"archive-{n_articles}.jsonl")
    with path.open("w", encoding="utf-8") as file:
        for text in islice(cycle(texts), n_articles):
            print(json.dumps({"text": text}), file=file)
    return path


def extract(archive: Path, output: Path, n_jobs: int = 1) -> tuple[float, float]:
    """Run the command, and return its peak megabytes and its seconds, start-up included."""
    options = ["--language", "pt", "--output", str(output), "--jobs", str(n_jobs)]
    command = [sys.executable, "-c", COMMAND, "extract", str(archive), *options]
    process, seconds = timed(lambda: run(command, stdout=PIPE, check=True))
    return int(process.stdout) / 1024, seconds


def compile_kernels(folder: str) -> None:
    extract(write_archive(folder, 50), Path(folder, "warm.jsonl"))


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compile_kernels(folder)
        archives = [write_archive(folder, size) for size in (SMALL, LARGE)]
        rows = []
        for suffix in ("jsonl", "csv"):
            small, large = (extract(path, Path(folder, f"out.{suffix}"))[0] for path in archives)
            rows.append([suffix, f"{small:.0f}", f"{large:.0f}", f"{large / small:.2f}"])
    print_table(["Output", f"MB for {SMALL:,} articles", f"MB for {LARGE:,}", "Ratio"], rows)


def jobs() -> None:
    with tempfile.TemporaryDirectory() as folder:
        compile_kernels(folder)
        archive = write_archive(folder, LARGE)
        outputs = Path(folder, "one.jsonl"), Path(folder, "two.jsonl")
        runs = [
            [extract(archive, path, n_jobs)[1] for n_jobs, path in enumerate(outputs, 1)]
            for _ in range(RUNS)
        ]
        one, two = map(min, zip(*runs, strict=True))
        if not filecmp.cmp(*outputs, shallow=False):
            sys.exit("One job and two gave different output.")
    row = [f"{LARGE:,}", f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}", "identical"]
    print_table(["Articles", "Seconds, 1 job", "Seconds, 2 jobs", "Speed-up", "Output"], [row])


if __name__ == "__main__":
    run_parts(memory, jobs)
