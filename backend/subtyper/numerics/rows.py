"""Work on the rows of a matrix."""

import numpy as np

from subtyper.numerics import row_kernels as kernels
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices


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


def unit_rows(x: Floats) -> Floats:
    """Each row centred and scaled to length 1; a constant row becomes zeros."""
    centred = x - x.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    centred *= np.divide(1, lengths, out=np.zeros_like(lengths), where=np.ptp(x, axis=1) > 0)[:, None]
    return np.asarray(centred)


def ranks(x: Floats) -> Floats:
    """Ranks within each row, from 1; ties share their mean."""
    result = np.empty(x.shape)
    kernels.average_ranks(
        np.ascontiguousarray(x, dtype=np.float64), np.ascontiguousarray(np.argsort(x, axis=1)), result
    )
    return result


def centres(x: Floats, labels: Ints) -> Floats:
    """Each cluster's mean; zeros for an empty one."""
    from scipy.sparse import csr_array

    shares = 1 / np.bincount(labels)[labels]
    return np.asarray(csr_array((shares, (labels, np.arange(len(x))))) @ x)
