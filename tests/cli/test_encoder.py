"""An encoder model on the command line."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sklearn_quote import load_extractor, save_model
from sklearn_quote.datasets._jsonl import format_record
from tests import tiny_encoder
from tests.articles import articles
from tests.tiny_encoder import needs_extra

TRAIN = f"train in.jsonl --learner encoder --encoder {tiny_encoder.FOLDER} --output my.model"


def write_articles(X, y):
    records = (
        format_record(number, *sample, {}) for number, sample in enumerate(zip(X, y, strict=True))
    )
    Path("in.jsonl").write_text("\n".join(records), "utf-8")


@pytest.fixture
def corpus(run):
    write_articles(*articles([2] * 16))


@needs_extra
def test_training_resumes_and_its_model_can_be_adapted(run, corpus, monkeypatch):
    assert run(TRAIN.replace("my.model", "unbroken.model")).status == 0
    with monkeypatch.context() as patch:
        tiny_encoder.interrupt_after(2, patch)
        stopped = run(TRAIN)
    assert (stopped.status, Path("my.model").exists()) == (130, False)
    assert "at step 2 of 6" in stopped.err
    assert "after step 2." in run(TRAIN).err
    assert Path("my.model").read_bytes() == Path("unbroken.model").read_bytes()
    assert not list(Path().glob("*.checkpoints"))

    shutil.copytree(tiny_encoder.FOLDER, "copy")
    assert (
        run(
            "train in.jsonl --from my.model --encoder copy --language pt --output next.model"
        ).status
        == 0
    )
    shutil.rmtree("copy")
    assert (
        '"detected_language": "en"' in run("extract in.jsonl --model next.model --format jsonl").out
    )
    weights = [load_extractor(f"{n}.model").stages_["proposer"].weights_ for n in ("my", "next")]
    assert (weights[0].arrays["adapter.0.up"] != weights[1].arrays["adapter.0.up"]).any()


@needs_extra
def test_two_jobs_write_what_one_does(run, corpus):
    save_model(tiny_encoder.extractor().fit(*articles([3] * 9)), "my.model")
    write_articles(*articles([20] * 25))  # two batches
    assert run("extract in.jsonl --model my.model --output one.jsonl").status == 0
    # In a new process, since one that has used torch's threads cannot fork.
    command = "-m sklearn_quote extract in.jsonl --model my.model --output two.jsonl --jobs 2"
    subprocess.run([sys.executable, *command.split()], check=True, timeout=300)
    assert Path("one.jsonl").read_bytes() == Path("two.jsonl").read_bytes()
    record = json.loads(Path("one.jsonl").read_text("utf-8").splitlines()[0])
    assert record["quotations"]
    assert (record["detected_language"], record["extracted_by"][:9]) == ("en", "my.model,")
    assert "Candidate recall" in run("evaluate in.jsonl --model my.model").out


@pytest.mark.parametrize(
    "command", ["extract in.jsonl --model encoder", TRAIN], ids=["extract", "train"]
)
def test_without_the_extra_one_line_says_what_to_run(run, corpus, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = run(command)
    [line] = result.err.splitlines()
    assert (result.status, line[:6]) == (1, "error:")
    assert line.endswith('pip install ".[encoder]"')


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("extract in.jsonl --device cuda", "add --model encoder"),
        ("train in.jsonl --encoder x --output m", "add --learner encoder"),
        ("train in.jsonl --learner encoder --from en --output m", "by the perceptron learner"),
    ],
)
def test_an_option_of_the_encoder_is_refused_for_a_linear_model(run, corpus, command, message):
    result = run(command)
    assert result.status == 1
    assert message in result.err
