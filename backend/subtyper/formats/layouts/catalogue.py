"""Every layout, in the order in which they are tried.

A layout is a function `read(table, context)` that gives the file's Parts, or None for a file of another kind.
"""

from collections.abc import Callable

import pandas as pd

from subtyper.formats.inference.grid import read_grid
from subtyper.formats.inference.too_many import refuse_too_many_samples
from subtyper.formats.layouts import (
    featurecounts,
    gct,
    geo,
    long,
    maxquant,
    microbiome,
    mutations,
    mwtab,
    perseus,
    unfit,
)
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.cells import Cells
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.records import FrameRecords, Records

TEXT_LAYOUTS: list[Callable[[Delimited, Context], Parts | None]] = [
    gct.read,
    geo.read,
    mwtab.read,
    perseus.read,
    featurecounts.read,
    maxquant.read,
    unfit.read,
    microbiome.read,
]
RECORD_LAYOUTS: list[Callable[[Records, Context], Parts | None]] = [mutations.read, long.read]
"""Those with a record in each row, which may come as text or as a data frame."""


def read_text(text: Delimited, context: Context) -> Parts:
    found = (read(text, context) for read in [*TEXT_LAYOUTS, *RECORD_LAYOUTS])
    if (parts := next(filter(None, found), None)) is None:
        refuse_too_many_samples(text)
        parts = read_grid(read_table(text, context), context)
    context.used["header_row"] = 0 if text.header.is_absent else text.header.line
    if not text.is_sheet:
        context.used.update(separator=text.separator, encoding=text.encoding)
    return parts


def read_frame(frame: pd.DataFrame, context: Context, layout: str, name: str = "The table") -> Parts:
    levels = [level for level in frame.index.names if level is not None and level not in frame]
    if len(levels) > 1 or any(dtype.kind not in "biuf" for dtype in frame.iloc[:0, :100].dtypes):
        records = FrameRecords(name, frame.reset_index(levels) if levels else frame)
        if parts := next(filter(None, (read(records, context) for read in RECORD_LAYOUTS)), None):
            return parts
    return read_grid(Cells.from_frame(frame, context.options), context, layout)
