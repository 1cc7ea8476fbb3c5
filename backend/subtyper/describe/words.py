"""Reads the names and values of annotations."""

import re

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Floats, Ints

_UNKNOWN = re.compile(
    r"|\[.*\]|na|n/a|nan|null|missing|unk|unknown|not (available|reported|known|applicable)|'?-+|[.?]", re.IGNORECASE
)


def words_of(name: str) -> list[str]:
    """The words and numbers of a column's name, whether they are joined by marks or by capitals."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower())


def levels_of(column: pd.Series) -> tuple[Ints, list[str]]:
    """Each sample's level, and the levels in order, as a user would type them. "Unknown" and the like are -1."""
    codes, values = pd.factorize(column.to_numpy(), sort=True)
    names = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in values]
    known = np.array([not _UNKNOWN.fullmatch(name.strip()) for name in names], dtype=bool)
    renumbered = np.append(np.where(known, known.cumsum() - 1, -1), -1)
    return renumbered[codes], [name for name, keep in zip(names, known, strict=True) if keep]


def numbers_of(column: pd.Series) -> Floats:
    """NaN for whatever is no finite number."""
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def holds_numbers(column: pd.Series) -> bool:
    """Also where "[Not Available]" has made text of the column."""
    if pd.api.types.is_numeric_dtype(column):
        return True
    values = [str(value).strip() for value in pd.unique(column.to_numpy()) if pd.notna(value)]
    known = [value for value in values if not _UNKNOWN.fullmatch(value)]
    return bool(known) and all(re.fullmatch(r"[-+]?\d*\.?\d+", value) for value in known)
