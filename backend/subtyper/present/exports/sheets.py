"""Tables as CSV, with users' text kept as text.

Arrow turns numbers into text twenty times faster than pandas. Its own CSV writer would put every text in quotes.
"""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from subtyper.numerics.threads import parallel, slices

Texts: TypeAlias = Any
"""An Arrow array of texts."""

_FORMULA = r"^[=+\-@\t\r]"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# A bare carriage return is quoted too, so that no text can start a row.
_NEEDS_QUOTES = r'[,"\r\n]'
# Threads share the blocks. A few at a time are in memory: the markers of a methylation array are half a gigabyte.
CELLS_IN_A_BLOCK, BLOCKS_AT_ONCE = 100_000, 32


def _text(text: str) -> Any:
    return pa.scalar(text, pa.large_string())


def _joined(*parts: Texts | str, between: str = "") -> Texts:
    """Row by row."""
    return pc.binary_join_element_wise(*(_text(part) if isinstance(part, str) else part for part in (*parts, between)))


def _fields(column: pd.Series) -> Texts:
    """A number keeps every digit."""
    is_number = column.dtype.kind in "iuf"
    is_plain = is_number or pd.api.types.infer_dtype(column) == "string"
    values = pa.array(column if is_plain else column.astype("string"), from_pandas=True)
    texts = values.cast(pa.large_string()).fill_null("")
    if is_number or not pc.any(pc.match_substring_regex(texts, f"{_FORMULA}|{_NEEDS_QUOTES}")).as_py():
        return texts
    formula = pc.and_not(pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER))
    texts = pc.if_else(formula, _joined("'", texts), texts)
    quoted = _joined('"', pc.replace_substring(texts, '"', '""'), '"')
    return pc.if_else(pc.match_substring_regex(texts, _NEEDS_QUOTES), quoted, texts)


def _header(names: list[object]) -> bytes:
    return (",".join(_fields(pd.Series(map(str, names))).to_pylist()) + "\r\n").encode()


def _lines(columns: list[Texts]) -> bytes:
    lines = pa.chunked_array(_joined(_joined(*columns, between=","), "\r\n")).combine_chunks()
    return bytes(pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), _text(""))[0].as_buffer())


def _blocks(frame: pd.DataFrame) -> list[pd.DataFrame]:
    return [frame.iloc[rows] for rows in slices(len(frame), 1 + CELLS_IN_A_BLOCK // frame.shape[1])]


def csv_pieces(frame: pd.DataFrame) -> Iterator[bytes]:
    """The columns, without the index. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    yield _header(list(frame.columns))
    blocks = _blocks(frame)
    for some in slices(len(blocks), BLOCKS_AT_ONCE):
        yield from parallel(lambda block: _lines([_fields(column) for _, column in block.items()]), blocks[some])


def csv_bytes(frame: pd.DataFrame) -> bytes:
    return b"".join(csv_pieces(frame))


def to_csv(frame: pd.DataFrame) -> str:
    return csv_bytes(frame).decode()


def matrix_pieces(frame: pd.DataFrame) -> Iterator[bytes]:
    """The same for samples x numbers, with the index. It goes row by row, as there can be very many columns."""

    def lines(block: pd.DataFrame) -> bytes:
        numbers = _fields(pd.Series(block.to_numpy().ravel()))
        rows = pa.LargeListArray.from_arrays(np.arange(len(block) + 1) * block.shape[1], numbers)
        return _lines([_fields(pd.Series(block.index)), pc.binary_join(rows, _text(","))])

    yield _header(["sample", *frame.columns])
    yield from parallel(lines, _blocks(frame))
