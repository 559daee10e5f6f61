"""A user's table of names, which overrides the merging."""

import warnings
from collections import Counter
from collections.abc import Mapping

from sklearn_quote.archive._vocabulary import folded


def with_aliases(
    forms: Mapping[str, Counter[str]], aliases: Mapping[str, str]
) -> dict[tuple[str, str], str]:
    """Give each pair of a speaker and one of its written `forms` its final speaker.

    A listed form goes where the table says. The others follow their speaker's own name.
    """
    if not aliases:
        return {(speaker, written): speaker for speaker, own in forms.items() for written in own}
    table = _AliasTable(aliases)
    renamed = {speaker: table.get(speaker) for speaker in forms}
    # A target that is only a form of some speaker's name becomes that speaker's name.
    usual: dict[str, tuple[int, str]] = {}
    for speaker, own in forms.items():
        for written, count in own.items():
            usual[_key(written)] = max(usual.get(_key(written), (0, "")), (count, speaker))
    targets = table.targets()
    for key, target in targets.items():
        if key in usual and table.get(target) is None:
            speaker = usual[key][1]
            renamed[speaker] = renamed[speaker] or targets.get(_key(speaker), target)
    final = {
        (speaker, written): table.get(written)
        or targets.get(_key(written))
        or renamed[speaker]
        or speaker
        for speaker, own in forms.items()
        for written in own
    }
    known = usual.keys() | targets.keys()
    if unused := [name for name in aliases if _key(name) not in known]:
        others = f", nor {len(unused) - 1} more of the aliases" if unused[1:] else ""
        warnings.warn(f"no speaker is written {unused[0]!r}{others}", stacklevel=2)
    return final


class _AliasTable:
    """Names are matched exactly if they can be, and else without case and accents."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        for name, target in aliases.items():
            if not all(isinstance(each, str) and each.strip() for each in (name, target)):
                raise ValueError(f"an alias maps a name to a name, not {name!r} to {target!r}")
        self._exact = {_spaced(name): _spaced(target) for name, target in aliases.items()}
        self._by_key = {_key(name): target for name, target in self._exact.items()}

    def get(self, name: str) -> str | None:
        """Follow a name through the table, as far as that goes."""
        target, seen = self._exact.get(name) or self._by_key.get(_key(name)), {name}
        while target and self._exact.get(target, target) != target:
            if target in seen:
                raise ValueError(f"the aliases lead from {target!r} back to it; remove one of them")
            seen.add(target)
            target = self._exact[target]
        return target

    def targets(self) -> dict[str, str]:
        return {_key(end): end for name in self._exact if (end := self.get(name))}


def _spaced(name: str) -> str:
    return " ".join(name.split())


def _key(name: str) -> str:
    return folded(_spaced(name)).replace("’", "'")
