"""What Subtyper tells a user when their input is wrong, or deserves a second look."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


class InputError(ValueError):
    """Bad input. The message says what was found, where, and what to do; the code is stable."""

    def __init__(self, message: str, code: str = "bad_input") -> None:
        super().__init__(message)
        self.message = message
        self.code = code
        self.answers: list[dict[str, Any]] = []
        """Where a choice settles it: for each, a `label` and the `options` that it sets."""


@dataclass(frozen=True)
class Notice:
    """A warning that travels with a dataset or a result."""

    code: str
    message: str


def listed(names: Iterable[object], most: int = 5) -> str:
    """Names for a sentence: 'a, b and c', or 'a, b and 7 more'."""
    words = [str(name) for name in names]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)
