import os
import re
import signal
from pathlib import Path

import pytest
from joblib import parallel_config
from sklearn.model_selection import GridSearchCV

from sklearn_quote import ETLCommittee, StructuredPerceptron, save_model
from sklearn_quote.batch._extraction import Extraction
from sklearn_quote.batch._resuming import PartialFile
from tests import tiny_encoder
from tests.articles import articles

distributed = pytest.importorskip("distributed")

SENTENCES = ["the/D can/N rusts/V", "dogs/N can/V run/V", "a/D run/N ends/V", "we/N run/V"] * 6
X = [[{"word": token[:-2]} for token in sentence.split()] for sentence in SENTENCES]
y = [[token[-1] for token in sentence.split()] for sentence in SENTENCES]


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_a_search_and_a_committee_learn_the_same_on_a_cluster(client):
    def learn(n_jobs):
        search = GridSearchCV(StructuredPerceptron(), {"max_iter": [1, 3]}, cv=2, n_jobs=n_jobs)
        committee = ETLCommittee(n_estimators=3, n_jobs=n_jobs).fit(X, y)
        scores = search.fit(X, y).cv_results_["mean_test_score"]
        return list(scores), [list(labels) for labels in committee.predict(X)]

    with parallel_config(backend="dask"), distributed.get_task_stream(client) as tasks:
        on_cluster = learn(n_jobs=-1)
    assert on_cluster == learn(n_jobs=1)
    keys = " ".join(str(task["key"]) for task in tasks.data)
    assert "fit_member" in keys
    assert "fit_and_score" in keys


@tiny_encoder.needs_extra
@pytest.mark.usefixtures("archive")
def test_an_encoder_model_runs_on_a_cluster(client, run):
    save_model(tiny_encoder.extractor().fit(*articles([3] * 9)), "my.model")
    command = "extract in.jsonl --model my.model --format jsonl"
    local, remote = run(command), run(f"{command} --scheduler {client.scheduler.address}")
    assert '"content"' in local.out
    assert (remote.status, remote.out) == (0, local.out)


@pytest.mark.usefixtures("archive")
def test_extraction_outlives_a_worker_and_sends_the_model_once(client, run, monkeypatch):
    run("extract in.jsonl --output local.jsonl")
    victim = min(client.run(os.getpid).values())
    write, pickled = PartialFile.write, []

    def write_and_kill(self, text):
        if self.n_articles == 10:
            os.kill(victim, signal.SIGKILL)
        write(self, text)

    def state_of(self):
        pickled.append(self)
        return vars(self)

    monkeypatch.setattr(PartialFile, "write", write_and_kill)
    monkeypatch.setattr(Extraction, "__getstate__", state_of, raising=False)
    result = run(f"extract in.jsonl --output remote.jsonl --scheduler {client.scheduler.address}")
    assert (result.status, len(pickled)) == (0, 1)
    assert Path("remote.jsonl").read_bytes() == Path("local.jsonl").read_bytes()
    assert victim not in client.run(os.getpid).values()
    assert "sklearn-quote" not in str(client.run(lambda dask_worker: list(dask_worker.plugins)))


@pytest.mark.usefixtures("archive")
def test_a_lost_scheduler_gets_a_plain_message(run, monkeypatch):
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "dashboard_address": None}
    cluster, write = distributed.LocalCluster(host="127.0.0.1", **options), PartialFile.write

    def write_and_close(self, text):
        if self.n_articles == 2:
            cluster.close()
        write(self, text)

    monkeypatch.setattr(PartialFile, "write", write_and_close)
    result = run(f"extract in.jsonl --output out.jsonl --scheduler {cluster.scheduler_address}")
    assert result.status == 1
    assert re.search(r"error: the scheduler at \S+ was lost", result.err)
    assert "Traceback" not in result.err
