"""A header over a grid of cells, before anything is known of samples and features."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from subtyper.formats import limits
from subtyper.formats.containers.arrays import kept_precision
from subtyper.formats.ids import as_texts
from subtyper.formats.numbers import Decimal, decimal_mark, parse
from subtyper.formats.options import ReadOptions
from subtyper.formats.parts import Column, Places

_BLOCK_ROWS = 128


def threads(most: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(pa.cpu_count(), most))


def span(places: Places) -> slice | Places:
    """A slice where the places allow one, which saves a copy."""
    return slice(places[0], places[-1] + 1) if places[-1] - places[0] + 1 == len(places) else places


@dataclass
class Cells:
    names: list[str]
    numbers: NDArray[Any]
    """Rows x columns, with NaN for a missing value or a word."""
    wordy: NDArray[np.bool_]
    """Cells that are neither a number nor missing."""
    lines: NDArray[np.int64]
    """The number by which the user knows each row, or 0 where the file had a blank or a comment."""
    decimal: Decimal = "point"
    index: pd.Index | None = None
    """A data frame's own row names."""
    stacked: list[Column] = field(default_factory=list)
    """Rows of the header other than the one that names the columns."""
    described: frozenset[int] = frozenset()
    """Places of the columns that the header shows to be no data."""
    n_described_rows: int = 0
    """The first rows, which a layout knows to be no data."""
    id_column: str | None = None
    """The name of the column of ids, where a layout knows it."""
    gaps_are_blank: bool = False
    _typed: list[tuple[NDArray[np.int64], Any]] = field(default_factory=list)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, options: ReadOptions) -> Self:
        n_rows, n_columns = frame.shape
        limits.check_shape(n_rows, n_columns)
        dtypes = frame.dtypes.tolist()
        textual = [place for place, dtype in enumerate(dtypes) if dtype.kind not in "biuf"]
        if textual:
            numeric = np.setdiff1d(np.arange(n_columns), textual)
            numbers = np.empty(frame.shape, kept_precision({dtypes[place] for place in numeric}, frame.size))
            numbers[:, numeric] = frame.iloc[:, numeric].to_numpy(dtype=numbers.dtype, na_value=np.nan)
        else:
            kinds = set(dtypes)
            masked = any(isinstance(dtype, pd.api.extensions.ExtensionDtype) for dtype in kinds)
            precision = kept_precision(kinds, frame.size)
            numbers = frame.to_numpy(precision, na_value=np.nan) if masked else frame.to_numpy(precision)
        names = as_texts(frame.columns)
        table = cls(names, numbers, np.zeros(frame.shape, dtype=bool), np.arange(1, n_rows + 1), index=frame.index)
        if textual:
            cells = as_texts(frame.iloc[:, textual].to_numpy(dtype=object).ravel())
            table.decimal = options.decimal or decimal_mark(cells[:100_000])
            table.fill(np.arange(n_rows), np.array(textual), pa.array(cells, pa.string()), textual, options.missing)
        return table

    def fill(
        self, rows: NDArray[Any], columns: NDArray[Any], cells: Any, as_typed: Sequence[int], missing: Sequence[str]
    ) -> int:
        """Enters texts, given row by row, and returns how many are words.

        Whatever is not a number is kept as typed, and so is all of the columns `as_typed`, where 007 may be an id.
        """
        values, wordy = (array.reshape(len(rows), len(columns)) for array in parse(cells, self.decimal, missing))
        self.numbers[np.ix_(rows, columns)] = values
        self.wordy[np.ix_(rows, columns)] = wordy
        plainly_missing = pc.is_in(cells, pa.array(["", "NA", "NaN"])).to_numpy(zero_copy_only=False)
        kept = (np.isnan(values) & ~plainly_missing.reshape(values.shape)) | np.isin(columns, as_typed)
        at_row, at_column = np.nonzero(kept)
        texts = pc.utf8_trim_whitespace(cells.filter(pa.array(kept.ravel())))
        self._typed.append((columns[at_column] * limits.MAX_ROWS + rows[at_row], texts))
        return int(wordy.sum())

    def texts(self, rows: Any, columns: Any) -> list[str]:
        """Cells as text: along one column, along one row, or at pairs of rows and columns."""
        rows, columns = np.broadcast_arrays(rows, columns)
        places, typed = self._typed_by_place
        wanted = columns * limits.MAX_ROWS + rows
        at = np.searchsorted(places, wanted)
        found = places[at] == wanted
        texts = np.empty(len(rows), dtype=object)
        texts[found] = typed[at[found]]
        texts[~found] = as_texts(self.numbers[rows[~found], columns[~found]])
        return list(texts)

    def move_out(self, rows: Places, columns: Places, transposed: bool) -> NDArray[Any]:
        """These numbers as an array. It may reuse the table's memory, so the table is spent."""
        shape = (len(rows), len(columns))
        is_large = self.numbers.size > limits.LARGEST_COPIED_CELLS
        if shape == self.numbers.shape and (is_large or not transposed):
            return self.numbers.T if transposed else self.numbers
        in_place = self.index is None and (is_large or not transposed)
        if in_place:
            target = self.numbers.ravel()[: shape[0] * shape[1]].reshape(shape)
        else:
            target = np.empty(shape, self.numbers.dtype, order="F" if transposed else "C")

        def copy(start: int) -> None:
            block = slice(start, start + _BLOCK_ROWS)
            target[block] = self.numbers[span(rows[block])][:, span(columns)]

        # In place, each block moves towards the start, over those before it, so they go in order.
        with threads(1 if in_place else 8) as pool:
            list(pool.map(copy, range(0, len(rows), _BLOCK_ROWS)))
        return target.T if transposed else target

    @cached_property
    def _typed_by_place(self) -> tuple[NDArray[np.int64], NDArray[Any]]:
        # One entry past every cell keeps a search within the arrays.
        parts = [*self._typed, (np.array([np.iinfo(np.int64).max]), pa.array([""]))]
        places = np.concatenate([places for places, _ in parts])
        order = np.argsort(places, kind="stable")
        return places[order], np.concatenate([texts.to_numpy(zero_copy_only=False) for _, texts in parts])[order]
