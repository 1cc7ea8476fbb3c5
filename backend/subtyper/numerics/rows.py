"""An order of samples and features that comes from their values, so that the order in the file cannot break a tie."""

from collections.abc import Callable

import numpy as np

from subtyper.numerics import row_kernels as kernels
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.threads import parallel, slices


def canonical_order(x: Floats, samples: Array, features: Array) -> tuple[Ints, Ints]:
    """Positions of the rows and of the columns of x (n x d, C order, NaN allowed). Names only break ties.

    The keys vary smoothly with the values, so that a last digit lost in saving a file does not reshuffle everything.
    """
    summaries: list[Callable[..., Array]] = [np.count_nonzero, np.fmin.reduce, np.fmax.reduce]
    keys = parallel(lambda summary: summary(x, axis=0), summaries)
    columns = np.lexsort([features, *keys])
    sums = np.concatenate(parallel(lambda part: kernels.project(x[part], columns), slices(len(x), 256)))
    return np.lexsort([samples, sums]), columns


def arranged(x: Floats, rows: Ints, columns: Ints) -> Floats:
    """x[rows][:, columns] as a new array in C order."""
    result = np.empty((len(rows), len(columns)))
    parallel(lambda part: kernels.arrange(x, rows[part], columns, result[part]), slices(len(rows), 256))
    return result


def distinct_rows(x: Floats) -> tuple[Ints, Ints]:
    """The first position of each distinct row, in rising order, and for every row the index of its match there."""
    _, first, match = np.unique(kernels.fingerprints(np.ascontiguousarray(x)), return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[match]


def detected_and_depth(x: Floats) -> tuple[Bools, Floats]:
    """Where x is neither zero nor missing, and each row's total."""
    detected, depth = np.empty(x.shape, np.bool_), np.empty(len(x))

    def fill(rows: slice) -> None:
        known = x[rows] == x[rows]
        np.logical_and(known, x[rows] != 0, out=detected[rows])
        depth[rows] = x[rows].sum(axis=1) if known.all() else np.nansum(x[rows], axis=1)

    parallel(fill, slices(len(x), max(100_000 // x.shape[1], 1)))
    return detected, depth
