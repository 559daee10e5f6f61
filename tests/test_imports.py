"""Imports point down the layers, and the public names load only when they are used."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "cli",
    "batch",
    "report",
    "inspection",
    "archive",
    "datasets",
    "quotes",
    "text",
    "tagging",
    "tbl",
    "linear",
    "features",
    "solvers",
    "metrics",
    "storage",
    "_core",
]


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def imported_by(source, package):
    """Yield the full name of everything that a module imports, inside functions too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports_of(path):
    return set(imported_by(path.read_text("utf-8"), ".".join(path.parent.relative_to(ROOT).parts)))


def upward(layer, names):
    """List the names that lie above a layer. The top-level package is above them all."""
    allowed = LAYERS[LAYERS.index(layer) :]
    ours = [name for name in names if name.split(".")[0] == "sklearn_quote"]
    return sorted(name for name in ours if [*name.split("."), ""][1] not in allowed)


def test_the_package_holds_only_its_layers():
    entries = {path.name for path in (ROOT / "sklearn_quote").iterdir()} - {"__pycache__"}
    assert entries == {*LAYERS, "__init__.py", "__init__.pyi", "__main__.py", "py.typed"}


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    folder = ROOT / "sklearn_quote" / layer
    paths = [*folder.rglob("*.py"), *folder.rglob("*.pyi")]
    found = {module_name(path): upward(layer, imports_of(path)) for path in paths}
    assert {module: names for module, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    ["import sklearn_quote", "from ..report import highlight", "def f(): import sklearn_quote.cli"],
)
def test_an_upward_import_would_be_caught(source):
    assert upward("quotes", imported_by(source, "sklearn_quote.quotes"))


@pytest.mark.parametrize("folder", ["sklearn_quote", "benchmarks"])
def test_no_modules_import_each_other(folder):
    modules = {module_name(path): path for path in (ROOT / folder).rglob("*.py")}
    graph = {name: imports_of(path) & modules.keys() for name, path in modules.items()}
    assert set(TopologicalSorter(graph).static_order()) == modules.keys()


@pytest.mark.parametrize(
    "code",
    [
        "import sklearn_quote; sklearn_quote.Quotation",
        "import sklearn_quote; sklearn_quote.datasets.read_articles",
        "import sklearn_quote; sklearn_quote.metrics.quotation_f1",
        "from sklearn_quote.report import highlight",
        "from sklearn_quote.cli import main",
    ],
)
def test_light_work_loads_neither_scikit_learn_nor_numba(code):
    script = f"{code}; import sys; print(sorted({{'sklearn', 'numba'}} & sys.modules.keys()))"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "[]\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--help", "Find who said"),
        ("--version", "sklearn-quote 0."),
        ("extract --colour", "--colour"),
    ],
)
def test_help_and_mistakes_load_neither_scikit_learn_nor_numba(arguments, words):
    script = (
        "import atexit, sys; from sklearn_quote.cli import main; "
        "atexit.register(lambda: print({'sklearn', 'numba'} & sys.modules.keys())); main()"
    )
    command = [sys.executable, "-c", script, *arguments.split()]
    run = subprocess.run(command, capture_output=True, text=True)
    assert words in run.stdout + run.stderr
    assert run.stdout.endswith("set()\n")


def test_a_model_loads_where_nothing_else_was_imported():
    script = "import sys; from sklearn_quote import load_model; print(load_model(sys.argv[1]))"
    model = ROOT / "tests" / "model_files" / "v1" / "crf.model"
    run = subprocess.run([sys.executable, "-c", script, model], capture_output=True, text=True)
    assert "ChainCRF(" in run.stdout
