"""Tables as CSV and as a workbook, with users' text kept as text."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def _defused(value: object) -> object:
    formula = isinstance(value, str) and value.startswith(_FORMULA_STARTS) and not _NUMBER.fullmatch(value)
    return f"'{value}" if formula else value


def to_csv(frame: pd.DataFrame) -> str:
    """The columns, without the index. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    frame = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            frame.isetitem(position, frame.iloc[:, position].map(_defused).to_numpy())
    # With this line ending the csv module quotes a bare carriage return too, so that no text can start a row.
    return frame.to_csv(index=False, header=[str(_defused(name)) for name in frame.columns], lineterminator="\r\n")


def matrix_to_csv(frame: pd.DataFrame) -> bytes:
    """The same for samples x numbers, with the index. Arrow writes numbers twenty times faster than pandas."""
    file = io.BytesIO()
    csv.writer(text := io.StringIO()).writerow(map(_defused, ["sample", *frame.columns]))
    file.write(text.getvalue().encode())
    columns = [pa.array(map(_defused, frame.index), pa.string()), *np.ascontiguousarray(frame.to_numpy().T)]
    options = pyarrow.csv.WriteOptions(include_header=False, eol="\r\n")
    pyarrow.csv.write_csv(pa.table(columns, names=[""] * len(columns)), file, options)
    return file.getvalue()


def to_workbook(sheets: dict[str, pd.DataFrame]) -> bytes:
    import xlsxwriter

    file = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(file, options) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        for name, frame in sheets.items():
            sheet = book.add_worksheet(name)
            for position, (title, column) in enumerate(frame.items()):
                sheet.write_string(0, position, str(title), heading)
                numeric = column.dtype.kind in "iuf"
                # Not `write`, which takes "{=...}" for a formula whatever the options.
                write = (
                    sheet.write_number
                    if numeric
                    else sheet.write_boolean
                    if column.dtype == bool
                    else sheet.write_string
                )
                known = np.flatnonzero(np.isfinite(column) if numeric else column.notna())
                for row, value in zip(known.tolist(), column.iloc[known].tolist(), strict=True):
                    write(row + 1, position, value)
                widest = 10 if numeric else max((len(str(value)) for value in column.head(100)), default=0)
                sheet.set_column(position, position, min(max(widest, len(str(title)) + 2), 90) + 2)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
    return file.getvalue()
