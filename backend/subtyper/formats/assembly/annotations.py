"""Gives annotations their types."""

import re
from datetime import timedelta

import numpy as np
import pandas as pd
import pyarrow as pa

from subtyper.errors import InputError
from subtyper.formats import measures, vocabulary
from subtyper.formats.ids import told_apart
from subtyper.formats.numbers import ABSENT, DAY_ZERO, SERIAL_DATES, Decimal, decimal_mark, parse
from subtyper.formats.parts import Column

_TITLED = re.compile(r"([^:|]+):([^|]*)")
_MOST_TITLES = 30


def typed_frame(columns: list[Column], index: pd.Index, decimal: Decimal | None) -> pd.DataFrame:
    columns = [each for column in columns for each in _untitled(*column)]
    names = told_apart((name for name, _ in columns), "annotation", [])
    typed = {name: _typed(texts, index, decimal) for name, (_, texts) in zip(names, columns, strict=True)}
    return pd.DataFrame(typed, index=index)


def _untitled(name: str, texts: list[str]) -> list[Column]:
    """Cells such as `Sex: F | Diet: fat` name their own annotations, as in mwTab and Clustergrammer."""
    if vocabulary.key(name) not in ("", "factors") or not all(_TITLED.match(text) for text in texts):
        return [(name, _as_dates(texts) if measures.is_date(name) else texts)]
    cells = [{title.strip(): value.strip() for title, value in _TITLED.findall(text)} for text in texts]
    titles = dict.fromkeys(title for cell in cells for title in cell)
    if len(titles) > _MOST_TITLES or not all(next(iter(titles)) in cell for cell in cells):
        return [(name, texts)]
    return [(title, [cell.get(title, "") for cell in cells]) for title in titles]


def _as_dates(texts: list[str]) -> list[str]:
    """Dates that a spreadsheet saved as its numbers for them."""
    if not all(text.isdecimal() and int(text[:9]) in SERIAL_DATES for text in texts if text):
        return texts
    return [text and (DAY_ZERO + timedelta(int(text))).date().isoformat() for text in texts]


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
