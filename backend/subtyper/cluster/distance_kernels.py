"""Distances that no matrix product gives, and the finishing of those that one does.

A tile holds the rows of a x the rows of b. With `upper` those are the same, and only the upper triangle is needed.
"""

import numpy as np

from subtyper.numerics.arrays import Array, Scalar
from subtyper.numerics.jit import inline, kernel
from subtyper.numerics.lanes import LANES, broadcast, greater, load, magnitude, store
from subtyper.numerics.power import minkowski_term, raise_to

# Below this share of the two squared norms, a distance from the Gram matrix has lost too many digits.
_TRUSTED = 2e-3
_TINY = 1e-37
_TILE = 16


@kernel
def finish_squares(tile: Array, a: Array, b: Array, norms_a: Array, norms_b: Array, upper: bool) -> None:
    """Turn inner products into squared distances, taking differences directly for the pairs that are close."""
    for i in range(len(a)):
        row, doubtful = tile[i], np.int32(0)
        for j in range(len(b)):
            norms = norms_a[i] + norms_b[j]
            row[j] = norms - (row[j] + row[j])
            doubtful = np.int32(doubtful + (row[j] <= np.float32(_TRUSTED) * norms))
        if doubtful > upper:
            for j in range(len(b)):
                if row[j] <= np.float32(_TRUSTED) * (norms_a[i] + norms_b[j]):
                    total = 0.0
                    for f in range(a.shape[1]):
                        total += (a[i, f] - b[j, f]) ** 2
                    row[j] = total
        if upper:
            row[i] = 0


@kernel
def finish_shares(tile: Array, totals_a: Array, totals_b: Array, jaccard: bool) -> None:
    """Turn counts of shared features into Jaccard distances, or else Manhattan distances into Bray-Curtis."""
    for i in range(len(totals_a)):
        for j in range(len(totals_b)):
            total = totals_a[i] + totals_b[j] - (tile[i, j] if jaccard else np.float32(0))
            tile[i, j] = (total - tile[i, j] if jaccard else tile[i, j]) / max(total, np.float32(_TINY))


@inline
def _transpose(rows: Array, panel: Array) -> None:
    for f in range(len(panel)):
        for lane in range(len(rows)):
            panel[f, lane] = rows[lane, f]


@inline
def _term(canberra: bool, a: Scalar, b: Scalar, weight: Scalar) -> Scalar:
    gap = magnitude(a - b)
    return weight * gap / greater(abs(a) + magnitude(b), _TINY) if canberra else gap


@kernel
def sum_terms(a: Array, b: Array, weights: Array, canberra: bool, upper: bool) -> Array:
    """The tile of Manhattan or weighted Canberra distances, in padded rows. Sums are kept for 4 x 16 pairs at once."""
    (n, d), last = a.shape, len(a) - 1
    tile, panel = np.zeros((n, (len(b) + LANES - 1) // LANES * LANES), np.float32), np.zeros((d, LANES), np.float32)
    for j in range(0, len(b), LANES):
        _transpose(b[j : j + LANES], panel)
        for i in range(0, min(j + LANES, n) if upper else n, 4):
            rows = i, min(i + 1, last), min(i + 2, last), min(i + 3, last)
            sum0 = sum1 = sum2 = sum3 = broadcast(np.float32(0))
            for f in range(d):
                values, weight = load(panel, (f, 0)), weights[f]
                sum0 += _term(canberra, a[rows[0], f], values, weight)
                sum1 += _term(canberra, a[rows[1], f], values, weight)
                sum2 += _term(canberra, a[rows[2], f], values, weight)
                sum3 += _term(canberra, a[rows[3], f], values, weight)
            for row, total in zip(rows, (sum0, sum1, sum2, sum3)):  # noqa: B905
                store(tile, (row, j), total)
    return tile


@kernel
def minkowski(a: Array, b: Array, power: float, upper: bool) -> Array:
    """The same for Minkowski distances, in float64, since high powers leave the range of float32."""
    n, d = a.shape
    tile, panel = np.zeros((n, (len(b) + LANES - 1) // LANES * LANES)), np.zeros((d, LANES))
    for j in range(0, len(b), LANES):
        _transpose(b[j : j + LANES], panel)
        for i in range(min(j + LANES, n) if upper else n):
            total = broadcast(0.0)
            for f in range(d):
                total += minkowski_term(magnitude(a[i, f] - load(panel, (f, 0))), power)
            store(tile, (i, j), raise_to(total, 1 / power))
    return tile


@kernel
def mirror(matrix: Array) -> None:
    """Copy the upper triangle onto the lower."""
    n = len(matrix)
    for top in range(0, n, _TILE):
        for j in range(top + 1, n):
            for i in range(top, min(top + _TILE, j)):
                matrix[np.uint64(j), np.uint64(i)] = matrix[np.uint64(i), np.uint64(j)]
