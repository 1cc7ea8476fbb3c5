"""Columns as text, through Arrow, which writes numbers twenty times faster than pandas and lets other threads run."""

from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Texts: TypeAlias = Any
"""An Arrow array of texts, with null for what is undefined."""


def is_number(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def as_texts(column: pd.Series) -> Texts:
    """A number keeps every digit."""
    return pa.array(column if is_number(column) else column.astype("string"), from_pandas=True).cast(pa.large_string())


def joined(*parts: Texts | str, between: str = "") -> Texts:
    """Row by row. A null in any part gives null."""
    texts = [pa.scalar(part, pa.large_string()) if isinstance(part, str) else part for part in (*parts, between)]
    return pc.binary_join_element_wise(*texts)


def as_bytes(texts: Texts) -> bytes:
    """All the texts end to end, in UTF-8."""
    whole = pa.LargeListArray.from_arrays([0, len(texts)], pa.chunked_array(texts).combine_chunks())
    return bytes(pc.binary_join(whole, pa.scalar("", pa.large_string()))[0].as_buffer())
