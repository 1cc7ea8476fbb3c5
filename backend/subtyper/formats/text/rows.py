"""A row of text, and the header that the first rows make."""

from dataclasses import dataclass, field
from typing import NamedTuple

from subtyper.formats.numbers import is_numeral
from subtyper.formats.parts import Column


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """The number of cells up to the last that is filled."""
        extent = len(self.cells)
        while extent and not self.cells[extent - 1].strip():
            extent -= 1
        return extent

    @property
    def names(self) -> list[str]:
        """The cells, as those of a header."""
        return [cell.strip() for cell in self.cells[: self.extent]]

    @property
    def is_comment(self) -> bool:
        first = self.cells[0].lstrip()
        return first.startswith(("#", "!", "//")) and (first != "#" or self.extent == 1)

    @property
    def has_numbers(self) -> bool:
        return any(map(is_numeral, self.cells[1:200]))


@dataclass(frozen=True)
class Header:
    names: list[str]
    line: int
    """The body is whatever lies below this line."""
    is_absent: bool = False
    stacked: list[Column] = field(default_factory=list)
    """Other rows of the header, each with its label and a cell for each name."""
    described: frozenset[int] = frozenset()
    """Places of the columns that the header itself shows to be no data."""
