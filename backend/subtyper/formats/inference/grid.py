"""Divides a table into ids, annotations and data, and turns it to samples x features."""

import re

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats import vocabulary
from subtyper.formats.inference.numeric_annotations import mark_numeric_annotations
from subtyper.formats.inference.orientation import Outline, orient
from subtyper.formats.inference.roles import SEEN, Lines, mark_words
from subtyper.formats.inference.row_ids import is_running, row_ids
from subtyper.formats.numbers import is_numeral
from subtyper.formats.options import Axis
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.cells import Cells, Places, span

_SENTENCE = re.compile(r"[:*]|\s\S+\s|^\W*$|^[Ee]nd\b")


def read_grid(
    table: Cells,
    context: Context,
    layout: str = "table",
    samples_in: Axis | None = None,
    annotated: tuple[Places, Places] | None = None,
) -> Parts:
    """A layout may know the orientation, and which rows and columns, counted past the ids, are annotation."""
    options = context.options
    corner, rows, columns = _lines(table, context, options.id_column if annotated is None else table.names[0])
    if annotated is None:
        mark_words(rows, columns)
    else:
        rows.is_data[annotated[0]] = columns.is_data[annotated[1]] = False
    _apply_choices(rows, columns, context)
    _skip_notes(rows, columns, context)

    cue = "the layout"
    if samples_in is None and rows.named(rows.is_data) == columns.named(columns.is_data):
        samples_in = "rows"
    if options.samples_in:
        samples_in, cue = options.samples_in, "your choice"
    elif samples_in is None:
        samples_in, cue = orient(_outline(corner, rows, columns, layout == "data frame"), context)
    samples, features = (rows, columns) if samples_in == "rows" else (columns, rows)
    if annotated is None:
        mark_numeric_annotations(samples, features, context)
        _apply_choices(rows, columns, context)
    _refuse_words(rows, columns)

    def annotations(lines: Lines, across: Lines) -> list[tuple[str, list[str]]]:
        return [(lines.names[at].lstrip("#"), lines.texts(at, across.data)) for at in np.flatnonzero(~lines.is_data)]

    return Parts(
        layout=layout,
        samples=samples.named(samples.is_data),
        features=features.named(features.is_data),
        samples_in=samples_in,
        cue=cue,
        of_samples=annotations(features, samples),
        of_features=annotations(samples, features),
        gaps_are_blank=table.gaps_are_blank,
        values=table.move_out(rows.data, columns.data, transposed=samples_in == "columns"),
    )


def _lines(table: Cells, context: Context, id_column: str | None) -> tuple[str, Lines, Lines]:
    """The corner cell, the rows, and the columns other than the ids and the empty margins."""
    rows = np.flatnonzero(table.lines)
    if not len(rows) or not table.names:
        raise InputError("The table has a header but no values.", "empty")
    corner, ids, id_place = row_ids(table, rows, id_column)
    context.used["id_column"] = corner if id_place is not None or table.index is not None else "none"
    if id_column is None and table.index is None:
        _report_ids(table, corner, id_place, rows, context)
    is_void = [
        not name and np.isnan(table.numbers[row]).all() and not table.wordy[row].any()
        for row, name in zip(rows, ids, strict=True)
    ]
    if not all(is_void):
        rows, ids = rows[~np.array(is_void)], [name for name, void in zip(ids, is_void, strict=True) if not void]
    columns = [
        place
        for place, name in enumerate(table.names)
        if place != id_place and (name or _says_something(table.texts(rows, place)))
    ]
    if not columns:
        raise InputError(
            f"The table has only one column, '{corner[:60]}'. If it has more, set separator.", "no_numbers"
        )
    names = [table.names[place] for place in columns]
    return (
        corner,
        Lines(table, True, rows, ids, np.ones(len(rows), dtype=bool)),
        Lines(table, False, np.array(columns), names, np.ones(len(columns), dtype=bool)),
    )


def _says_something(texts: list[str]) -> bool:
    return any(texts) and not is_running(texts)


def _report_ids(table: Cells, corner: str, place: int | None, rows: Places, context: Context) -> None:
    if place is None:
        context.note("no_ids", "No column names the rows, so they were numbered. id_column corrects this.")
    elif not vocabulary.names_ids(corner) and not table.wordy[rows, place].any():
        context.note(
            "numeric_ids", f"The numbers in '{corner}' were taken as ids. If they are data, set id_column to none."
        )


def _apply_choices(rows: Lines, columns: Lines, context: Context) -> None:
    for chosen, is_data in (context.options.as_annotation, False), (context.options.as_data, True):
        if not chosen:
            continue
        if absent := set(chosen) - {*rows.names, *columns.names}:
            raise InputError(f"The table has no row or column named {listed(sorted(absent))}.", "bad_option")
        for lines in rows, columns:
            lines.is_data[np.isin(lines.names, chosen)] = is_data
    if not rows.is_data.any() or not columns.is_data.any():
        raise InputError(
            f"The table has no data: its columns ({listed(columns.names)}) hold words or are named like annotations. "
            "If it describes the samples, give it as annotations. If a column is data, name it in as_data.",
            "no_numbers",
        )


def _skip_notes(rows: Lines, columns: Lines, context: Context) -> None:
    """Drops the sentences that stand below a table."""
    end, least = len(rows.names), int(rows.is_data.argmax()) + 1
    while end > least and _SENTENCE.search(rows.names[end - 1]) and not any(rows.texts(end - 1, columns.places)):
        end -= 1
    if end < len(rows.names) and rows.table.index is None:
        context.note("rows_skipped", f"Notes below the table were skipped: {listed(rows.names[end:])}.")
        rows.places, rows.names, rows.is_data = rows.places[:end], rows.names[:end], rows.is_data[:end]


def _outline(corner: str, rows: Lines, columns: Lines, is_frame: bool) -> Outline:
    return Outline(
        corner=corner,
        rows=rows.named(rows.is_data),
        columns=columns.named(columns.is_data),
        label_rows=rows.labels(columns.data),
        label_columns=columns.labels(rows.data[:SEEN]),
        word_columns=columns.named(~columns.is_data),
        is_frame=is_frame,
    )


def _refuse_words(rows: Lines, columns: Lines) -> None:
    table = rows.table
    wordy = table.wordy[span(rows.data)][:, span(columns.data)]
    if not wordy.any():
        return
    at_row, at_column = np.unravel_index(wordy.argmax(), wordy.shape)
    row, column = rows.data[at_row], columns.data[at_column]
    (text,) = table.texts([row], column)
    others = f" Nor are {count - 1:,} other cells." if (count := int(wordy.sum())) > 1 else ""
    mark = f" The decimal mark was read as a {table.decimal}; decimal sets it." if is_numeral(text) else ""
    raise InputError(
        f"Row {table.lines[row]} ({rows.named(rows.is_data)[at_row][:60]}), column "
        f"{table.names[column][:60] or column + 1} holds '{text[:60]}', which is not a number.{others}{mark} Correct "
        "it, list it in missing, or name its row or column in as_annotation.",
        "not_a_number",
    )
