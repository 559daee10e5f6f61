"""Run the Python blocks of the README and of docs/, page by page."""

import doctest
import re
import sys
from pathlib import Path
from textwrap import dedent
from types import ModuleType

import pytest

from tests.tiny_encoder import skip_without_the_real_encoder

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^ *```python *\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
ENCODER_PAGE = ROOT / "docs" / "encoder.md"


def run_page(page, namespace):
    """Run a block with ``>>>`` as a doctest and any other with exec, all in one namespace."""
    text = page.read_text(encoding="utf-8")
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    for block in BLOCK.finditer(text):
        code, line = dedent(block[1]), text.count("\n", 0, block.start(1))
        if ">>>" in code:
            test = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), line)
            test.globs, report = namespace, []
            failed, _ = runner.run(test, out=report.append, clear_globs=False)
            assert not failed, "".join(report)
        else:
            # The blank lines make a traceback point into the page.
            exec(compile("\n" * line + code, str(page), "exec"), namespace)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```python" in page.read_text(encoding="utf-8")],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path, monkeypatch):
    if page == ENCODER_PAGE:
        skip_without_the_real_encoder()
    # As in a reader's script, what the page defines lives in __main__ and can be pickled.
    script = ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    monkeypatch.chdir(tmp_path)
    run_page(page, vars(script))


def test_a_wrong_example_fails(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nn = 1\n```\n\n```python\n>>> n + 1\n3\n```\n")
    with pytest.raises(AssertionError, match=r"(?s)line 6.*Got:\s+2"):
        run_page(page, {})
