"""Nearest neighbours in the rows of a padded float32 matrix. Distances are compared by their bits, as int32."""

import numpy as np

from subtyper.numerics.arrays import Array, Scalar
from subtyper.numerics.jit import inline, kernel
from subtyper.numerics.lanes import (
    LANES,
    OFFSETS,
    broadcast,
    greater,
    if_less,
    keep_rolled,
    least_lane,
    lesser,
    load,
    view,
)

GONE = np.int32(2**31 - 1)
"""In a mask, hides a column. 0 shows it."""


@inline
def nearest(row: Array, mask: Array, start: int, stop: int) -> tuple[Scalar, Scalar]:
    """The least distance in part of a row, and the first column that has it."""
    keep_rolled()
    lows, starts, here = broadcast(GONE), broadcast(np.int32(0)), broadcast(np.int32(start))
    for j in range(start, stop, LANES):
        values = greater(view(load(row, j), np.int32), load(mask, j))
        starts, lows = if_less(values, lows, here, starts), lesser(values, lows)
        here += LANES
    least = least_lane(lows)
    return least, least_lane(if_less(broadcast(least), lows, GONE, starts + load(OFFSETS, 0)))


@kernel
def neighbourhoods(distances: Array, count: int) -> tuple[Array, Array]:
    """Each point's summed distance to its `count` nearest, and the first point that a path of neighbours leads to."""
    n, width = distances.shape
    neighbours, reach, island = np.empty((n, count), np.int64), np.zeros(n), np.empty(n, np.int64)
    mask = np.zeros(width, np.int32)
    for j in range(n, width):
        mask[j] = GONE
    for i in range(n):
        mask[i], island[i] = GONE, i
        for rank in range(count):
            neighbours[i, rank] = j = nearest(distances[i], mask, 0, width)[1]
            mask[j] = GONE
            reach[i] += distances[i, j]
        mask[i] = 0
        for j in neighbours[i]:
            mask[j] = 0
    spreading = True
    while spreading:
        spreading = False
        for i in range(n):
            for j in neighbours[i]:
                spreading |= island[i] != island[j]
                island[i] = island[j] = island[min(island[i], island[j])]
    return reach, island


@kernel
def permute(matrix: Array, order: Array) -> None:
    """matrix[order][:, order], in place."""
    n = len(order)
    first_row, placed = np.empty(n, np.float32), np.zeros(n, np.bool_)
    for first in range(n):
        for j in range(0 if placed[first] else n):
            first_row[j] = matrix[first, j]
        i = first
        while not placed[i]:
            source, target = first_row if order[i] == first else matrix[order[i]], matrix[i]
            for j in range(n):
                target[j] = source[np.uint64(order[j])]
            placed[i], i = True, order[i]
