"""Arrays that kernels can read a whole vector at a time, without going past the end of a row."""

import math
from typing import Any

import numpy as np

from subtyper.numerics.arrays import Array, Scalar
from subtyper.numerics.jit import inline
from subtyper.numerics.lanes import LANES, keep_rolled, load, store

_LINE_BYTES = 64


def padded(length: int) -> int:
    """A row's width in whole vectors. Their number is odd, since rows a power of two apart share a cache set."""
    return (length + LANES - 1) // LANES * LANES | LANES


def aligned_zeros(shape: tuple[int, ...], dtype: type[np.floating[Any]] = np.float32) -> Array:
    """Starting on a cache line, since a vector that lies across two takes twice as long to load."""
    size = math.prod(shape)
    memory = np.zeros(size + LANES, dtype)
    start = -memory.ctypes.data % _LINE_BYTES // memory.itemsize
    return memory[start : start + size].reshape(shape)


def square(n: int) -> Array:
    """Zeros for the distances between n points, in padded rows."""
    return aligned_zeros((n, padded(n)))


@inline
def add_row(target: Array, factor: Scalar, row: Array) -> None:
    """target += factor * row, for padded rows."""
    keep_rolled()
    for j in range(0, len(row), LANES):
        store(target, j, load(target, j) + factor * load(row, j))
