"""A user's table of names, which overrides the merging."""

import warnings
from collections.abc import Collection, Mapping

from sklearn_quote._core.quotation import spaced
from sklearn_quote.archive._vocabulary import folded

MAX_UNUSED_LISTED = 20


class Aliases:
    """Names are matched exactly if they can be, and else without case and accents."""

    def __init__(self, table: Mapping[str, str] | None = None) -> None:
        if not isinstance(table, Mapping | None):
            raise ValueError(f"aliases must be a dict of names, not {table!r:.60}")
        self._exact: dict[str, str] = {}
        for name, target in (table or {}).items():
            if not all(isinstance(each, str) and each.strip() for each in (name, target)):
                raise ValueError(f"an alias maps a name to a name, not {name!r} to {target!r}")
            self._exact[spaced(name)] = spaced(target)
        self._by_key = {_key(name): target for name, target in self._exact.items()}
        self._targets = {_key(end): end for name in self._exact if (end := self._follow(name))}

    def apply(self, speaker: str, forms: Collection[str]) -> dict[str, str]:
        """Give each written form of a merged speaker its final speaker."""
        if not self._exact:
            return dict.fromkeys(forms, speaker)
        # A full form that other names are sent to gives its name to the row, to keep them together.
        # A surname does not, since it may be shared.
        full_forms = [form for form in forms if " " in form and not self._follow(form)]
        as_target = (self._targets.get(_key(form)) for form in (speaker, *sorted(full_forms)))
        renamed = self._follow(speaker) or next(filter(None, as_target), speaker)
        return {form: self._follow(form) or renamed for form in forms}

    def warn_of_unused(self, written: Collection[str]) -> None:
        known = {*map(_key, written), *map(_key, self._exact.values())} if self._exact else set()
        if unused := [name for name in self._exact if _key(name) not in known]:
            listed = ", ".join(map(repr, unused[:MAX_UNUSED_LISTED]))
            others = f" ({len(unused)} aliases in all)" if unused[MAX_UNUSED_LISTED:] else ""
            warnings.warn(f"no speaker is written {listed}{others}", stacklevel=2)

    def _follow(self, name: str) -> str | None:
        """Follow a name through the table as far as it leads. One that is not listed gives None."""
        path = [name]
        while target := self._exact.get(path[-1]) or self._by_key.get(_key(path[-1])):
            if target == path[-1]:
                return target
            if target in path:
                raise ValueError(f"the aliases lead from {target!r} back to it; remove one of them")
            path.append(target)
        return path[-1] if path[1:] else None


def _key(name: str) -> str:
    return folded(name).replace("’", "'")
