"""Divides a table into ids, annotations and data, and turns it to samples x features."""

import numpy as np

from subtyper.errors import InputError
from subtyper.formats import limits, measures
from subtyper.formats.inference.checks.families import PLAIN
from subtyper.formats.inference.checks.sequence import run_checks
from subtyper.formats.inference.choices import apply_choices
from subtyper.formats.inference.distances import as_distances
from subtyper.formats.inference.drawing import draw
from subtyper.formats.inference.orientation import orient
from subtyper.formats.inference.outline import outline, skip_notes
from subtyper.formats.inference.roles import SEEN, Lines, mark_words
from subtyper.formats.matching import loosely
from subtyper.formats.numbers import is_numeral
from subtyper.formats.options import Axis, named
from subtyper.formats.parts import Column, Context, Parts, picked
from subtyper.formats.text.cells import Cells, span


def read_grid(
    table: Cells, context: Context, layout: str = "table", samples_in: Axis | None = None, is_known: bool = False
) -> Parts:
    """A layout may know the orientation. With `is_known`, the data are exactly the columns that are not described."""
    corner, rows, columns = outline(table, context)
    if not is_known:
        mark_words(rows, columns)
    apply_choices(rows, columns, context)
    skip_notes(rows, columns, context)

    cue = "the layout"
    if samples_in is None and _has_one_set_of_ids(rows, columns):
        samples_in, is_known = "rows", True
    if context.options.samples_in:
        samples_in, cue = context.options.samples_in, "your choice"
    elif samples_in is None:
        samples_in, cue = orient(corner, rows, columns, context, is_frame=layout == "data frame")
    samples, features = (rows, columns) if samples_in == "rows" else (columns, rows)
    limits.check_samples(int(samples.is_data.sum()), samples_in)
    stems = {} if is_known else run_checks(samples, features, context)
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


def _annotations(lines: Lines, across: Lines) -> list[Column]:
    """What these lines, and for rows the header's stack too, say of the data across them."""
    ids = across.named(across.is_data) if lines.are_rows else []
    stacked = [(label, picked(texts, across.data)) for label, texts in lines.table.stacked if lines.are_rows]
    own = [at for at in np.flatnonzero(~lines.is_data).tolist() if at not in lines.aside]
    return [
        *((label, texts) for label, texts in stacked if texts != ids and any(texts)),
        *((lines.names[at].lstrip("#"), lines.texts(at, across.data)) for at in own),
    ]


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
