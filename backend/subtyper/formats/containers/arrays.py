"""Arrays of numbers, dense or sparse, whose ids come beside them."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from subtyper.errors import InputError
from subtyper.formats import limits
from subtyper.formats.ids import as_columns, as_texts
from subtyper.formats.options import Axis
from subtyper.formats.parts import Parts


def is_sparse(values: object) -> bool:
    """Without importing SciPy, which is slow."""
    return hasattr(values, "tocsc")


def dense(values: Any) -> Any:
    return values.toarray() if is_sparse(values) else values


def kept_precision(dtypes: Collection[Any], n_cells: int) -> type[np.floating[Any]]:
    is_narrow = all(isinstance(dtype, np.dtype) and dtype.itemsize <= 4 for dtype in dtypes)
    is_exact = all(dtype.kind == "f" for dtype in dtypes) or n_cells > limits.LARGEST_PARSED_AS_FLOAT64_CELLS
    return np.float32 if is_narrow and is_exact and n_cells > limits.LARGEST_COPIED_CELLS else np.float64


def array_parts(
    layout: str,
    values: Any,
    rows: pd.DataFrame | None = None,
    columns: pd.DataFrame | None = None,
    samples_in: Axis = "rows",
) -> Parts:
    """`rows` and `columns` have the ids as their index, and any annotations. Without them the lines are numbered."""
    values = _as_floats(values)
    sides = [
        pd.DataFrame(index=range(length)) if side is None else side
        for side, length in zip((rows, columns), values.shape, strict=True)
    ]
    if values.shape != tuple(map(len, sides)):
        raise InputError(
            f"The matrix has {values.shape[0]:,} rows and {values.shape[1]:,} columns, but there are "
            f"{len(sides[0]):,} and {len(sides[1]):,} ids for them. Give the ids that were saved with it.",
            "bad_layout",
        )
    samples, features = sides if samples_in == "rows" else sides[::-1]
    ids = as_texts(samples.index), as_texts(features.index)
    values = values if samples_in == "rows" else values.T
    return Parts(layout, values, *ids, samples_in, "the layout", as_columns(samples), as_columns(features))


def _as_floats(values: Any) -> Any:
    if values.ndim != 2 or 0 in values.shape or values.dtype.kind not in "biuf":
        found = f"{values.dtype} with the shape {values.shape}"
        raise InputError(f"Expected numbers in rows and columns, not {found}.", "no_numbers")
    n_cells = values.shape[0] * values.shape[1]
    limits.check_shape(min(values.shape), 1, values.nnz if is_sparse(values) else n_cells)
    limits.check(max(values.shape), limits.MAX_ROWS, "rows or columns")
    precision = kept_precision([values.dtype], n_cells)
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(precision), np.nan)
    if not is_sparse(values):
        return np.asarray(values, precision)
    from scipy import sparse

    # A copy, since the user's own must not be sorted or cast.
    values = sparse.csc_array(values, copy=values.format == "csc")
    if n_cells <= limits.LARGEST_MADE_DENSE_CELLS:
        return values.astype(precision).toarray()
    if not np.isfinite(values.data).all():
        raise InputError("A large sparse matrix cannot hold missing or infinite values. Replace them.", "not_a_number")
    is_exact = np.array_equal(narrow := values.data.astype(np.float32, copy=False), values.data)
    values.data = narrow if is_exact else values.data.astype(np.float64, copy=False)
    return values
