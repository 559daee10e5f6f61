"""Whatever a parser is given, it returns a result or raises a ValueError that says something."""

import io
import json
import zipfile
from contextlib import contextmanager
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sklearn_quote import datasets, load_model, save_model
from sklearn_quote.tbl import Rule, Template, weak_labels
from sklearn_quote.text import analyse, load_language
from tests.contract_cases import CASES

fuzz = settings(max_examples=100, deadline=None, derandomize=True, database=None)

PIECES = [*"\t\n\r\0 _-.,:;#=[]\"'\\/|019²٣é\ufeff\u2028", "", "-1", "9" * 30, "9" * 5000, "\n\n"]
RULE = 'word[-1,1]=a label[0]=<none> "shape"[0]="x" -> label[0]=B # score 3'
BRAT = (
    "T1\tContent 0 2;3 5\tab cd\nA1\tUnbroken T1\nT2\tCue 6 8\tef\nA2\tKind E1 direct\n"
    'E1\tAttribution:T2 Content:T1 Cue:T2\n#1\tAnnotatorNotes E1\t{"confidence": 0.5}\n'
)
FILES = {
    "read_conll": "Ana N B\nleft V O\n\nGo V O\n",
    "read_conllu": (
        "# text = do mar\n1-2\tdo\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\tde\tADP\t_\t_\t2\tcase\t_\t_\n"
        "2\to\to\tDET\t_\tGender=Masc\t0\troot\t_\t_\n\n"
    ),
    "read_word_tags": "Ana_N left_V\nGo_V\n",
    "read_quotrees": "#1\nAna\tN\tx\t1\t-\t-\ndisse\tV\tx\t-\t-\t-\nsim\tN\tx\t-\t1\t-\n",
    "read_jsonl": '{"text": "ab cd", "quotations": [{"content": [[0, 2]], "cue": []}]}\n',
}
MODELS = [
    pytest.param(name, marks=case.marks)
    for name, case in CASES.items()
    if case.fits_model_file and not case.is_inducer
]
NODES = [
    *(None, True, -1, 0, 3, 0.5, float("nan"), "", "x", [], [[]], [None], ["x"], {}),
    *({"tuple": []}, {"objects": []}, {"keys": [], "values": []}, {"array": 0}, {"array": 1}),
    *({"type": name, "parameters": {}} for name in ("viterbi", "enumeration", "chain_crf")),
    *({"same_as": 0}, {"same_as": 1}, {"set": []}),
]
ARRAY_CHANGES = [
    *(np.ravel, np.transpose, np.sum, np.zeros_like, np.asfortranarray, np.flip),
    *(lambda array, part=part: array[part] for part in (slice(0), slice(1), slice(-1), None)),
    *(lambda array, kind=kind: array.astype(kind) for kind in ("i8", "f2", ">f8", "c8", "U3")),
    *(lambda array, n=n: np.full(array.shape, n, "f4") for n in (np.nan, -np.inf, 3e38)),
]


@contextmanager
def result_or_clear_error(mention=""):
    try:
        yield
    except ValueError as error:
        if not str(error) or mention not in str(error):
            raise


@st.composite
def mutated(draw, valid, pieces):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(valid) + 1)))
        valid = valid[:start] + draw(pieces) + valid[start + draw(st.integers(0, 4)) :]
    return valid


def mutated_text(valid):
    return mutated(valid, st.sampled_from(PIECES))


def mutated_file(valid):
    return mutated_text(valid).map(str.encode) | mutated(valid.encode(), st.binary(max_size=3))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing")


@pytest.mark.parametrize("language", ["en", "pt"])
@fuzz
@given(
    st.lists(st.sampled_from([*"“”\"'‘’«»„—–-.,: \n\r\ud800\u0301", "\n\n", "said", "Ana", "s"]))
)
def test_any_marks_give_ordered_stretches(language, pieces):
    document = analyse("".join(pieces), load_language(language))
    edges = [0, *document.quoted.ravel().tolist(), len(document.tokens)]
    assert edges == sorted(edges)


@fuzz
@given(mutated_text(RULE))
def test_rules(text):
    with result_or_clear_error("rule"):
        rule = Rule.parse(text)
        assert Rule.parse(str(rule)) == rule
        assert len(weak_labels([["a", "b"]], str(rule))[0]) == 2


