"""The rows and columns of a table, and which of them hold words and so are annotation."""

import re
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subtyper.formats import vocabulary
from subtyper.formats.limits import LARGEST_VALUE
from subtyper.formats.parts import Mask, Places
from subtyper.formats.text.cells import Cells, span

SEEN = 300
"""So many cells of a row or column are enough to judge it by."""

_ALTERED = re.compile(r"true|yes|y|t|present|((mut|amp|homdel|fusion|mutated|mutant|[a-z]+_mutation)[;, ]*)+")
_UNALTERED = re.compile(r"false|no|n|f|absent|wt|wild.?type")
# A number in a dress that is not read: (12.5), 12.5-, >100, $12, 12.5 mg, 12.5±0.3, or with the other decimal mark.
_DRESSED = re.compile(r"[-+−(>≥~$€£ ]*\d[\d,' ]*(\.\d+)?(,\d+)?([eE][-+]?\d+)?[-)*%€ ]*|[-+]?\d+[.,]\d+ ?[^\d.,;|_-].*")


@dataclass
class Lines:
    """The rows of a table, or its columns."""

    table: Cells
    are_rows: bool
    places: Places
    names: list[str]
    is_data: Mask
    reasons: dict[int, str] = field(default_factory=dict)
    """Why a line is no data, unless it holds words."""
    aside: set[int] = field(default_factory=set)
    """Lines that are neither data nor annotation."""
    chosen: set[int] = field(default_factory=set)
    """Lines whose role the user has set."""
    vouched: set[int] = field(default_factory=set)
    """Lines that are known to be samples, whatever they look like."""

    def is_settled(self, at: int) -> bool:
        return at in self.chosen or at in self.vouched

    def mark(self, lines: Any, reason: str, set_aside: bool = False) -> list[str]:
        """Takes these lines out of the data, but for those whose role is settled, and returns their names."""
        taken = [at for at in map(int, lines) if self.is_data[at] and not self.is_settled(at)]
        self.is_data[taken] = False
        self.reasons.update(dict.fromkeys(taken, reason))
        self.aside.update(taken if set_aside else ())
        return [self.names[at] for at in taken]

    def number(self, at: int) -> int:
        """Its number in the file, from 1."""
        return int(self.table.lines[self.places[at]] if self.are_rows else self.places[at] + 1)

    def handle(self, at: int) -> str:
        """What the user calls it. A line without a name of its own goes by its number."""
        name = self.names[at]
        return name if name and self.names.count(name) == 1 else f"{self.noun} {self.number(at)}"

    @property
    def noun(self) -> str:
        return "row" if self.are_rows else "column"

    def block(self, lines: Any, across: Places) -> NDArray[np.float64]:
        """The finite numbers of some lines, each as a column."""
        rows, columns = self.cells(lines, across)
        numbers: NDArray[np.float64] = self.table.numbers[np.ix_(rows, columns)].astype(float)
        numbers[~(np.abs(numbers) < LARGEST_VALUE)] = np.nan
        return numbers.T if self.are_rows else numbers

    @property
    def data(self) -> Places:
        return self.places[self.is_data]

    def named(self, mask: Mask) -> list[str]:
        return list(compress(self.names, mask.tolist()))

    def cells(self, at: Any, across: Any) -> tuple[Any, Any]:
        """The table's rows and columns for one of these lines, where it crosses others."""
        return (self.places[at], across) if self.are_rows else (across, self.places[at])

    def texts(self, at: Any, across: Places) -> list[str]:
        return self.table.texts(*self.cells(at, across))

    def labels(self, across: Places) -> list[str]:
        """Names of the lines that put the lines across them in a few groups."""
        first = [at for at in np.flatnonzero(self.is_data)[:3] if vocabulary.is_label(self.names[at])]
        suspects = [*np.flatnonzero(~self.is_data), *first]
        most = max(2, len(across[:SEEN]) // 2)
        levels = {at: set(self.texts(at, across[:SEEN])) - {""} for at in suspects}
        return [
            self.names[at] for at in suspects if vocabulary.is_label(self.names[at]) or 2 <= len(levels[at]) <= most
        ]


def spread(places: Places, most: int) -> Places:
    """Some of the places, from first to last."""
    return places[:: (len(places) - 1) // most + 1]


def mark_words(rows: Lines, columns: Lines) -> None:
    """Sets aside the lines that hold words. A line of numbers with a slip of the pen is not one of them."""
    wordy = rows.table.wordy
    suspects = np.flatnonzero(np.take(wordy.any(axis=0), columns.places))
    if not len(suspects) or _enter_calls(rows, columns):
        return
    # A label row puts a word in every column, so the rows are judged first, in the columns that are not all words.
    share = wordy[:, columns.places[suspects]].sum(axis=0) / len(rows.places)
    plain = np.delete(columns.places, suspects[share > 0.8])
    if len(plain):
        for at in np.flatnonzero(np.take(wordy[:, span(plain)].any(axis=1), rows.places)):
            rows.is_data[at] &= not _holds_words(rows, at, plain)
    across = rows.data if rows.is_data.mean() > 0.5 else rows.places
    for at in suspects:
        columns.is_data[at] &= not _holds_words(columns, at, across)
    for at in np.flatnonzero(~rows.is_data):
        rows.is_data[at] = at not in rows.reasons and not _holds_words(rows, at, columns.data)


def _holds_words(lines: Lines, at: Any, across: Places) -> bool:
    cells = lines.cells(at, across)
    is_word = lines.table.wordy[cells]
    words, numbers = np.count_nonzero(is_word), np.count_nonzero(~np.isnan(lines.table.numbers[cells]))
    if not words:
        return False
    name = lines.names[at]
    if vocabulary.is_label(name):
        return True
    if words < 4 * numbers:
        return False
    texts = set(lines.texts(at, across[is_word][:SEEN]))
    return sum(bool(_DRESSED.fullmatch(text)) for text in texts) * 2 < len(texts) and (not numbers or len(texts) > 2)


def _enter_calls(rows: Lines, columns: Lines) -> bool:
    """Reads a table of TRUE and FALSE, or of MUT and blanks, as 1 and 0, if that is all it holds."""
    table = rows.table
    if not np.isnan(table.numbers[np.ix_(rows.places[:SEEN], columns.places)]).all():
        return False
    calls = [[text.lower() for text in table.texts(rows.places, place)] for place in columns.places]
    levels = set().union(*calls) - {"", "na"}
    if not all(_ALTERED.fullmatch(level) or _UNALTERED.fullmatch(level) for level in levels):
        return False
    values = {level: float(bool(_ALTERED.fullmatch(level))) for level in levels}
    values[""] = np.nan if 0 in values.values() else 0
    cells = np.ix_(rows.places, columns.places)
    table.numbers[cells] = np.array([[values.get(text, np.nan) for text in texts] for texts in calls]).T
    table.wordy[cells] = False
    return True
