"""Divides a table into ids, annotations and data, and turns it to samples x features."""

import re

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats import limits, measures, vocabulary
from subtyper.formats.inference.choices import apply_choices, require_data
from subtyper.formats.inference.distances import as_distances
from subtyper.formats.inference.drawing import draw
from subtyper.formats.inference.families import PLAIN, mark_families
from subtyper.formats.inference.numeric_annotations import mark_numeric_annotations
from subtyper.formats.inference.odd_features import mark_odd_features
from subtyper.formats.inference.orientation import orient
from subtyper.formats.inference.roles import SEEN, Lines, mark_words
from subtyper.formats.inference.row_ids import is_running, row_ids
from subtyper.formats.inference.strangers import mark_strangers
from subtyper.formats.matching import loosely
from subtyper.formats.numbers import is_numeral
from subtyper.formats.options import Axis, named
from subtyper.formats.parts import Column, Context, Parts, Places, picked
from subtyper.formats.text.cells import Cells, span

_TALLEST_HEADER = 10
_TEST_STATISTICS = ("t", "z")
_SENTENCE = re.compile(r"[:*]|\s\S+\s|^\W*$|^[Ee]nd\b")


def read_grid(
    table: Cells, context: Context, layout: str = "table", samples_in: Axis | None = None, is_known: bool = False
) -> Parts:
    """A layout may know the orientation. With `is_known`, the data are exactly the columns that are not described."""
    corner, rows, columns = _lines(table, context)
    columns.mark(np.flatnonzero(np.isin(columns.places, list(table.described))), "the header says so")
    if not is_known:
        mark_words(rows, columns)
    apply_choices(rows, columns, context)
    _skip_notes(rows, columns, context)

    cue = "the layout"
    if samples_in is None and _has_one_set_of_ids(rows, columns):
        samples_in, is_known = "rows", True
    if context.options.samples_in:
        samples_in, cue = context.options.samples_in, "your choice"
    elif samples_in is None:
        samples_in, cue = orient(corner, rows, columns, context, is_frame=layout == "data frame")
    samples, features = (rows, columns) if samples_in == "rows" else (columns, rows)
    limits.check_samples(int(samples.is_data.sum()), samples_in)
    stems = {} if is_known else _mark_numbers(samples, features, context)
    _refuse_words(rows, columns)

    of_samples = _annotations(features, samples)
    if stems and context.used["quantity"] != PLAIN:
        of_samples.append(
            ("sample_name", [stems.get(at, samples.names[at]) for at in np.flatnonzero(samples.is_data).tolist()])
        )
    parts = Parts(
        layout=layout,
        samples=samples.named(samples.is_data),
        features=features.named(features.is_data),
        samples_in=samples_in,
        cue=cue,
        of_samples=of_samples,
        of_features=_annotations(samples, features),
        gaps_are_blank=table.gaps_are_blank,
        picture=draw(corner, rows, columns),
        values=table.move_out(rows.data, columns.data, transposed=samples_in == "columns"),
    )
    if all(map(measures.has_zero_for_missing, parts.samples[:SEEN])) and (zeros := parts.values == 0).any():
        parts.values = np.where(zeros, np.nan, parts.values)
        context.note("zeros_are_missing", "An intensity of 0 means that no peak was found, and was read as missing.")
    return parts


def _has_one_set_of_ids(rows: Lines, columns: Lines) -> bool:
    """Whether it is square, as distances and correlations are, with the same ids down and across."""
    if rows.is_data.sum() != columns.is_data.sum():
        return False
    down, along = rows.named(rows.is_data), columns.named(columns.is_data)
    if not any(along):
        return as_distances(rows.block(rows.is_data, columns.data), down, along) is not None
    return list(map(loosely, down)) == list(map(loosely, along))


def _mark_numbers(samples: Lines, features: Lines, context: Context) -> dict[int, str]:
    """Takes the lines of numbers that are no data out of it. Returns each sample's name without its quantity."""
    stems = {} if samples.are_rows else mark_families(samples, features, context, are_samples=True)
    samples.chosen.update(stems)
    _mark_by_stack(features if samples.are_rows else samples, context)
    require_data(samples, features)
    mark_numeric_annotations(samples, features, context)
    samples.chosen.difference_update(stems)
    require_data(samples, features)
    if not stems and not (samples.are_rows and samples.table.index is not None):
        mark_strangers(samples, features, context)
    _require_samples(samples)
    if not stems and features.table.index is None:
        mark_families(features, samples, context, are_samples=False)
    mark_odd_features(features, samples, context)
    return stems