@fuzz
@given(mutated_text('word[-1,1] "a b"[0]'))
def test_templates(text):
    with result_or_clear_error("malformed template"):
        template = Template.parse(text)
        assert Template.parse(str(template)) == template


@pytest.mark.parametrize("reader", FILES)
def test_the_files_to_mutate_are_valid(folder, reader):
    (folder / "corpus").write_text(FILES[reader], "utf-8")
    assert getattr(datasets, reader)(folder / "corpus")[1][0]


@pytest.mark.parametrize("reader", FILES)
@fuzz
@given(data=st.data())
def test_corpus_files(folder, reader, data):
    (folder / "corpus").write_bytes(data.draw(mutated_file(FILES[reader])))
    with result_or_clear_error(str(folder / "corpus")):
        X, y = getattr(datasets, reader)(folder / "corpus")
        assert len(X) == len(y)


@fuzz
@given(st.just(b"ab\ncd ef") | mutated_file("ab\ncd ef"), mutated_file(BRAT))
def test_brat(folder, text, annotations):
    (folder / "a.txt").write_bytes(text)
    (folder / "a.ann").write_bytes(annotations)
    with result_or_clear_error(str(folder / "a.")):
        [article], [quotations] = datasets.read_brat(folder)
        assert all(end <= len(article) for one in quotations for _, end in one.content)


@cache
def saved(folder, name):
    """Return a valid model file, and samples for it."""
    X, y = CASES[name].task.make([3, 4, 2, 5], 0)
    save_model(CASES[name].predictor().fit(X, y), folder / "valid")
    assert len(load_model(folder / "valid").predict(X)) == len(X)
    return (folder / "valid").read_bytes(), X


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)


def load_and_predict(path, X):
    with result_or_clear_error(str(path)):
        model = load_model(path)
        with result_or_clear_error(), np.errstate(all="ignore"):
            # A file may hold an estimator of another kind.
            assert not hasattr(model, "predict") or len(model.predict(X)) == len(X)


def places(node):
    """Yield each container and key of a manifest, but only the start of a long list."""
    keys = node if isinstance(node, dict) else range(len(node))[:2] if type(node) is list else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


@fuzz
@given(data=st.data())
def test_model_bytes(folder, data):
    content, X = saved(folder, "crf")
    (folder / "model").write_bytes(data.draw(mutated(content, st.binary(max_size=4))))
    load_and_predict(folder / "model", X)
    members = members_of(content)
    name = data.draw(st.sampled_from(list(members)))
    members[name] = data.draw(mutated(members[name], st.binary(max_size=4)))
    write_members(folder / "model", members)
    load_and_predict(folder / "model", X)


@pytest.mark.parametrize("name", MODELS)
@settings(fuzz, max_examples=40)
@given(random=st.randoms(use_true_random=True))
def test_model_manifests_and_arrays(folder, name, random):
    content, X = saved(folder, name)
    members = members_of(content)
    manifest = json.loads(members.pop("model.json"))
    if members and random.random() < 0.3:
        member, buffer = random.choice(list(members)), io.BytesIO()
        np.save(buffer, random.choice(ARRAY_CHANGES)(np.load(io.BytesIO(members[member]))))
        members[member] = buffer.getvalue()
    else:
        node, key = random.choice(list(places(manifest["model"])))
        if random.random() < 0.2:
            del node[key]
        else:
            node[key] = random.choice(NODES)
    write_members(folder / "model", members | {"model.json": json.dumps(manifest)})
    load_and_predict(folder / "model", X)


@pytest.mark.parametrize("name", ["predict", "_solver", "__class__", "classes_", "c1"])
def test_a_manifest_cannot_shadow_what_a_class_defines(folder, name):
    members = members_of(saved(folder, "crf")[0])
    manifest = json.loads(members["model.json"])
    manifest["model"]["fitted"][name] = 1
    write_members(folder / "model", members | {"model.json": json.dumps(manifest)})
    with pytest.raises(ValueError, match=f"no fitted attribute '{name}'"):
        load_model(folder / "model")
