"""Write api.md from the docstrings: python -m docs.build_api"""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn_quote import inspection

PAGE = Path(__file__).with_name("api.md")
MODULES = ("", ".solvers", ".tbl", ".metrics", ".datasets", ".archive", ".report", ".inspection")


def reference() -> str:
    lines = ["# API reference", "", "Built from the docstrings by `python -m docs.build_api`."]
    for suffix in MODULES:
        module = import_module(f"sklearn_quote{suffix}")
        lines += ["", f"## {module.__name__}"]
        for name in sorted(module.__all__):
            member = getattr(module, name)
            if suffix == ".report" and name in inspection.__all__:
                continue
            text = re.sub(r"\n+Examples\n-+\n.*", "", inspect.getdoc(member) or "", flags=re.S)
            lines += ["", f"### {name}", "", "```text", _call(name, member), "", text, "```"]
            if methods := list(_methods(member)):
                lines += ["", *methods]
    return "\n".join(lines) + "\n"


def _call(name: str, member: Any) -> str:
    signature = inspect.signature(member)
    given = (p for p in signature.parameters.values() if p.name != "self")
    bare = [parameter.replace(annotation=parameter.empty) for parameter in given]
    return f"{name}{inspect.Signature(bare)}"


def _methods(member: Any) -> Iterator[str]:
    """List the public methods that this package wrote, leaving out scikit-learn's."""
    for name in dir(member) if inspect.isclass(member) else ():
        method = getattr(member, name, None)
        is_ours = str(getattr(method, "__module__", "")).startswith("sklearn_quote")
        if is_ours and inspect.isroutine(method) and name[0] != "_" and name != "set_params":
            summary = " ".join((inspect.getdoc(method) or "").split("\n\n")[0].split())
            yield f"- `{_call(name, method)}`: {summary}"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
