"""Gives annotations their types."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa

from subtyper.errors import InputError
from subtyper.formats.ids import told_apart
from subtyper.formats.numbers import ABSENT, Decimal, decimal_mark, parse
from subtyper.formats.parts import Column


def typed_frame(columns: list[Column], index: pd.Index, decimal: Decimal | None) -> pd.DataFrame:
    names = told_apart((name for name, _ in columns), "annotation", [])
    typed = {name: _typed(texts, index, decimal) for name, (_, texts) in zip(names, columns, strict=True)}
    return pd.DataFrame(typed, index=index)


def _typed(texts: list[str], index: pd.Index, decimal: Decimal | None) -> pd.Series:
    """Numbers where every value is one, or else text. 007 is a code, and 1,234 is text unless `decimal` settles it."""
    try:
        decimal = decimal_mark(texts[:1000])
    except InputError:
        if decimal is None:
            return pd.Series([text or None for text in texts], index=index, dtype=object)
    values, wordy = parse(pa.array(texts[:50], pa.string()), decimal)
    if not wordy.any():
        values, wordy = parse(pa.array(texts, pa.string()), decimal)
    if wordy.any() or np.isnan(values).all() or any(re.fullmatch(r"0\d+|\d{16,}", text) for text in texts):
        return pd.Series([None if text.lower() in ABSENT else text for text in texts], index=index, dtype=object)
    is_whole = np.all((np.abs(values) < 2**53) & (values == np.rint(values)))
    return pd.Series(values.astype(np.int64) if is_whole else values, index=index)
