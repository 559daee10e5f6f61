"""Going on after a bad record, and failing at the end."""

from sklearn_quote._core.messages import tell


class SkippedRecords:
    """Reports each error once, even if its file is read twice."""

    def __init__(self) -> None:
        self._messages = set[str]()

    def __len__(self) -> int:
        return len(self._messages)

    def add(self, error: ValueError) -> None:
        if str(error) not in self._messages:
            self._messages.add(str(error))
            tell(f"error: {error}")

    def fail_if_any(self) -> None:
        """Raise a ValueError if records were skipped. Call it after the output is written."""
        if self._messages:
            raise ValueError(f"bad records skipped: {len(self)}; the rest were processed")
