"""Which samples and features each draw takes. A draw depends on the seed and its own index alone."""

import numpy as np

from subtyper.cluster.points import Points
from subtyper.numerics import draws
from subtyper.numerics.arrays import Array, Bools, Ints
from subtyper.numerics.jit import kernel
from subtyper.numerics.padding import add_row


def draw_size(n_items: int, fraction: float) -> int:
    return max(int(n_items * fraction + 1e-9), 1)


def drawn(n_items: int, n_taken: int, seed: int, indices: range) -> Bools:
    """Which items each draw takes, without replacement: (n_draws, n_items)."""
    taken = np.ones((len(indices), n_items), np.bool_)
    draws.draw(seed, indices.start, n_taken, taken)
    return taken


def draw_points(points: Points, fraction: float, seed: int, indices: range) -> tuple[Ints, Ints]:
    """How many of each point's samples each draw clusters, and how many it labels. Both are (n_draws, n_points).

    Where subjects have several samples, a draw takes whole subjects. One that has more samples than the median
    subject would outweigh the others, so only that many of them are clustered, and the rest are only labelled.
    """
    counts, units = points.counts, points.units
    if units is None:
        if points.represent or counts.max() == 1:
            weights = drawn(len(counts), draw_size(len(counts), fraction), seed, indices) * counts
        else:
            n_samples = len(points.of_sample)
            weights = _by_point(drawn(n_samples, draw_size(n_samples, fraction), seed, indices), counts)
        return weights, weights
    units = units[np.argsort(points.of_sample, kind="stable")]
    sizes = np.bincount(units)
    # One subject alone would never be compared with another.
    n_taken = max(draw_size(len(sizes), fraction), min(len(sizes), 2))
    labelled = drawn(len(sizes), n_taken, seed, indices)[:, units]
    clustered, usual = labelled.copy(), np.quantile(sizes, 0.5, method="lower")
    if sizes.max() > usual:
        surplus = np.arange(len(units)) - np.repeat(np.cumsum(sizes) - sizes, sizes) >= usual
        for taken, index in zip(clustered, indices, strict=True):
            shuffled_within_units = np.argsort(units + np.random.default_rng([seed, index]).random(len(units)))
            taken[shuffled_within_units[surplus]] = False
    return _by_point(clustered, counts), _by_point(labelled, counts)


def _by_point(samples: Bools, counts: Ints) -> Ints:
    return np.add.reduceat(samples, np.cumsum(counts) - counts, axis=1, dtype=np.int32)


@kernel
def join_nearest(squares: Array, weights: Array, labels: Array) -> None:
    """In `labels` (draws x ks x n), give each point of weight 0 the cluster whose mean is nearest.

    The squared distance to a mean is the mean squared distance to the members, less half of that among them.
    """
    n = weights.shape[1]
    for draw in range(len(weights)):
        weight = weights[draw]
        for label in labels[draw]:
            k = 1
            for i in range(n):
                k = max(k, label[i] + 1) if weight[i] else k
            sums, sizes, within = np.zeros((k, squares.shape[1]), np.float32), np.zeros(k), np.zeros(k)
            for i in range(n):
                if weight[i]:
                    add_row(sums[label[i]], np.float32(weight[i]), squares[i])
                    sizes[label[i]] += weight[i]
            for i in range(n):
                if weight[i]:
                    within[label[i]] += weight[i] * sums[label[i], i] / 2
            for i in range(n):
                least = np.inf
                for c in range(0 if weight[i] else k):
                    gap = (sums[c, i] - within[c] / sizes[c]) / sizes[c] if sizes[c] else np.inf
                    if gap < least:
                        least, label[i] = gap, c