def _require_samples(samples: Lines) -> None:
    names = samples.named(samples.is_data)
    if samples.are_rows or samples.chosen or not any(map(measures.is_quantity, samples.names[:SEEN])):
        return
    are_words = (measures.is_only_quantity(name) or name in _TEST_STATISTICS for name in names)
    if all(are_words) and not measures.name_groups(names):
        raise InputError(
            f"The table has no samples: {listed(names)} are quantities or statistics. If it is the file of one sample, "
            f"give the files of all samples together. If these are samples, name them in {named('as_data')}.",
            "no_samples",
        )


def _mark_by_stack(columns: Lines, context: Context) -> None:
    """Columns under a heading such as 'Average' or 'Fold change' hold statistics, whatever their own names."""
    for _, texts in columns.table.stacked:
        cells = picked(texts, columns.places)
        statistics = {cell for cell in set(cells) if measures.is_plainly_statistic(cell)}
        under = np.array([cell in statistics for cell in cells]) & columns.is_data
        if under.any() and (columns.is_data & ~under).any() and len(set(cells)) * 2 <= len(cells) + 2:
            taken = columns.mark(np.flatnonzero(under), "its heading names a statistic", set_aside=True)
            message = f"{len(taken):,} columns under {listed(sorted(statistics))} were set aside as statistics."
            context.note("not_samples", f"{message} To keep one, name it in {named('as_data')}.")


def _annotations(lines: Lines, across: Lines) -> list[Column]:
    """What these lines, and for rows the header's stack too, say of the data across them."""
    ids = across.named(across.is_data) if lines.are_rows else []
    stacked = [(label, picked(texts, across.data)) for label, texts in lines.table.stacked if lines.are_rows]
    own = [at for at in np.flatnonzero(~lines.is_data).tolist() if at not in lines.aside]
    return [
        *((label, texts) for label, texts in stacked if texts != ids and any(texts)),
        *((lines.names[at].lstrip("#"), lines.texts(at, across.data)) for at in own),
    ]


def _lines(table: Cells, context: Context) -> tuple[str, Lines, Lines]:
    """The corner cell, the rows, and the columns other than the ids and the empty margins."""
    rows, id_column = np.flatnonzero(table.lines), context.options.id_column or table.id_column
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
            f"The table has only one column, '{corner[:60]}'. If it has more, set {named('separator')}.", "no_numbers"
        )
    names = [table.names[place] for place in columns]
    down = Lines(table, True, rows, ids, np.ones(len(rows), dtype=bool))
    along = Lines(table, False, np.array(columns), names, np.ones(len(columns), dtype=bool))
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


def _skip_notes(rows: Lines, columns: Lines, context: Context) -> None:
    """Drops the sentences that stand below a table."""
    end, least = len(rows.names), int(rows.is_data.argmax()) + 1
    while end > least and _SENTENCE.search(rows.names[end - 1]) and not any(rows.texts(end - 1, columns.places)):
        end -= 1
    if end < len(rows.names) and rows.table.index is None:
        context.note("rows_skipped", f"Notes below the table were skipped: {listed(rows.names[end:])}.")
        rows.places, rows.names, rows.is_data = rows.places[:end], rows.names[:end], rows.is_data[:end]
        rows.reasons = {at: reason for at, reason in rows.reasons.items() if at < end}
        rows.chosen = {at for at in rows.chosen if at < end}


def _refuse_words(rows: Lines, columns: Lines) -> None:
    table = rows.table
    wordy = table.wordy[span(rows.data)][:, span(columns.data)]
    if not wordy.any():
        return
    at_row, at_column = np.unravel_index(wordy.argmax(), wordy.shape)
    row, column = rows.data[at_row], columns.data[at_column]
    (text,) = table.texts([row], column)
    others = f" Nor are {count - 1:,} other cells." if (count := int(wordy.sum())) > 1 else ""
    mark = f" The decimal mark was read as a {table.decimal}; {named('decimal')} sets it." if is_numeral(text) else ""
    raise InputError(
        f"Row {table.lines[row]} ({rows.named(rows.is_data)[at_row][:60]}), column "
        f"{table.names[column][:60] or column + 1} holds '{text[:60]}', which is not a number.{others}{mark} Correct "
        f"it, or list it in {named('missing')} if it stands for no value.",
        "not_a_number",
    )
