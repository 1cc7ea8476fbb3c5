"""Tables as CSV, with users' text kept as text."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subtyper.numerics.threads import parallel, slices
from subtyper.present.exports.cells import Texts, as_bytes, as_texts, is_number, joined

_FORMULA = r"^[=+\-@\t\r]"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# A bare carriage return is quoted too, so that no text can start a row.
_NEEDS_QUOTES = r'[,"\r\n]'
CELLS_AT_ONCE = 100_000


def _fields(column: pd.Series) -> Texts:
    texts = as_texts(column).fill_null("")
    if is_number(column) or not pc.any(pc.match_substring_regex(texts, f"{_FORMULA}|{_NEEDS_QUOTES}")).as_py():
        return texts
    formula = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))
    texts = pc.if_else(formula, joined("'", texts), texts)
    quoted = joined('"', pc.replace_substring(texts, '"', '""'), '"')
    return pc.if_else(pc.match_substring_regex(texts, _NEEDS_QUOTES), quoted, texts)


def _header(names: list[object]) -> bytes:
    return (",".join(_fields(pd.Series(map(str, names))).to_pylist()) + "\r\n").encode()


def _lines(columns: list[Texts]) -> bytes:
    return as_bytes(joined(joined(*columns, between=","), "\r\n"))


def _blocks(frame: pd.DataFrame) -> list[pd.DataFrame]:
    return [frame.iloc[rows] for rows in slices(len(frame), 1 + CELLS_AT_ONCE // frame.shape[1])]


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """The columns, without the index. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    lines = parallel(lambda block: _lines([_fields(column) for _, column in block.items()]), _blocks(frame))
    return b"".join([_header(list(frame.columns)), *lines])


def to_csv(frame: pd.DataFrame) -> str:
    return csv_bytes(frame).decode()


def matrix_to_csv(frame: pd.DataFrame) -> bytes:
    """The same for samples x numbers, with the index. It goes row by row, as there can be very many columns."""

    def lines(block: pd.DataFrame) -> bytes:
        numbers = _fields(pd.Series(block.to_numpy().ravel()))
        rows = pa.LargeListArray.from_arrays(np.arange(len(block) + 1) * block.shape[1], numbers)
        return _lines([_fields(pd.Series(block.index)), pc.binary_join(rows, pa.scalar(",", pa.large_string()))])

    return b"".join([_header(["sample", *frame.columns]), *parallel(lines, _blocks(frame))])
