"""Hartigan's k-means on squared distances, so that its cost does not grow with the number of features.

`sums` (k x n, padded) holds each cluster's summed squared distance to every point. A cluster's spread is the same
summed over its own pairs, and its sum of squares is its spread over its size.
"""

import numpy as np

from subtyper.cluster.hierarchical.trees import tree_labels
from subtyper.numerics.arrays import Array, Floats, Ints, Scalar
from subtyper.numerics.jit import inline, kernel
from subtyper.numerics.lanes import (
    LANES,
    OFFSETS,
    broadcast,
    if_equal,
    if_less,
    keep_rolled,
    least_lane,
    lesser,
    load,
    store,
    sum_of_lanes,
)
from subtyper.numerics.padding import add_row
from subtyper.options.recipe import Recipe

# Only a guard: every move lowers the sum of squares, so the moves end by themselves.
_MOST_SWEEPS = 30
# A move must gain more than float32 sums can be wrong by.
_GAIN = 1 - 2e-5
_NO_MOVE = np.int32(LANES << 8)


@inline
def _first_move(sums: Array, sizes: Array, within: Array, weights: Array, label: Array, j: int, skipped: int) -> Scalar:
    """Of sixteen points from j, the first after `skipped` that gains by moving: 256 x its lane + its new cluster."""
    keep_rolled()
    weight, own = load(weights, j), load(label, j)
    least, best, staying, own_size = broadcast(np.float32(np.inf)), own, weight, weight
    for c in range(len(sums)):
        excess = load(sums, (c, j)) - within[c]
        staying, own_size = if_equal(own, c, excess, staying), if_equal(own, c, sizes[c], own_size)
        cost = if_equal(own, c, np.inf, excess / (sizes[c] + weight))
        best, least = if_less(cost, least, c, best), lesser(cost, least)
    rest, lane, none = own_size - weight, load(OFFSETS, 0), broadcast(_NO_MOVE)
    moves = if_less(least * rest, _GAIN * staying, (lane << 8) + best, none)
    return least_lane(if_less(lane, skipped, none, if_equal(lesser(weight, rest), 0, none, moves)))


@inline
def _refine(squares: Array, weights: Array, sums: Array, label: Array, spreads: Array, notes: Array) -> None:
    """Move points, in turn, until none has gained for a whole round."""
    keep_rolled()
    sizes, within, width = notes[0], notes[1], len(weights)
    for c in range(len(sums)):
        size = total = zero = broadcast(np.float32(0))
        for j in range(0, width, LANES):
            weight = if_equal(load(label, j), c, load(weights, j), zero)
            size, total = size + weight, total + weight * load(sums, (c, j))
        sizes[c], spreads[c] = sum_of_lanes(size), sum_of_lanes(total) / 2
        within[c] = spreads[c] / sizes[c] if sizes[c] else -np.inf
    j = skipped = calm = 0
    for _ in range(_MOST_SWEEPS * width // LANES):
        while True:
            move = _first_move(sums, sizes, within, weights, label, j, skipped)
            if move == _NO_MOVE:
                break
            skipped, calm, i = (move >> 8) + 1, -LANES, j + (move >> 8)
            for c, change in ((label[i] & 255, -weights[i]), (move & 255, weights[i])):
                spreads[c] += change * np.float64(sums[c, i])
                sizes[c] += change
                within[c] = spreads[c] / sizes[c]
                add_row(sums[c], change, squares[i])
            label[i] = move & 255
        j, skipped, calm = j + LANES if j + LANES < width else 0, 0, calm + LANES
        if calm >= width:
            break


@kernel
def refine_draws(squares: Array, weights: Array, first_k: int, labels: Array) -> None:
    """Improve the nested cuts in `labels` (draws x ks x n) until no single move lowers the sum of squares."""
    n, width, last_k = weights.shape[1], squares.shape[1], first_k + labels.shape[1] - 1
    cut_sums, sums = np.empty((last_k, width), np.float32), np.empty((last_k, width), np.float32)
    weight, label = np.zeros(width, np.float32), np.zeros(width, np.int32)
    spreads, notes = np.empty(last_k), np.empty((2, last_k), np.float32)
    for draw in range(len(weights)):
        cut_sums[:] = 0
        for i in range(n):
            weight[i] = weights[draw, i]
            if weight[i]:
                add_row(cut_sums[labels[draw, -1, i]], weight[i], squares[i])
        # From the finest cut down, the sums only grow, and no digits cancel.
        for k in range(last_k, first_k - 1, -1):
            level = k - first_k
            for c in range(k):
                for j in range(0, width, LANES):
                    store(sums, (c, j), load(cut_sums, (c, j)))
            for i in range(n if level else 0):
                if labels[draw, level, i] == k - 1:
                    add_row(cut_sums[labels[draw, level - 1, i]], 1, sums[k - 1])
                    break
            for i in range(n):
                label[i] = labels[draw, level, i]
            _refine(squares, weight, sums[:k], label, spreads, notes)
            for i in range(n):
                labels[draw, level, i] = label[i]


def label_draws(distances: Floats, weights: Ints, ks: range, recipe: Recipe, labels: Ints) -> None:
    tree_labels(distances, weights, "ward", ks, labels)
    refine_draws(distances, weights, ks.start, labels)
