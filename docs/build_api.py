"""Write api.md, the index of public names, from their docstrings: python -m docs.build_api"""

import inspect
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn_quote import inspection

PAGE = Path(__file__).with_name("api.md")
MODULES = ("", ".solvers", ".tbl", ".metrics", ".datasets", ".archive", ".report", ".inspection")
INTRODUCTION = """# API index

Each public name, with its parameters. In Python, `help(name)` explains every parameter, attribute
and method. `python -m docs.build_api` writes this page.
"""


def reference() -> str:
    lines = [INTRODUCTION]
    for suffix in MODULES:
        module = import_module(f"sklearn_quote{suffix}")
        lines += [f"## {module.__name__}", ""]
        for name in sorted(module.__all__):
            if suffix == ".report" and name in inspection.__all__:
                continue
            member = getattr(module, name)
            summary = " ".join((inspect.getdoc(member) or "").split("\n\n")[0].split())
            lines.append(f"- `{_call(name, member)}`\\\n  {summary}")
            if methods := _methods(member):
                lines.append(f"  Methods: {', '.join(methods)}.")
        lines.append("")
    return "\n".join(lines)


def _call(name: str, member: Any) -> str:
    signature = inspect.signature(member)
    given = (p for p in signature.parameters.values() if p.name != "self")
    bare = [parameter.replace(annotation=parameter.empty) for parameter in given]
    return f"{name}{inspect.Signature(bare)}"


def _methods(member: Any) -> list[str]:
    """List the public methods that this package wrote, leaving out scikit-learn's."""
    methods = inspect.getmembers(member, inspect.isroutine) if inspect.isclass(member) else []
    return [
        f"`{name}`"
        for name, method in methods
        if str(getattr(method, "__module__", "")).startswith("sklearn_quote")
        and name[0] != "_"
        and name != "set_params"
    ]


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
