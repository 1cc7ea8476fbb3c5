"""What a figure or a table declares about itself. The page, the report, the files and REST read nothing else."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, TypeAlias

import pandas as pd

from subtyper.findings import Findings
from subtyper.present.info import ControlInfo, ControlKind, Option, Place, Width
from subtyper.present.view import View
from subtyper.steps import Step

__all__ = ["Control", "Entry", "Figure", "Plot", "TableEntry", "View", "always", "first_rows"]

Plot: TypeAlias = dict[str, Any]
"""Plotly's JSON for a figure or a part of one. Plain dicts: graph_objects would validate every array."""
Use: TypeAlias = Literal["always", "on_request"]

MOST_ROWS_IN_A_REPORT = 50


def always(result: Findings) -> bool:
    return True


def first_rows(result: Findings, rows: pd.DataFrame) -> pd.DataFrame:
    return rows.head(MOST_ROWS_IN_A_REPORT)


@dataclass(frozen=True)
class Control:
    """A choice that a reader makes: a field in the page, a query parameter in REST, and a keyword in Python.

    Read it with `view.one(name)` or `view.many(name)`. Entries that declare the same name share the choice.
    """

    name: str
    label: str
    kind: ControlKind = "choice"
    options: Callable[[Findings], Iterable[str] | Mapping[str, str]] = lambda result: ()
    """The values, or a label for each value."""
    placeholder: str = ""
    """What leaving it alone means."""
    _: KW_ONLY
    each_in_report: bool = False
    """Whether the report repeats a figure for each value."""
    in_file_name: bool = True

    def info(self, result: Findings) -> ControlInfo:
        values = self.options(result)
        labels = values if isinstance(values, Mapping) else {value: value for value in values}
        options = [Option(value=value, label=label) for value, label in labels.items()]
        return ControlInfo(
            name=self.name, label=self.label, kind=self.kind, options=options, placeholder=self.placeholder
        )


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    caption: str
    section: str
    """A key of `sections.SECTIONS`."""
    _: KW_ONLY
    order: int = 50
    """Lower comes earlier in its section."""
    by_k: bool = True
    controls: tuple[Control, ...] = ()
    use: Use = "always"
    """What is slow or very large is "on_request": the page has it, but no report, folder or archive."""
    method: Callable[[Findings], Step] | None = None
    """How its numbers were worked out, for the methods paragraph."""


@dataclass(frozen=True)
class Figure(Entry):
    """`draw` takes the result, k (never None) and the view. NumPy and pandas values may stay in what it returns."""

    draw: Callable[[Findings, int, View], Plot]
    applies: Callable[[Findings], bool] = always
    _: KW_ONLY
    width: Width = "half"
    zoomable: bool = False


@dataclass(frozen=True)
class TableEntry(Entry):
    """`make` takes what a figure's `draw` does, and gives plain columns with no index. Groups go in `cluster`."""

    make: Callable[[Findings, int, View], pd.DataFrame]
    applies: Callable[[Findings], bool] = always
    _: KW_ONLY
    place: Place = "normal"
    excerpt: Callable[[Findings, pd.DataFrame], pd.DataFrame] | None = first_rows
    """The part that the report prints. None for a table that is only for a spreadsheet."""
