"""Multiplicative updates for the Kullback-Leibler divergence, in one pass over the values for each iteration.

The model is v ≈ h @ w, with v (n, d), h (n, k) and w (k, d), all float32. Rows are padded, and n is a multiple of four:
four samples share each load of w. Each factor first repeats part of its last step, and is updated from there.
"""

import numpy as np

from subtyper.numerics.arrays import Array, Scalar
from subtyper.numerics.jit import inline, kernel
from subtyper.numerics.lanes import LANES, broadcast, greater, keep_rolled, lesser, load, store, sum_of_lanes

ROWS = 4
# For values of about 1. A factor of zero could never grow again, and products of smaller ones would be subnormal.
FLOOR = np.float32(1e-9)
# The share of its last step that a factor takes again, and the most that this may multiply it by.
_MOMENTUM, _LONGEST = np.float32(0.85), np.float32(2)


@inline
def _ratios(v: Array, h: Array, w: Array, i: int, j: int) -> tuple[Scalar, Scalar, Scalar, Scalar]:
    """v over its model, for four samples from i and sixteen features from j."""
    y0 = y1 = y2 = y3 = broadcast(np.float32(0))
    for c in range(len(w)):
        part = load(w, (c, j))
        y0, y1, y2, y3 = y0 + h[i, c] * part, y1 + h[i + 1, c] * part, y2 + h[i + 2, c] * part, y3 + h[i + 3, c] * part
    return load(v, (i, j)) / y0, load(v, (i + 1, j)) / y1, load(v, (i + 2, j)) / y2, load(v, (i + 3, j)) / y3


@inline
def _update_samples(v: Array, h: Array, w: Array, i: int, totals: Array, leads: Array, ratios: Array) -> None:
    keep_rolled()
    for row in range(i, i + ROWS):
        for c in range(len(w)):
            h[row, c] *= leads[row, c]
    for j in range(0, v.shape[1], LANES):
        r0, r1, r2, r3 = _ratios(v, h, w, i, j)
        store(ratios, (0, j), r0)
        store(ratios, (1, j), r1)
        store(ratios, (2, j), r2)
        store(ratios, (3, j), r3)
    for c in range(len(w)):
        s0 = s1 = s2 = s3 = broadcast(np.float32(0))
        for j in range(0, v.shape[1], LANES):
            part = load(w, (c, j))
            s0, s1 = s0 + part * load(ratios, (0, j)), s1 + part * load(ratios, (1, j))
            s2, s3 = s2 + part * load(ratios, (2, j)), s3 + part * load(ratios, (3, j))
        for row, total in enumerate((sum_of_lanes(s0), sum_of_lanes(s1), sum_of_lanes(s2), sum_of_lanes(s3))):
            plain = total / totals[c]
            h[i + row, c] = max(h[i + row, c] * plain, FLOOR)
            leads[i + row, c] = min(1 - _MOMENTUM + _MOMENTUM * leads[i + row, c] * plain, _LONGEST)


@inline
def _gather(v: Array, h: Array, w: Array, i: int, sums: Array) -> None:
    keep_rolled()
    for j in range(0, v.shape[1], LANES):
        r0, r1, r2, r3 = _ratios(v, h, w, i, j)
        for c in range(len(w)):
            total = load(sums, (c, j)) + h[i, c] * r0 + h[i + 1, c] * r1
            store(sums, (c, j), total + (h[i + 2, c] * r2 + h[i + 3, c] * r3))


@kernel
def factorise(v: Array, h: Array, w: Array, least_gain: float, fewest: int, limit: int) -> int:
    """Improve h and w in place, until a plain update of w would lower the divergence by under `least_gain`."""
    keep_rolled()
    (n, width), k = v.shape, len(w)
    leads, ahead = np.ones((n, k), np.float32), w.copy()
    sums, ratios = np.zeros((k, width), np.float32), np.empty((ROWS, width), np.float32)
    totals, zero = np.empty(k, np.float32), broadcast(np.float32(0))
    for c in range(k):
        totals[c] = w[c].sum()
    for iteration in range(limit):
        for i in range(0, n, ROWS):
            _update_samples(v, h, w, i, totals, leads, ratios)
            _gather(v, h, ahead, i, sums)
        gain = 0.0
        for c in range(k):
            mass, squares, total = h[:, c].sum(), zero, zero
            for j in range(0, width, LANES):
                plain, start = load(sums, (c, j)) / mass, load(ahead, (c, j))
                new = greater(start * plain, FLOOR)
                squares, total = squares + start * (plain - 1) * (plain - 1), total + new
                store(ahead, (c, j), new * lesser(1 - _MOMENTUM + _MOMENTUM * new / load(w, (c, j)), _LONGEST))
                store(w, (c, j), new)
                store(sums, (c, j), zero)
            gain, totals[c] = gain + mass * sum_of_lanes(squares) / 2, sum_of_lanes(total)
        if gain < least_gain and iteration >= fewest:
            return iteration + 1
    return limit
