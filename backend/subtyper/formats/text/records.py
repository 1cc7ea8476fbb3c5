"""A table with a record in each row, such as a mutation or one measurement, read a few columns at a time."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from subtyper.formats import limits
from subtyper.formats.ids import as_texts
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.separator import SEPARATORS

_FIRST_ROWS = 400
# The careful reader is as quick for a file this small.
_SMALL_BYTES = 2**18


@dataclass(frozen=True)
class Coded:
    """A column as its distinct texts, and the place of each row's text among them."""

    levels: NDArray[Any]
    codes: NDArray[np.intp]

    @classmethod
    def of(cls, values: Any) -> "Coded":
        codes, levels = pd.factorize(values, use_na_sentinel=False)
        merged, texts = pd.factorize(np.array(as_texts(levels), dtype=object))
        return cls(np.asarray(texts, dtype=object), merged[codes])

    @property
    def texts(self) -> NDArray[Any]:
        return self.levels[self.codes]


@dataclass
class FrameRecords:
    name: str
    frame: pd.DataFrame

    @cached_property
    def names(self) -> list[str]:
        return as_texts(self.frame.columns)

    @cached_property
    def first_rows(self) -> list[list[str]]:
        return [as_texts(row) for row in self.frame.iloc[:_FIRST_ROWS].to_numpy(dtype=object)]


Records: TypeAlias = Delimited | FrameRecords


def read_columns(table: Records, places: list[int]) -> dict[int, Coded]:
    places = sorted(set(places))
    if isinstance(table, FrameRecords):
        return {place: Coded.of(table.frame.iloc[:, place]) for place in places}
    frame = _quickly(table, places) if table.path.stat().st_size > _SMALL_BYTES else None
    frame = table.texts(places) if frame is None else frame
    return {place: Coded.of(column) for place, (_, column) in zip(places, frame.items(), strict=True)}


def _quickly(text: Delimited, places: list[int]) -> pd.DataFrame | None:
    """None if the file has a comment, a repeated header or a row of another length."""
    names = [str(place) for place in range(len(text.names))]
    wanted = [names[place] for place in sorted({0, *places})]
    types = dict.fromkeys(wanted, pa.dictionary(pa.int32(), pa.string()))
    try:
        table = csv.read_csv(
            pa.OSFile(str(text.path)),
            csv.ReadOptions(column_names=names, skip_rows=text.header.line, block_size=2**23),
            csv.ParseOptions(delimiter=SEPARATORS[text.separator]),
            csv.ConvertOptions(column_types=types, include_columns=wanted),
        )
    except pa.ArrowInvalid:
        return None
    limits.check(table.num_rows, limits.MAX_REPORT_ROWS, "rows", text.name)
    frame: pd.DataFrame = table.to_pandas()
    starts = frame["0"].cat.categories
    is_odd = starts.str.match(r"\s*([#!]|$)").any() or text.names[0] in starts or text.separator == "space"
    return None if is_odd else frame[[names[place] for place in places]]
