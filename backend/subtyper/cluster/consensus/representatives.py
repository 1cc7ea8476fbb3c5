"""Fewer points for a large cohort: the first merges of Ward's tree, sought among samples that lie near each other.

Ward merges what costs least, so a rare group that lies apart keeps points of its own. One sample over the limit means
one merge, so the result leaves the exact one gradually.
"""

from dataclasses import replace

import numpy as np

from subtyper.cluster.distances import Space
from subtyper.cluster.hierarchical.trees import tree
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices

# Distances are computed within cells of at most this many points, so that the cost is linear in the samples.
_CELL = 1500
# A set that is too large for a cell is divided by k-means, into at most this many parts at a time.
_PARTS, _ROUNDS = 16, 8


def represented(points: Points, n_points: int, metric: Metric, seed: int) -> Points:
    """`n_points` means of alike points. Under a distance that does not suit means, one member stands for each set."""
    rng = np.random.default_rng(seed)
    while len(points.x) > n_points:  # more than once only if there are more cells than that
        new_point = _merge(points, _cells(_coarse(points.x, metric), rng), n_points, metric)
        if metric.is_euclidean or metric.distance == "pearson":
            x = _weighted_means(points, new_point)
        else:
            x = points.x[np.unique(new_point, return_index=True)[1]]
        points = points.merged(x, new_point)
    return replace(points, represent=True)


def _merge(points: Points, cells: list[Ints], n_points: int, metric: Metric) -> Ints:
    """Where each point goes, after the cheapest merges of all the cells."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    def merges_in(cell: Ints) -> tuple[Ints, Floats]:
        """Each merge as a pair of points, one from each side."""
        squares = Space.of(points.x[cell], metric).padded(squared=True)
        merges, heights, _ = tree(squares, points.counts[cell], "ward", range(2, 3))
        member = cell.tolist()
        for first in merges[:, 0].tolist():
            member.append(member[first])
        return np.array(member)[merges], heights

    trees = parallel(merges_in, [cell for cell in cells if len(cell) > 1])
    pairs, heights = (np.concatenate(parts) for parts in zip(*trees, strict=True))
    pairs = pairs[np.argsort(heights, kind="stable")[: len(points.x) - n_points]]
    joined = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(points.x),) * 2)
    return np.asarray(connected_components(joined, directed=False)[1], dtype=np.int64)


def _weighted_means(points: Points, new_point: Ints) -> Floats:
    from scipy.sparse import csr_array

    shares = points.counts / np.bincount(new_point, points.counts)[new_point]
    return np.asarray(csr_array((shares, (new_point, np.arange(len(shares))))) @ points.x)


def _coarse(x: Floats, metric: Metric) -> Floats:
    """Centred coordinates in float32, made without a whole copy in float64."""
    centre = metric.embed(x[:: -(-len(x) // _CELL)]).mean(axis=0)
    values = np.empty((len(x), len(centre)), np.float32)
    parallel(lambda rows: np.subtract(metric.embed(x[rows]), centre, out=values[rows]), slices(len(x), _CELL))
    return values


def _cells(values: Floats, rng: np.random.Generator) -> list[Ints]:
    """Positions of the rows in each cell."""
    if len(values) <= _CELL:
        return [np.arange(len(values))]
    n_parts = min(_PARTS, 2 * -(-len(values) // _CELL))
    labels = at_random = rng.integers(n_parts, size=len(values))
    for _ in range(_ROUNDS):
        members = (labels == np.unique(labels)[:, None]).astype(np.float32)
        means = members @ values / members.sum(axis=1, keepdims=True)
        labels = (values @ means.T - np.square(means).sum(axis=1) / 2).argmax(axis=1)
    if not np.ptp(labels):  # the distance cannot tell these points apart
        labels = at_random
    parts = [np.flatnonzero(labels == part) for part in np.unique(labels)]
    divided = parallel(lambda job: _cells(values[job[0]], job[1]), zip(parts, rng.spawn(len(parts)), strict=True))
    return [rows[cell] for rows, cells in zip(parts, divided, strict=True) for cell in cells]
