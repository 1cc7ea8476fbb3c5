"""A table's rows and columns, without its ids, its empty margins and the notes below it."""

import re

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats import vocabulary
from subtyper.formats.inference.roles import Lines
from subtyper.formats.inference.row_ids import is_running, row_ids
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Places
from subtyper.formats.text.cells import Cells

_TALLEST_HEADER = 10
_SENTENCE = re.compile(r"[:*]|\s\S+\s|^\W*$|^[Ee]nd\b")


def outline(table: Cells, context: Context) -> tuple[str, Lines, Lines]:
    """The corner cell, the rows, and the columns other than the ids and the empty margins."""
    rows, id_column = np.flatnonzero(table.lines), context.options.id_column or table.id_column
    if not len(rows) or not table.names:
        raise InputError("The table has a header but no values.", "empty")
    corner, ids, id_place = row_ids(table, rows, id_column)
    context.used["id_column"] = corner if id_place is not None or table.index is not None else "none"
    if id_column is None and table.index is None:
        _report_ids(table, corner, id_place, rows, context)
    is_void = [not name and _is_void(table, int(row)) for row, name in zip(rows, ids, strict=True)]
    if not all(is_void):
        rows, ids = rows[~np.array(is_void)], [name for name, void in zip(ids, is_void, strict=True) if not void]
    columns = [
        place
        for place, name in enumerate(table.names)
        if place != id_place and (name or _says_something(table.texts(rows, place)))
    ]
    if not columns:
        raise InputError(
            f"The table has only one column, '{corner[:60]}'. If it has more, set {named('separator')}.", "no_numbers"
        )
    names = [table.names[place] for place in columns]
    down = Lines(table, True, rows, ids, np.ones(len(rows), dtype=bool))
    along = Lines(table, False, np.array(columns), names, np.ones(len(columns), dtype=bool))
    along.mark(np.flatnonzero(np.isin(columns, list(table.described))), "the header says so")
    down.mark(range(min(table.n_described_rows, len(rows))), "the header says so")
    if id_place and id_place * 3 < len(columns) and table.index is None:
        along.mark(np.flatnonzero(along.places < id_place), "it stands before the ids")
    # pandas, and many people, give the ids' name a row of its own below the header.
    for at in range(min(len(rows) - 1, _TALLEST_HEADER)):
        if (
            vocabulary.names_ids(ids[at])
            and not vocabulary.is_counter(ids[at])
            and not any(down.texts(at, along.places))
        ):
            down.mark([at], "it names the rows below it", set_aside=True)
    return corner, down, along


def _is_void(table: Cells, row: int) -> bool:
    """Whether it is empty, but for a note or a rule at its start."""
    return bool(np.isnan(table.numbers[row]).all() and not table.wordy[row, 1:].any())


def _says_something(texts: list[str]) -> bool:
    return any(texts) and not is_running(texts)


def _report_ids(table: Cells, corner: str, place: int | None, rows: Places, context: Context) -> None:
    if place is None:
        context.note("no_ids", f"No column names the rows, so they were numbered. {named('id_column')} corrects this.")
    elif not vocabulary.names_ids(corner) and not table.wordy[rows, place].any():
        context.note(
            "numeric_ids",
            f"The numbers in '{corner}' were taken as ids. If they are data, set {named('id_column')} to none.",
        )


def skip_notes(rows: Lines, columns: Lines, context: Context) -> None:
    """Drops the sentences that stand below a table."""
    end, least = len(rows.names), int(rows.is_data.argmax()) + 1
    while end > least and _SENTENCE.search(rows.names[end - 1]) and not any(rows.texts(end - 1, columns.places)):
        end -= 1
    if end < len(rows.names) and rows.table.index is None:
        context.note("rows_skipped", f"Notes below the table were skipped: {listed(rows.names[end:])}.")
        rows.places, rows.names, rows.is_data = rows.places[:end], rows.names[:end], rows.is_data[:end]
        rows.reasons = {at: reason for at, reason in rows.reasons.items() if at < end}
        rows.chosen = {at for at in rows.chosen if at < end}
