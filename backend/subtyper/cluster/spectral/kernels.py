"""A graph in which each point has the same number of outgoing edges, and k-means on its eigenvectors.

A `block` is (n, width) float32, with one vector in each column and a width of whole lanes.
"""

import numpy as np

from subtyper.numerics.arrays import Array
from subtyper.numerics.jit import kernel
from subtyper.numerics.lanes import LANES, broadcast, if_less, keep_rolled, lesser, load, store

# Only a guard: k-means stops when no point moves.
_MOST_ROUNDS = 50
_TINY = np.float32(1e-30)


@kernel
def neighbour_graph(squares: Array, points: Array, weights: Array, count: int) -> tuple[Array, Array]:
    """For each of `points`, the positions among them of its `count` nearest, and the normalised affinities.

    An edge has exp(-d² / (s_i s_j)), where s is the distance to the last neighbour. It joins every sample of one point
    to every sample of the other. With A the edges plus their transpose, they are scaled to D^-1/2 A D^-1/2.
    """
    n = len(points)
    neighbours, edges = np.empty((n, count), np.uint32), np.empty((n, count), np.float32)
    row = np.empty(n, np.float32)
    for i in range(n):
        source, found, gaps = squares[points[i]], neighbours[i], edges[i]
        for j in range(n):
            row[j] = source[np.uint64(points[j])]
        row[i], gaps[:] = np.inf, np.inf
        for j in range(n):
            if row[j] < gaps[count - 1]:
                place = count - 1
                while place and gaps[place - 1] > row[j]:
                    gaps[place], found[place] = gaps[place - 1], found[place - 1]
                    place -= 1
                gaps[place], found[place] = row[j], j
    scales, degrees = np.sqrt(edges[:, count - 1]), np.zeros(n, np.float32)
    for i in range(n):
        for rank in range(count):
            j = neighbours[i, rank]
            affinity = max(np.exp(-edges[i, rank] / max(scales[i] * scales[j], _TINY)), np.float32(1e-6))
            edges[i, rank] = edge = affinity * np.float32(weights[i]) * np.float32(weights[j])
            degrees[i] += edge
            degrees[j] += edge
    factors = np.float32(1) / np.sqrt(degrees)
    for i in range(n):
        for rank in range(count):
            edges[i, rank] *= factors[i] * factors[neighbours[i, rank]]
    return neighbours, edges


@kernel
def times(neighbours: Array, edges: Array, block: Array) -> Array:
    """The graph's symmetric matrix times the block."""
    keep_rolled()
    product = np.zeros(block.shape, np.float32)
    for start in range(0, block.shape[1], LANES):
        for i in range(len(block)):
            own, total = load(block, (i, start)), broadcast(np.float32(0))
            for rank in range(neighbours.shape[1]):
                j, edge = neighbours[i, rank], edges[i, rank]
                total += edge * load(block, (j, start))
                store(product, (j, start), load(product, (j, start)) + edge * own)
            store(product, (i, start), load(product, (i, start)) + total)
    return product


@kernel
def filtered(neighbours: Array, edges: Array, block: Array, cutoff: float, degree: int) -> Array:
    """The block times a Chebyshev polynomial of the matrix: at most 1 for eigenvalues up to `cutoff`, then steep."""
    centre, scale = np.float32((cutoff - 1) / 2), np.float32(2 / (cutoff + 1))
    before, now = np.zeros(block.shape, np.float32), block
    for step in range(degree):
        after, factor = times(neighbours, edges, now), scale + scale if step else scale
        for i in range(len(block)):
            for j in range(0, block.shape[1], LANES):
                store(after, (i, j), factor * (load(after, (i, j)) - centre * load(now, (i, j))) - load(before, (i, j)))
        before, now = now, after
    return now


@kernel
def group_directions(vectors: Array, weights: Array, first_k: int, labels: Array) -> None:
    """For each k, k-means on the first k of `vectors` (k x n, padded), with each point scaled to length 1.

    It starts from the points that a pivoted QR decomposition picks, which are the nearest to orthogonal.
    """
    keep_rolled()
    n, width = len(weights), vectors.shape[1]
    for level in range(len(labels)):
        k = min(first_k + level, len(vectors))
        rest, unit = vectors[:k].copy(), vectors[:k].copy()
        lengths, along = np.zeros(width, np.float32), np.empty(width, np.float32)
        for c in range(k):
            for i in range(width):
                lengths[i] += unit[c, i] * unit[c, i]
        for c in range(k):
            for i in range(width):
                unit[c, i] /= np.sqrt(lengths[i]) + _TINY
        centres, sizes = np.empty((k, k), np.float32), np.empty(k, np.float32)
        for pick in range(k):
            first = np.argmax(lengths[:n])
            direction = rest[:, first] / (np.sqrt(max(lengths[first], 0)) + _TINY)
            along[:] = 0
            for c in range(k):
                centres[pick, c] = unit[c, first]
                for i in range(width):
                    along[i] += direction[c] * rest[c, i]
            lengths[:] = 0
            for c in range(k):
                for i in range(width):
                    rest[c, i] -= direction[c] * along[i]
                    lengths[i] += rest[c, i] * rest[c, i]
        label, closest = labels[level], np.zeros(width, np.int32)
        for round_ in range(_MOST_ROUNDS):
            for j in range(0, width, LANES):
                least, best = broadcast(np.float32(np.inf)), broadcast(np.int32(0))
                for cluster in range(k):
                    gap = broadcast(np.float32(0))
                    for c in range(k):
                        difference = load(unit, (c, j)) - centres[cluster, c]
                        gap += difference * difference
                    best, least = if_less(gap, least, cluster, best), lesser(gap, least)
                store(closest, j, best)
            moved, centres[:], sizes[:] = round_ == 0, 0, _TINY
            for i in range(n):
                moved |= label[i] != closest[i]
                label[i] = closest[i]
                sizes[label[i]] += weights[i]
                for c in range(k):
                    centres[label[i], c] += np.float32(weights[i]) * unit[c, i]
            if not moved:
                break
            for cluster in range(k):
                for c in range(k):
                    centres[cluster, c] /= sizes[cluster]
