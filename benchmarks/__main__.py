"""Rerun benchmarks and rewrite their tables: python -m benchmarks [MODULE | MODULE.PART]...

In docs/benchmarks.md, a comment such as ``<!-- etl.chunking -->`` above a table names the part that
prints it. With no names, every part runs, but for those in ON_REQUEST.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "benchmarks.md"
# The first trains for up to two hours, and the others replace the bundled models.
ON_REQUEST = ("encoder.polnear", "build_models", "build_encoder")
TABLE = r"(?:^\|.*\n)+"


def parts_of(page: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"^<!-- ([\w.]+) -->$", page, flags=re.M)))


def chosen_parts(parts: list[str], names: list[str]) -> list[str]:
    def of_module(name: str) -> list[str]:
        return [part for part in parts if part.startswith(f"{name}.") and part not in ON_REQUEST]

    chosen = []
    for name in names:
        if name not in parts and not of_module(name):
            raise ValueError(f"there is no benchmark {name!r}; choose from {', '.join(parts)}")
        chosen += of_module(name) or [name]
    return chosen if names else [part for part in parts if part not in ON_REQUEST]


def rewritten(page: str, part: str, output: str) -> str:
    """Put the tables that a part printed in the places of those that the page has for it."""
    tables = re.findall(TABLE, output, flags=re.M)
    place = re.compile(rf"(^<!-- {re.escape(part)} -->\n){TABLE}", flags=re.M)
    if len(tables) != len(place.findall(page)):
        raise ValueError(f"{part} printed {len(tables)} tables, and the page has another number")
    return place.sub(lambda match: match[1] + tables.pop(0), page)


def main(names: list[str]) -> None:
    for part in chosen_parts(parts_of(PAGE.read_text("utf-8")), names):
        print(f"Running {part}", flush=True)
        module, *arguments = part.split(".")
        command = [sys.executable, "-m", f"benchmarks.{module}", *arguments]
        output = subprocess.check_output(command, cwd=ROOT, encoding="utf-8")
        print(output)
        PAGE.write_text(rewritten(PAGE.read_text("utf-8"), part, output), "utf-8")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
