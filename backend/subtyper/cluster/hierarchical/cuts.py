"""Cuts of a tree into k clusters, for a whole range of k."""

import numpy as np

from subtyper.cluster.hierarchical.linkage import agglomerate
from subtyper.numerics.arrays import Array
from subtyper.numerics.jit import kernel
from subtyper.numerics.lanes import LANES, broadcast, if_less, keep_rolled, load, store


@kernel
def _cut(merges: Array, heights: Array, n: int, count: int, floor: float, first_k: int, labels: Array) -> None:
    """Fill `labels` (ks x n, padded) by undoing the last merges in order of height, but none at or below `floor`.

    A split keeps one side's label and gives the other the next one, so labels change little from one k to the next.
    """
    keep_rolled()
    last_k = first_k + len(labels) - 1
    roots, parents = np.zeros(last_k, np.int64), np.zeros(last_k, np.uint8)
    label = np.zeros(n + count + LANES, np.uint8)
    undone = np.zeros(count, np.bool_)
    roots[0], clusters = n + count - 1, 1
    while clusters < last_k:
        top, height, latest = -1, floor, count
        for c in range(clusters):
            t = roots[c] - n
            if t >= 0 and (heights[t] > height or (heights[t] == height and t > latest)):
                top, height, latest = c, heights[t], t
        if top < 0:
            break
        undone[latest], parents[clusters] = True, top
        roots[top], roots[clusters] = merges[latest, 0], merges[latest, 1]
        clusters += 1
    if clusters > 1:
        for c in range(clusters):
            label[roots[c]] = c
    for t in range(count - 1, -1, -1):
        if not undone[t]:
            label[merges[t, 0]] = label[merges[t, 1]] = label[n + t]
    for i in range(0, n, LANES):
        finer = load(label, i)
        for level in range(len(labels) - 1, 0, -1):
            store(labels, (level, i), finer)
            finer = if_less(finer, first_k + level - 1, finer, broadcast(parents[first_k + level - 1]))
        store(labels, (0, i), finer)


@kernel
def cut_draws(
    distances: Array,
    weights: Array,
    linkage: int,
    scratch: tuple[Array, Array, Array],
    floor: float,
    first_k: int,
    labels: Array,
) -> tuple[Array, Array]:
    """A tree for each row of `weights` (draws x n), cut into `labels` (draws x ks x n, padded). Returns the last."""
    keep_rolled()
    n, count = weights.shape[1], 0
    merges, heights = np.empty((n, 2), np.int64), np.empty(n, np.float32)
    for draw in range(len(weights)):
        count = agglomerate(distances, weights[draw], linkage, scratch, merges, heights)
        _cut(merges, heights, n, count, floor, first_k, labels[draw])
    return merges[:count], heights[:count]
