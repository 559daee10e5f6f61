import subprocess
import sys
from pathlib import Path

import pytest

from sklearn_quote.batch._extraction import Extraction
from sklearn_quote.batch._resuming import fingerprint, open_partial

pytestmark = pytest.mark.usefixtures("archive")


def outputs():
    return {path.name: path.read_bytes() for path in Path().glob("out*")}


@pytest.fixture
def interrupt(run):
    """Run a command, and press Ctrl-C at article 32."""
    predict = Extraction.predict

    def interrupted(self, texts):
        if "32" in texts:
            raise KeyboardInterrupt
        return predict(self, texts)

    def interrupt(command):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Extraction, "predict", interrupted)
            result = run(command)
        assert (result.status, result.err.strip()) == (130, "")

    return interrupt


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize(("torn", "n_kept"), [(None, 30), ("partial", 15), ("checkpoint", 25)])
def test_resuming_gives_the_file_of_an_unbroken_run(run, interrupt, name, torn, n_kept):
    command = f"extract in.jsonl --output {name}"
    run(command)
    expected = outputs()
    Path(name).write_text("earlier")
    interrupt(command)
    assert Path(name).read_text() == "earlier"
    if torn:
        marks = Path(f"{name}.checkpoint").read_text().splitlines()
        size = int(marks[4].split()[1]) - 1 if torn == "partial" else -3
        path = Path(f"{name}.{torn}")
        path.write_bytes(path.read_bytes()[:size])
    result = run(f"{command} --resume")
    first, summary = result.err.splitlines()
    assert (result.status, first) == (0, f"Resuming after {n_kept} articles.")
    assert f"read: 60, empty: 0, skipped: 0, done in an earlier run: {n_kept}," in summary
    assert outputs() == expected


@pytest.mark.parametrize("option", ["", "--kind direct", "--language en", "--format csv"])
def test_resuming_refuses_a_changed_input_or_option(run, interrupt, option):
    interrupt("extract in.jsonl --output out.jsonl")
    left = outputs()
    if not option:
        Path("in.jsonl").write_text(Path("in.jsonl").read_text().replace("mayor", "major"))
    result = run(f"extract in.jsonl --output out.jsonl --resume {option}")
    assert (result.status, outputs()) == (1, left)
    assert "have changed" in result.err


def test_a_full_disk_spares_the_earlier_output(run):
    resource = pytest.importorskip("resource")
    run("extract in.jsonl --output out.jsonl")
    expected = outputs()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, limits[1]))
    try:
        result = run("extract in.jsonl --output out.jsonl")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.status, outputs()["out.jsonl"]) == (1, expected["out.jsonl"])
    assert "add --resume" in result.err
    assert run("extract in.jsonl --output out.jsonl --resume").status == 0
    assert outputs() == expected


def test_a_killed_run_leaves_no_output_no_lock_and_no_worker(run):
    script = """
import os
from sklearn_quote.batch import _resuming
from sklearn_quote.cli import main
write = _resuming.PartialFile.write
_resuming.CHECKPOINT_ARTICLES = 5
_resuming.PartialFile.write = lambda f, text: os._exit(9) if f.n_articles == 22 else write(f, text)
main("extract in.jsonl --output out.csv --jobs 2".split())
"""
    # A worker that lived on would hold the captured pipes open.
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=300)
    assert (killed.returncode, set(outputs())) == (9, {"out.csv.partial", "out.csv.checkpoint"})
    assert "after 20 articles" in run("extract in.jsonl --output out.csv --resume").err
    run("extract in.jsonl --output whole.csv")
    assert outputs() == {"out.csv": Path("whole.csv").read_bytes()}


def test_a_second_run_on_one_output_is_refused(run):
    with open_partial(Path("out.csv"), b"0\n", "first ", resume=False) as partial:
        assert "another run" in run("extract in.jsonl --output out.csv").err
        partial.write("run")
    assert outputs() == {"out.csv": b"first run"}


@pytest.mark.parametrize("name", ["out.csv.partial", "out.csv.checkpoint"])
def test_a_file_that_only_shares_the_name_is_kept(run, name):
    Path(name).write_text("my notes")
    assert run("extract in.jsonl --output out.csv").status == 1
    assert outputs() == {name: b"my notes"}


def test_a_change_behind_a_symbolic_link_changes_the_fingerprint(run):
    Path("real").mkdir()
    Path("inputs").mkdir()
    Path("inputs/link").symlink_to("../real")
    Path("real/a.txt").write_text("Rain.")
    before = fingerprint("", ["inputs"])
    Path("real/a.txt").write_text("Snow.")
    assert fingerprint("", ["inputs"]) != before
