import csv
import errno
import json
from pathlib import Path

import pytest

from tests.results import said, write_results

LINES = [
    '{"text": "“The bridge is safe,” Ann Lee said.", "share": 0.5}',
    '{"text": " "}',
    '{"text": "El puente abrirá en mayo, según los ingenieros de la ciudad que lo vieron."}',
]


@pytest.mark.parametrize("command", ["extract", "topics"])
def test_a_run_ends_with_its_counts(run, command):
    Path("a.jsonl").write_text("\n".join(LINES[:2]), "utf-8")
    result = run(f"{command} a.jsonl")
    assert (result.status, result.err) == (
        0,
        "Articles read: 2, empty: 1, skipped: 0, quotations found: 1.\n",
    )
    Path("a.jsonl").write_text("\n".join([*LINES, "{"]), "utf-8")
    result = run(f"{command} a.jsonl")
    assert result.status == 1
    assert result.err.splitlines()[-1].startswith(
        "Articles read: 3, empty: 1, skipped: 1, in a language that the model does not know: 1, "
    )


@pytest.mark.parametrize("name", ["folder", "a.csv"])
def test_an_empty_input_is_no_success(run, name):
    Path("folder").mkdir()
    Path("a.csv").write_text("id,text\n")
    result = run(f"extract {name} -o out.jsonl")
    assert (result.status, Path("out.jsonl").exists()) == (1, False)
    assert f"warning: {name}: there are no" in result.err
    assert "error: no articles could be read" in result.err


def test_csv_for_a_locale_with_a_decimal_comma(run):
    Path("a.jsonl").write_text(LINES[0], "utf-8")
    assert run("extract a.jsonl -o out.csv --semicolons -j 1").status == 0
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file, delimiter=";")
    assert (row["share"], row["confidence"][:2], row["speaker"]) == ("0,5", "0,", "Ann Lee")
    write_results("r.jsonl", [said("Ann Lee")])
    assert '"0,0";"Ann Lee"' in run("speakers r.jsonl --format csv --semicolons").out
    assert run("extract a.jsonl --semicolons").status == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_names_the_file(run):
    Path("a.jsonl").write_text(LINES[0], "utf-8")
    assert "error: /dev/full: No space left on device" in run("extract a.jsonl -o /dev/full").err


@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK])
@pytest.mark.filterwarnings("default")
def test_a_file_system_with_no_locks_is_written_to(run, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, "no locks here")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    Path("a.jsonl").write_text(LINES[0], "utf-8")
    assert run("extract a.jsonl -o out.jsonl --resume").status == 0
    assert json.loads(Path("out.jsonl").read_text("utf-8"))["quotations"]
    assert not list(Path().glob(".*.lock"))
