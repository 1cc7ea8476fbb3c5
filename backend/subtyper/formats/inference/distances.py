"""Tells a square matrix of distances between samples, such as UniFrac, from a table of features."""

from typing import Any

import numpy as np

from subtyper.formats.matching import loosely

_FEWEST = 3
# Files round their distances, but both halves alike.
_TOLERANCE = 1e-6


def as_distances(values: Any, rows: list[str], columns: list[str]) -> Any:
    """The full symmetric matrix, or None if these are no distances. One triangle is enough."""
    if not isinstance(values, np.ndarray) or len(rows) != len(columns) or len(rows) < _FEWEST:
        return None
    if np.nan_to_num(np.abs(values.diagonal())).max() > _TOLERANCE:
        return None
    if any(columns) and rows != columns and list(map(loosely, rows)) != list(map(loosely, columns)):
        return None
    full = np.where(np.isnan(values), values.T, values)
    if not np.triu(full).any() or not np.tril(full).any():
        full = full + full.T
    np.fill_diagonal(full, 0)
    is_symmetric = np.allclose(full, full.T, rtol=_TOLERANCE, atol=_TOLERANCE)
    # A graph of zeros and ones says who is linked, not who is far.
    return (full + full.T) / 2 if is_symmetric and full.min() >= 0 and not np.isin(full, (0, 1)).all() else None
