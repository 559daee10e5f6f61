"""Finding the pretrained encoder, and what is said when that fails."""

import os
import shutil
import subprocess
import sys
from copy import copy
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

import sklearn_quote as sq
from tests import tiny_encoder
from tests.tiny_encoder import needs_extra

X = ["Ana Reis said the bridge is safe."]


@pytest.fixture
def folder(fitted, tmp_path):
    return shutil.copytree(tiny_encoder.FOLDER, tmp_path / "copy")


def test_nothing_imports_torch_until_an_encoder_runs():
    script = (
        "import sys, sklearn_quote as sq; from sklearn_quote.cli import main; "
        "sq.EncoderQuoteExtractor(), sq.EncoderFeatures(); sq.load_extractor().predict(['Hi']); "
        "print({'torch', 'transformers', 'huggingface_hub'} & sys.modules.keys())"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "set()\n"


@pytest.mark.parametrize(
    "use",
    [
        partial(sq.load_extractor, "encoder"),
        partial(sq.EncoderQuoteExtractor().fit, X, [[sq.Quotation([(14, 32)])]]),
        partial(sq.EncoderFeatures().transform, [["Ana"]]),
    ],
)
def test_without_the_extra_the_command_to_get_it_is_given(use, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[encoder\]"'):
        use()


def test_the_encoder_may_move_to_another_folder(fitted, folder):
    moved = copy(fitted).set_params(encoder=folder)
    assert moved.predict(X).tolist() == fitted.predict(X).tolist()


def test_another_encoder_is_refused(fitted, folder):
    features = sq.EncoderFeatures(folder).fit([["Ana"]])
    tiny_encoder.write(folder, seed=1)
    with pytest.raises(ValueError, match=r"model\.safetensors .* not that of the encoder"):
        copy(fitted).set_params(encoder=folder).predict(X)
    with pytest.raises(ValueError, match="not that of the encoder"):
        features.transform([["Ana"]])


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_file_that_is_cut_off_or_missing_is_reported(folder, name):
    features = sq.EncoderFeatures(folder)
    (folder / name).write_bytes((folder / name).read_bytes()[:200])
    with pytest.raises(ValueError, match=r"copy: .*(is damaged|cannot be loaded)"):
        features.transform([["Ana"]])
    (folder / name).unlink()
    with pytest.raises(ValueError, match=f"must have {name}"):
        features.transform([["Ana"]])


def test_code_in_the_folder_is_never_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    (folder / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.C"}}'
    )
    with pytest.raises(ValueError, match="cannot be loaded"):
        sq.EncoderFeatures(folder).transform([["Ana"]])
    assert not (folder / "ran").exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"device": "abacus"}, "device 'abacus' cannot"), ({"encoder": "./gone"}, "no such folder")],
)
def test_a_bad_setting_is_named(fitted, settings, message):
    with pytest.raises(ValueError, match=message):
        copy(fitted).set_params(**settings).predict(X)


class Hub(BaseHTTPRequestHandler):
    """Serves the tiny encoder as "tests/tiny"."""

    def do_HEAD(self):
        path = Path(tiny_encoder.FOLDER) / self.path.rpartition("/")[2]
        is_found = self.path.startswith("/tests/tiny/") and path.is_file()
        self.body = path.read_bytes() if is_found else b""
        self.send_response(200 if is_found else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{path.stem}"')
        self.send_header("Content-Length", str(len(self.body)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.body)

    def log_message(self, *_):
        pass


@needs_extra
def test_an_encoder_is_downloaded_once_and_then_needs_no_network(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    Thread(target=server.serve_forever, daemon=True).start()
    hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path)}

    def find(name, **variables):
        script = "import sys; from sklearn_quote.quotes.encoder._files import encoder_folder as f; "
        command = [sys.executable, "-c", script + "print(f(sys.argv[1]))", name]
        own = os.environ | hub | {"HF_HUB_OFFLINE": "0", "no_proxy": "127.0.0.1"} | variables
        return subprocess.run(command, env=own, capture_output=True, text=True)

    with server:
        first, missing = find("tests/tiny"), find("tests/other")
        server.shutdown()
    assert "Downloading the encoder tests/tiny" in first.stderr
    assert (Path(first.stdout.strip()) / "model.safetensors").stat().st_size > 0
    assert "could not be downloaded" in missing.stderr
    again = find("tests/tiny")
    assert (again.stdout, again.stderr) == (first.stdout, "")
    assert "Check the network, or name a folder" in find("tests/new", HF_HUB_OFFLINE="1").stderr


def test_the_spacy_component_takes_the_encoders_folder(fitted, folder, tmp_path):
    spacy = pytest.importorskip("spacy")
    sq.save_model(fitted, tmp_path / "my.model")
    nlp = spacy.blank("it")
    config = {"model": str(tmp_path / "my.model"), "encoder": str(folder), "device": "cpu"}
    nlp.add_pipe("sklearn_quote", config=config)
    assert nlp(X[0])._.quotations == fitted.predict(X)[0] != []
    (folder / "tokenizer.json").unlink()
    with pytest.raises(ValueError, match="must have tokenizer"):
        nlp(X[0])
