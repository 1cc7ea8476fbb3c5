"""Agglomerative clustering by the nearest-neighbour chain (Müllner 2011), laid out for many draws from one matrix.

The shared matrix is only read: a lone point uses its row in place, and only clusters get rows of their own, in a
scratch area of slots. An `item` below the matrix's width is a lone point; any other is the cluster in slot
`item - width`. Every chain starts at the first lone point, so the columns before it are never read again.
Indices are cast to unsigned where that spares Numba a test for negative ones.
"""

import numpy as np

from subtyper.cluster.consensus.layout_kernels import GONE, nearest
from subtyper.numerics.arrays import Array, Scalar
from subtyper.numerics.jit import inline
from subtyper.numerics.lanes import LANES, greater, keep_rolled, lesser, load, store, view

WARD, AVERAGE, COMPLETE = range(3)
NOTES = 9
"""The rows of int32 that `agglomerate` needs, each with a place for every item."""


@inline
def _copy(source: Array, target: Array, count: int) -> None:
    """To or from a column. Four at a time, which may go past `count`."""
    keep_rolled()
    for quad in range((count + 3) // 4):
        s = 4 * quad
        target[s], target[s + 1], target[s + 2], target[s + 3] = source[s], source[s + 1], source[s + 2], source[s + 3]


@inline
def _joined(linkage: int, a: Scalar, b: Scalar, mean: Scalar) -> Scalar:
    """Rounding must not bring the union closer than both its parts, or the chain could loop."""
    return greater(a, b) if linkage == COMPLETE else greater(mean, lesser(a, b))


@inline
def _join_points(
    linkage: int, a: Array, b: Array, size_a: Scalar, size_b: Scalar, height: Scalar, start: int, union: Array,
    floor: Array,
) -> None:  # fmt: skip
    """The union's distances to the lone points, by Lance and Williams's formula."""
    keep_rolled()
    other = np.float32(linkage == WARD)  # with a size of 0, Ward's formula is that of average linkage
    share = np.float32(1) / (size_a + size_b + other)
    share_a, share_b, less = (size_a + other) * share, (size_b + other) * share, other * share * height
    for j in range(start, len(union), LANES):
        to_a, to_b = load(a, j), load(b, j)
        joined = _joined(linkage, to_a, to_b, share_a * to_a + share_b * to_b - less)
        store(union, j, joined)
        store(floor, j, lesser(load(floor, j), view(joined, np.int32)))


@inline
def _join_clusters(
    linkage: int, to_clusters: Array, a: int, b: int, size_a: Scalar, size_b: Scalar, height: Scalar, sizes: Array,
    top: int, union: Scalar,
) -> None:  # fmt: skip
    """The same to the clusters, whose sizes differ, as both a row and a column."""
    keep_rolled()
    ward = np.float32(linkage == WARD)
    for s in range(0, top, LANES):
        to_a, to_b, other = load(to_clusters, (a, s)), load(to_clusters, (b, s)), ward * load(sizes, s)
        mean = ((size_a + other) * to_a + (size_b + other) * to_b - other * height) / (size_a + size_b + other)
        store(to_clusters, (union, s), _joined(linkage, to_a, to_b, mean))
    _copy(to_clusters[union], to_clusters[:, union], top)
    to_clusters[union, union] = np.inf


@inline
def _seed_clusters(
    distances: Array, weights: Array, heavy: Array, ward: bool, to_points: Array, to_clusters: Array
) -> None:
    """A point that stands for several samples starts as a cluster."""
    for slot, i in enumerate(heavy):
        weight = np.float32(weights[i])
        factor = np.float32(2 * weight / (weight + 1) if ward else 1)
        for j in range(0, distances.shape[1], LANES):
            store(to_points, (slot, j), factor * load(distances, (i, j)))
        for other in range(len(heavy)):
            h = np.uint64(heavy[other])
            pair = 2.0 * (np.int64(weights[i]) * weights[h]) / (weights[i] + weights[h]) if ward else 1.0
            to_clusters[slot, other] = np.float32(pair) * distances[i, h]
        to_clusters[slot, slot] = np.inf


@inline
def agglomerate(
    distances: Array, weights: Array, linkage: int, scratch: tuple[Array, Array, Array], merges: Array, heights: Array
) -> int:
    """Merge the points of positive weight, and return the number of merges.

    `distances` is float32, symmetric, padded, and squared for Ward. Merge t joins the nodes `merges[t]` at `heights[t]`
    and makes node n + t; children come before parents, but heights are not sorted.
    """
    keep_rolled()
    to_points, to_clusters, notes = scratch  # `to_clusters` ends in two rows for the columns of lone points
    n, width, slots = len(weights), distances.shape[1], len(to_points)
    gone, node, size, free = notes[0], notes[1], notes[2].view(np.float32), notes[3].view(np.uint32)
    # An item's nearest lone point stays the nearest until it is merged, and after that `bound` is a lower bound.
    # `floor` is a lower bound on a lone point's distance to any cluster.
    near, bound, floor = notes[4].view(np.uint32), notes[5], notes[6]
    chain, link, slot_gone = notes[7].view(np.uint32), notes[8], gone[width:]
    for j in range(0, len(gone), LANES):
        store(gone, j, GONE)
        store(size, j, 1)
        store(near, j, len(gone) - 1)  # a slot that is never used, and so always gone
        store(bound, j, 0)
        store(floor, j, GONE)
    lone = top = freed = lowest = depth = 0  # `top` is above every slot in use
    for i in range(n):
        gone[i], node[i] = 0 if weights[i] == 1 else GONE, i
        lone += weights[i] == 1
        if weights[i] > 1:
            size[width + top], node[width + top], slot_gone[top] = weights[i], i, 0
            top += 1
    _seed_clusters(distances, weights, node[width : width + top], linkage == WARD, to_points, to_clusters)
    for j in range(0, width if top else 0, LANES):
        store(floor, j, 0)

    newest: Scalar = width
    total = lone + top - 1
    for step in range(total):
        if depth == 0:
            while lone and gone[lowest]:
                lowest += 1
            chain[0], link[0], depth = lowest if lone else newest, GONE, 1
        # Follow nearest neighbours until two are each other's. `copied` is the point whose column is at hand.
        start, copied = lowest & -LANES, np.int64(-1)
        while True:
            item, best, closest = np.int64(chain[np.uint64(depth - 1)]), link[np.uint64(depth - 1)], np.int64(-1)
            if lone and bound[item] < best:
                if gone[near[item]]:
                    row = distances[item] if item < width else to_points[np.uint64(item - width)]
                    gone[item] = GONE
                    bound[item], near[item] = nearest(row, gone, start, width)
                    gone[item] = 0
                if bound[item] < best:
                    best, closest = bound[item], near[item]
            if item >= width or floor[item] < best:
                if item < width:
                    _copy(to_points[:, item], to_clusters[slots], top)
                    copied = item
                row = to_clusters[np.uint64(slots if item < width else item - width)]
                floor[item], slot = nearest(row, slot_gone, 0, top)
                if floor[item] < best:
                    best, closest = floor[item], width + slot
            if closest < 0:
                break
            chain[np.uint64(depth)], link[np.uint64(depth)] = closest, best
            depth += 1

        # Merge those two. The union takes the slot of a cluster among them, or else a free one.
        depth -= 2
        a, b = np.int64(chain[np.uint64(depth + 1)]), np.int64(chain[np.uint64(depth)])
        heights[step] = height = np.int32(link[np.uint64(depth + 1)]).view(np.float32)
        merges[step, 0], merges[step, 1] = node[b], node[a]
        a, b = min(a, b), max(a, b)
        gone[a] = gone[b] = GONE
        lone -= (a < width) + (b < width)
        slot_a, slot_b = a - width, b - width
        if a >= width:
            union, free[freed] = slot_a, slot_b
            freed += 1
        else:
            if b < width:
                if b == copied:
                    a, b = b, a
                slot_b = slots + 1
                _copy(to_points[:, b], to_clusters[slot_b], top)
            slot_a = slots
            if a != copied:
                _copy(to_points[:, a], to_clusters[slot_a], top)
            if b >= width:
                union = slot_b
            elif freed:
                freed -= 1
                union = free[freed]
            else:
                union, top = top, top + 1
        union, size_a, size_b = np.int64(np.uint32(union)), size[a], size[b]
        slot_gone[union] = 0

        if lone:
            row_a = distances[a] if a < width else to_points[np.uint64(slot_a)]
            row_b = distances[b] if b < width else to_points[np.uint64(slot_b)]
            _join_points(linkage, row_a, row_b, size_a, size_b, height, start, to_points[union], floor)
        else:
            while slot_gone[np.uint64(top - 1)]:
                top -= 1
        _join_clusters(linkage, to_clusters, slot_a, slot_b, size_a, size_b, height, size[width:], top, union)
        newest = np.int64(np.uint32(width + union))
        size[newest], node[newest] = size_a + size_b, n + step
        near[newest], bound[newest] = len(gone) - 1, min(bound[a], bound[b])
    return total
