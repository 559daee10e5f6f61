import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from sklearn_quote.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capfd):
    """Run a command line in a scratch folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(command, stdin=""):
        path = tmp_path / ".stdin"
        path.write_text(stdin, "utf-8")
        with path.open() as file, monkeypatch.context() as patch:
            patch.setattr("sys.stdin", file)
            with pytest.raises(SystemExit) as stop:
                main(command.split())
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture
def archive(run, monkeypatch):
    """Write 60 articles to in.jsonl, and make batches and checkpoints small to match."""
    monkeypatch.setattr("sklearn_quote.batch._extraction.BATCH_ARTICLES", 4)
    monkeypatch.setattr("sklearn_quote.batch._resuming.CHECKPOINT_ARTICLES", 5)
    texts = ["“Bridge {} is safe,” the mayor said.", "«A ponte {} não é segura», disse ele.", "{}"]
    lines = [json.dumps({"text": texts[number % 3].format(number)}) for number in range(60)]
    Path("in.jsonl").write_text("\n".join(lines))
