"""Scores of a clustering. Labels count from 0; `labelings` is (m, n), one clustering to a row."""

from collections.abc import Callable, Sequence

import numpy as np

from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.threads import parallel, slices

# A block of distances that stays in cache.
_CELLS_AT_ONCE = 1_000_000
# A smaller share of the total sum of squares is rounding.
_NO_SPREAD = 1e-14


def by_size(labels: Ints, counts: Ints) -> Ints:
    """Clusters renumbered from the largest down; of equal ones, the first seen comes first."""
    sizes = np.bincount(labels, counts)
    first = (labels == np.arange(len(sizes))[:, None]).argmax(axis=1)
    return np.lexsort([first, -sizes]).argsort()[labels]


def size_entropy(labels: Ints) -> float:
    """-Σ p ln p over the clusters' shares of the samples."""
    sizes = np.bincount(labels)
    shares = sizes[sizes > 0] / len(labels)
    return float(-shares @ np.log(shares))


def indicators(labelings: Ints) -> tuple[Floats, list[slice]]:
    """A 0/1 float32 matrix, n x all the clusters, and each labeling's columns in it."""
    stops = np.cumsum(labelings.max(axis=1).astype(np.int64) + 1)
    starts = np.append(0, stops[:-1])
    matrix = np.zeros((labelings.shape[1], stops[-1]), np.float32)
    matrix[np.arange(labelings.shape[1]), labelings + starts[:, None]] = 1
    return matrix, [slice(start, stop) for start, stop in zip(starts, stops, strict=True)]


def silhouettes_from(distances: Callable[[slice], Floats], labelings: Ints, counts: Ints | None = None) -> Floats:
    """Each sample's silhouette, (m, n), in memory linear in n, given the distances of some rows to all.

    A row may stand for `counts` identical samples.
    """
    members, columns = indicators(labelings)
    if counts is not None:
        members *= counts[:, None]
    n, sizes = len(members), members.sum(axis=0, dtype=np.float64)
    sums = np.concatenate(parallel(lambda rows: distances(rows) @ members, slices(n, max(_CELLS_AT_ONCE // n, 64))))
    return silhouettes_of_sums(sums, labelings, sizes, [part.start for part in columns])


def silhouettes_of_sums(sums: Floats, labelings: Ints, sizes: Array, starts: Sequence[int]) -> Floats:
    """Rousseeuw (1987), from some samples' summed distances to each cluster. A singleton scores 0, one cluster NaN.

    `starts` has the column of each labeling's first cluster.
    """
    columns = labelings + np.array(starts)[:, None]
    own, size = (columns, np.arange(len(sums))), sizes[columns]
    means = np.ascontiguousarray(sums.T) / np.maximum(sizes, 1)[:, None]
    within = means[own] * size / np.maximum(size - 1, 1)
    means[own] = means[sizes == 0] = np.inf
    between = np.array([each.min(axis=0) for each in np.split(means, starts[1:])])
    between[np.isinf(between)] = np.nan
    larger = np.maximum(within, between)
    return np.asarray(np.divide(between - within, larger, out=0 * between, where=(size > 1) & (larger > 0)))


def calinski_harabasz(x: Floats, labelings: Ints) -> Floats:
    """Between over within sums of squares, each per degree of freedom; NaN where there is no spread within clusters."""
    members, columns = indicators(labelings)
    mean, sizes = x.mean(axis=0), members.sum(axis=0, dtype=np.float64)

    def sums_of_squares(features: slice) -> Floats:
        sums, total = np.zeros((len(sizes), features.stop - features.start)), 0.0
        for rows in slices(len(x), 1024):
            centred = x[rows, features] - mean[features]
            sums += members[rows].T @ centred
            total += np.vdot(centred, centred)
        return np.append(np.square(sums).sum(axis=1), total)

    squares = np.sum(parallel(sums_of_squares, slices(x.shape[1], 128)), axis=0)
    between = np.array([np.sum(squares[part] / np.maximum(sizes[part], 1)) for part in columns])
    k, within = np.array([np.count_nonzero(sizes[part]) for part in columns]), squares[-1] - between
    defined = (k > 1) & (within > _NO_SPREAD * squares[-1])
    return np.asarray(np.divide(between * (len(x) - k), within * (k - 1), out=np.full(len(k), np.nan), where=defined))


def davies_bouldin(x: Floats, labels: Ints) -> float:
    """Davies and Bouldin (1979): lower is better."""
    from sklearn.metrics import davies_bouldin_score

    return float(davies_bouldin_score(x, labels)) if 1 < len(np.unique(labels)) < len(x) else np.nan
