"""NumPy and pandas values as the strict JSON that Plotly.js reads."""

import base64
import math
from typing import Any

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Array


def plain(value: Any) -> Any:
    """Vectors become lists, with null for what is not finite. Matrices become Plotly's typed arrays."""
    if isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(f"{value:.7g}") if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, pd.Series | pd.Index | pd.DataFrame):
        value = value.to_numpy()
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "biuf":
        return _typed(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.dtype.kind in "biuU" else plain(value.tolist())
    return list(map(plain, value)) if isinstance(value, list | tuple | range) else value


def _typed(matrix: Array) -> dict[str, str]:
    dtype = "u1" if matrix.dtype in (np.uint8, np.bool_) else "f4"
    data = base64.b64encode(matrix.astype(f"<{dtype}").tobytes()).decode()
    return {"dtype": dtype, "bdata": data, "shape": f"{matrix.shape[0]}, {matrix.shape[1]}"}
