"""Finds the column that names a table's rows."""

from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from subtyper.errors import InputError, listed
from subtyper.formats import vocabulary
from subtyper.formats.ids import as_texts, form
from subtyper.formats.options import named
from subtyper.formats.text.cells import Cells

_LEADING, _TRAILING = 100, 30
_NEARLY_ALL = 0.8


class RowIds(NamedTuple):
    corner: str
    ids: list[str]
    column: int | None
    """None where the ids are not one of the table's columns."""

    @property
    def distinct(self) -> float:
        """The number of different ids, as a share of the rows."""
        return len(set(self.ids) - {""}) / len(self.ids)


def row_ids(table: Cells, rows: NDArray[Any], wanted: str | None) -> RowIds:
    """The first column or a data frame's index, unless it is a counter, a label or data, or another is better."""
    numbered = RowIds("", [str(number) for number in range(1, len(rows) + 1)], None)
    if wanted in table.names:
        return _column(table, rows, table.names.index(wanted))
    if wanted == "none":
        return numbered
    index = table.index
    first = _column(table, rows, 0) if index is None else RowIds(as_texts([index.name])[0], as_texts(index), None)
    if wanted == first.corner:
        return first
    if wanted is not None:
        raise InputError(
            f"{named('id_column')} is '{wanted}', but the columns are {listed(table.names, 10)}.", "bad_option"
        )
    is_no_id = index is None and _is_no_id(table, rows, first)
    return next(_better(table, rows, first, is_no_id), numbered if is_no_id else first)


def is_running(texts: list[str]) -> bool:
    """Whether the texts are 0, 1, 2, ... or 1, 2, 3, ..."""
    return texts[0] in ("0", "1") and all(text == str(number) for number, text in enumerate(texts, int(texts[0])))


def _column(table: Cells, rows: NDArray[Any], place: int) -> RowIds:
    return RowIds(table.names[place], table.texts(rows, place), place)


def _better(table: Cells, rows: NDArray[Any], first: RowIds, is_no_id: bool) -> Iterator[RowIds]:
    if vocabulary.names_samples(first.corner) and not is_running(first.ids):
        return
    is_void = is_no_id or not any(first.ids) or (is_running(first.ids) and vocabulary.is_counter(first.corner))
    # A class of probes or a plate, unlike a patient or a gene that is listed twice.
    is_void |= first.column is not None and first.distinct < 0.5 and not vocabulary.names_ids(first.corner)
    if first.column is None and not is_void:
        return
    is_weak = is_void or not (vocabulary.names_ids(first.corner) or table.wordy[rows, 0].any())
    last = len(table.names) - 1
    places = [
        place
        for place in sorted({*range(min(last, _LEADING)), *range(max(last - _TRAILING, 0), last + 1)})
        if place != first.column
    ]
    wordy = list(compress(places, table.wordy[:, places][rows].mean(axis=0) > 0.5))
    coded = [place for place in places if place in wordy or vocabulary.key(table.names[place]).endswith("id")]

    def called(test: Any, among: list[int]) -> list[RowIds]:
        return [_column(table, rows, place) for place in among if test(table.names[place])]

    samples = called(vocabulary.names_samples, places[:2] * is_void + coded)
    yield from (ids for ids in samples if ids.distinct == 1)
    if is_weak:
        yield from (ids for ids in called(vocabulary.names_subjects, coded) if ids.distinct == 1)
        # Controls are run on each plate under one id.
        yield from (ids for ids in samples if ids.distinct > 0.5)
        features = sorted(called(vocabulary.names_features, wordy), key=lambda ids: ids.distinct < 1)
        yield from (ids for ids in features if ids.distinct > 0.5 or not any(first.ids) or is_no_id)
        neutral = called(vocabulary.names_ids, wordy)
        yield from (ids for ids in neutral if ids.distinct == 1)
        # A row of totals or of units has no name.
        yield from (ids for ids in neutral if ids.distinct > _NEARLY_ALL and first.distinct < 0.5)
    if is_void:
        # mothur calls its samples groups.
        yield from (ids for ids in called(vocabulary.is_label, places[:1]) if ids.distinct == 1 and len(rows) > 2)
        yield from (ids for ids in called(bool, [place for place in wordy if place in places[:1]]) if ids.distinct == 1)


def _is_no_id(table: Cells, rows: NDArray[Any], first: RowIds) -> bool:
    """Whether the first column is a label or a measurement."""
    if any(table.names) and (vocabulary.names_ids(first.corner) or vocabulary.describes_features(first.corner)):
        return False
    distinct = len(set(first.ids))
    if table.wordy[rows, 0].mean() > 0.5:
        return distinct * 2 <= len(rows) and vocabulary.is_label(first.corner)
    numbers = table.numbers[rows, 0]
    numbers = numbers[np.isfinite(numbers)]
    if distinct < 0.9 * len(rows) or not numbers.size or np.any(numbers != np.rint(numbers)):
        return True
    # Counts in no order, beside other counts like them, are data.
    beside = table.numbers[rows[:_LEADING], 1:_LEADING]
    beside = beside[np.isfinite(beside)]
    are_counts = (
        beside.size > 0 and np.all(beside == np.rint(beside)) and beside.min() <= np.median(numbers) <= beside.max()
    )
    if are_counts and np.any(np.diff(numbers) < 0):
        return True
    # S1 beside S2 and S3 is one of them.
    forms = [form(name) for name in table.names[:_LEADING]]
    return bool(first.corner) and forms[0] in forms[1:]
