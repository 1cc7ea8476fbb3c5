"""Writes each sheet of a workbook as tab-separated text, so that one reader serves both.

Only here is it known which cells are numbers, so every number leaves with a decimal point and no date format.
"""

import csv
import datetime as dt
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from subtyper.formats import limits
from subtyper.formats.numbers import DAY_ZERO, Decimal, readings

_Rows: TypeAlias = list[list[Any]]
_TIMES = (dt.date, dt.time, dt.timedelta)
# Excel counts a 29 February 1900, which never was.
_FIRST_TRUE_DAY = 61
# No study has dates before 1920, so most of a line's dates being this early shows that they are numbers.
_EARLIEST_DATE = 7300
_MARKED = re.compile(r"[-+−]?[\d.,]*\d[.,]\d[\d.,]*%?")
_COMPARED = 50


def sheets(
    path: Path, name: str, new_file: Callable[[], Path], decimal: Decimal | None, has_merges: bool
) -> Iterator[tuple[str, Path]]:
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            if sheet.end is None:
                continue
            limits.check((sheet.end[0] + 1) * (sheet.end[1] + 1), limits.MAX_WORKBOOK_CELLS, "cells in a sheet", name)
            rows: _Rows = sheet.to_python(skip_empty_area=False)
            others = [(at, place) for at, row in enumerate(rows) for place, cell in enumerate(row) if _is_other(cell)]
            _undo_date_formats(rows, [(at, place) for at, place in others if isinstance(rows[at][place], _TIMES)])
            _settle_numerals(rows, [cell for cell in others if _MARKED.fullmatch(str(rows[cell[0]][cell[1]]))], decimal)
            _fill_merged(rows, (sheet.merged_cell_ranges or []) if has_merges else [])
            with (copy := new_file()).open("w", encoding="utf-8", newline="") as text:
                csv.writer(text, delimiter="\t").writerows(map(_as_shown, row) for row in rows)
            yield about.name, copy


def _is_other(cell: object) -> bool:
    return not isinstance(cell, float | int) and cell != ""


def _as_shown(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.isoformat() if isinstance(cell, dt.date) else str(cell)


def _fill_merged(rows: _Rows, ranges: list[Any]) -> None:
    """A merged cell stands for all that it covers, unless it is a title or a note, alone on its row."""
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]):
            continue
        if sum(cell != "" for cell in rows[top]) > 1 or left == right:
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])


def _serial(cell: Any) -> float:
    """The number that a spreadsheet keeps for a date or a time."""
    if isinstance(cell, dt.time):
        cell = dt.datetime.combine(DAY_ZERO, cell) - DAY_ZERO
    if isinstance(cell, dt.timedelta):
        return cell / dt.timedelta(days=1)
    moment = cell if isinstance(cell, dt.datetime) else dt.datetime.combine(cell, dt.time())
    days = (moment - DAY_ZERO) / dt.timedelta(days=1)
    return round(days - (days < _FIRST_TRUE_DAY), 8)


def _undo_date_formats(rows: _Rows, dated: list[tuple[int, int]]) -> None:
    """A date among numbers, both along its row and down its column, is a number that was given a date's format."""
    if not dated:
        return
    lines: dict[tuple[int, int], list[Any]] = {}
    for at, place in dated:
        for line in (0, at), (1, place):
            lines.setdefault(line, []).append(rows[at][place])
    holds_numbers, holds_dates = {}, {}
    for (axis, at), dates in lines.items():
        cells = [row[at] for row in rows] if axis else rows[at]
        n_numbers = sum(isinstance(cell, float | int) for cell in cells)
        days = [_serial(cell) for cell in dates if isinstance(cell, dt.date)]
        is_early = len(dates) > 2 and bool(days) and median(days) < _EARLIEST_DATE
        holds_dates[axis, at] = len(dates) > n_numbers and not is_early
        holds_numbers[axis, at] = (n_numbers + len(dates)) * 2 > sum(cell != "" for cell in cells)
    for at, place in dated:
        if all(holds_numbers[line] and not holds_dates[line] for line in ((0, at), (1, place))):
            rows[at][place] = _serial(rows[at][place])


def _settle_numerals(rows: _Rows, typed: list[tuple[int, int]], decimal: Decimal | None) -> None:
    """Text cells such as 8,206 become numbers, by the mark that others show or the size of the numbers near them."""
    found = {(at, place): readings(rows[at][place]) for at, place in typed if isinstance(rows[at][place], str)}
    votes = Counter(next(iter(values)) for values in found.values() if len(values) == 1)
    if decimal is None and not votes:
        for (_, place), values in [item for item in found.items() if len(item[1]) == 2][:_COMPARED]:
            if sizes := [abs(row[place]) for row in rows[:1000] if isinstance(row[place], float) and row[place]]:
                misfits = {mark: abs(math.log(abs(value) / median(sizes))) for mark, value in values.items()}
                votes[min(misfits, key=misfits.__getitem__)] += 1
    mark = decimal or next((mark for mark, _ in votes.most_common()), None)
    for (at, place), values in found.items():
        # 1.10 is left as typed, for it may be an id.
        if mark in values and (mark == "comma" or "," in rows[at][place]):
            rows[at][place] = values[mark]
