"""A table of any size, dense or sparse, a few columns at a time, so that no second copy of it is made."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.threads import parallel, slices

Matrix: TypeAlias = Any
"""(n_samples, n_features): a NumPy array in either order and precision, or a SciPy csc_array."""


# A block stays in the processor's cache, and its rows are long enough to be read at full speed.
_CELLS, _FEWEST_COLUMNS = 2**18, 64


def dense(x: Matrix) -> Array:
    return x if isinstance(x, np.ndarray) else np.asarray(x.toarray())


def doubles(x: Matrix, copy: bool = True) -> Floats:
    """Dense and in C order. Without `copy`, it is x itself if that is so already."""
    return np.array(dense(x), np.float64, order="C", copy=copy or None)


def columns_of(x: Matrix, columns: Ints) -> Array:
    """A dense copy of them. In C order, `take` is three times as quick as an index."""
    return x.take(columns, axis=1) if isinstance(x, np.ndarray) and x.flags.c_contiguous else dense(x[:, columns])


def column_blocks(x: Matrix) -> list[slice]:
    return slices(x.shape[1], max(_CELLS // max(x.shape[0], 1), _FEWEST_COLUMNS))


def by_columns(x: Matrix, summary: Callable[[Floats], Array]) -> Array:
    """`summary` of each block, which it may overwrite, joined along the last axis."""
    return np.concatenate(parallel(lambda columns: summary(doubles(x[:, columns])), column_blocks(x)), axis=-1)


def in_place(x: Floats, change: Callable[[Floats, slice], object]) -> None:
    """Calls `change` with views that cover x, each one stretch of memory, and with the columns that they hold."""
    if x.flags.c_contiguous:
        parallel(lambda rows: change(x[rows], slice(None)), slices(len(x), max(_CELLS // x.shape[1], 1)))
    else:
        parallel(lambda columns: change(x[:, columns], columns), column_blocks(x))


def variances(x: Matrix) -> Floats:
    """Of each column; exactly zero for a constant one."""
    return by_columns(x, block_variances)


def block_variances(block: Floats) -> Floats:
    """The block is overwritten."""
    with np.errstate(over="ignore", invalid="ignore"):
        block -= block[0].copy()
        return np.asarray(np.einsum("ij,ij->j", block, block) / len(block) - block.mean(axis=0) ** 2).clip(0)
