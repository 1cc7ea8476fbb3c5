"""Ways to turn one specimen's replicates (r, d) into one profile (d,).

The MWA paper compares its geometric median with four embeddings, but does not say how an embedding gives a profile.
Here the d features are points in r dimensions. They are embedded on a line, which is then given the direction, mean
and spread of the specimen's mean profile.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import slices
from subtyper.prepare.replicates import weiszfeld

GRAPH_REDUCTIONS = ("laplacian", "lle")
MAX_GRAPH_FEATURES = 3000  # each specimen takes an eigenvector of a d x d matrix


def reduce(x: Floats, reduction: str, neighbours: int | None = None) -> Floats:
    """One profile. `neighbours` is for the two graph reductions: by default d/3 for laplacian and d/2 for lle."""
    if reduction == "geometric-median":
        return geometric_median(x)
    if reduction == "median":
        return _middle(x)
    mean: Floats = x.mean(axis=0)
    if reduction == "mean" or len(x) == 1 or len(mean) < 4 or np.ptp(mean) == 0:
        return mean
    line = _EMBEDDINGS[reduction](x.T, neighbours)
    line = line - line.mean()
    if not line.any():
        return mean
    sign = -1 if line @ (mean - mean.mean()) < 0 else 1
    return np.asarray(mean.mean() + sign * mean.std() * line / line.std())


def geometric_median(x: Floats, weights: Floats | None = None) -> Floats:
    """The point with the least weighted sum of distances to the rows of x (r, d).

    It starts at the coordinate-wise median, and its tolerances are relative to the rows' spread, so units do not
    matter. Two rows give their midpoint.
    """
    y = _middle(x)
    lengths = np.linalg.norm(x - y, axis=1)
    if spread := float(_middle(lengths) or lengths.mean()):
        weiszfeld.descend(np.ascontiguousarray(x), np.ones(len(x)) if weights is None else weights, y, spread)
    return y


def _middle(x: Floats) -> Floats:
    """The median along the first axis. On so few values, np.median spends most of its time on checks."""
    ordered = np.sort(x, axis=0)
    return np.asarray((ordered[len(x) // 2] + ordered[(len(x) - 1) // 2]) / 2)


def _principal_component(points: Floats, neighbours: int | None) -> Floats:
    return np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[0][:, 0]


def _laplacian_eigenmap(points: Floats, neighbours: int | None) -> Floats:
    graph = _graph(_nearest(points, neighbours or round(len(points) / 3)))
    scale = graph.sum(axis=1) ** -0.5
    normalised = np.eye(len(points)) - scale[:, None] * graph * scale
    return np.asarray(scale * eigh(normalised, subset_by_index=(1, 1))[1][:, 0])


def _locally_linear(points: Floats, neighbours: int | None) -> Floats:
    d, r = points.shape
    near, residual = _nearest(points, neighbours or d // 2), np.eye(d)
    for part in slices(d, 64):
        offsets = points[near[part]] - points[part, None]
        gram = offsets.transpose(0, 2, 1) @ offsets
        size = np.trace(gram, axis1=1, axis2=2)
        gram += 1e-3 * np.where(size > 0, size, 1)[:, None, None] * np.eye(r)
        # Woodbury's identity solves (ZZ' + ridge I) w = 1 in r dimensions, not in one for each neighbour.
        weights = 1 - (offsets @ np.linalg.solve(gram, offsets.sum(axis=1)[..., None]))[..., 0]
        np.put_along_axis(residual[part], near[part], -weights / weights.sum(axis=1, keepdims=True), axis=1)
    cost = residual.T @ residual
    # Adding a constant lifts the constant eigenvector out of the way.
    return np.asarray(eigh(cost + np.trace(cost) / d, subset_by_index=(0, 0))[1][:, 0])


def _nearest(points: Floats, count: int) -> Ints:
    """Each point's neighbours: `count` of them, or as many more as it takes to connect the graph."""
    distances = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(distances, np.inf)
    order = np.argsort(distances, axis=1, kind="stable")
    count = min(max(count, 2), len(points) - 1)
    while connected_components(_graph(order[:, :count]), directed=False)[0] > 1:
        count += 1
    return order[:, :count]


def _graph(nearest: Ints) -> Floats:
    graph = np.zeros((len(nearest), len(nearest)))
    np.put_along_axis(graph, nearest, 1.0, axis=1)
    return np.maximum(graph, graph.T)


_EMBEDDINGS: dict[str, Callable[[Floats, int | None], Floats]] = {
    "pca": _principal_component,
    "cmds": _principal_component,  # classical scaling of Euclidean distances is PCA
    "laplacian": _laplacian_eigenmap,
    "lle": _locally_linear,
}
