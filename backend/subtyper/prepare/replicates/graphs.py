"""Points (n_points, n_dimensions) embedded on a line through their neighbour graph.

Each point has a third or a half of the others as neighbours, so the graph is a dense matrix. Only one of its
eigenvectors is needed, and Lanczos iteration finds that in a few products.
"""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from subtyper.numerics.arrays import Bools, Floats

# Of the trace of a neighbourhood's scatter, as Roweis and Saul advise where neighbours outnumber dimensions.
_RIDGE = 1e-3
_ROUNDING, _TOLERANCE, _LANCZOS_VECTORS = 1e-14, 1e-10, 10


def laplacian_eigenmap(points: Floats, n_neighbours: int | None) -> Floats:
    """Belkin and Niyogi (2003), with every edge weighing 1."""
    near = _neighbours(points, n_neighbours or round(len(points) / 3))
    graph = (near | near.T).astype(np.float64)
    roots = np.sqrt(graph.sum(axis=1))
    trivial = roots / np.linalg.norm(roots)

    def smooth(vector: Floats) -> Floats:
        """The normalised graph, shifted to have no negative eigenvalue, and without its first eigenvector."""
        return np.asarray(graph @ (vector / roots) / roots + vector - 2 * trivial * (trivial @ vector))

    return np.asarray(_leading_eigenvector(smooth, len(points)) / roots)


def locally_linear(points: Floats, n_neighbours: int | None) -> Floats:
    """Roweis and Saul (2000): the line v, other than a constant one, with the least |Rv|, where R = I - W."""
    from scipy.linalg import lu_factor, lu_solve

    n_points = len(points)
    shifted = _reconstruction_weights(points, _neighbours(points, n_neighbours or n_points // 2))
    # R sends a constant line to zero. With 1/n added to each cell it has an inverse, which gives R's pseudo-inverse.
    np.subtract(1 / n_points, shifted, out=shifted)
    shifted[np.diag_indices(n_points)] += 1 + _ROUNDING
    transposed = lu_factor(shifted.T, overwrite_a=True, check_finite=False)
    unreached = lu_solve(transposed, np.ones(n_points), check_finite=False)
    unreached /= np.linalg.norm(unreached)

    def invert(vector: Floats) -> Floats:
        half = lu_solve(transposed, vector - vector.mean(), check_finite=False)
        whole = lu_solve(transposed, half - unreached * (unreached @ half), trans=1, check_finite=False)
        return np.asarray(whole - whole.mean())

    return _leading_eigenvector(invert, n_points)


def _reconstruction_weights(points: Floats, near: Bools) -> Floats:
    """W, whose row i sums to 1 and makes point i from its neighbours as nearly as can be."""
    (n_points, n_dimensions), points = points.shape, points - points.mean(axis=0)
    members, counts = near.astype(np.float64), near.sum(axis=1)
    sums = members @ points
    offsets = sums - counts[:, None] * points
    # Each neighbourhood's scatter about its point, from sums over the neighbours.
    scatter = (members @ (points[:, :, None] * points[:, None]).reshape(n_points, -1)).reshape(
        n_points, n_dimensions, -1
    )
    scatter -= points[:, :, None] * sums[:, None] + offsets[:, :, None] * points[:, None]
    ridges = np.maximum(_RIDGE * np.trace(scatter, axis1=1, axis2=2), _ROUNDING * np.square(points).sum())
    # Woodbury's identity solves (ZZ' + ridge I) w = 1 in the points' few dimensions, not in one for each neighbour.
    slopes = np.linalg.solve(scatter + ridges[:, None, None] * np.eye(n_dimensions), offsets[..., None])[..., 0]
    levels, totals = 1 + (slopes * points).sum(axis=1), counts - (slopes * offsets).sum(axis=1)
    members *= (np.column_stack([levels, -slopes]) / totals[:, None]) @ np.column_stack([np.ones(n_points), points]).T
    return members


def _neighbours(points: Floats, count: int) -> Bools:
    """Each point's nearest: `count` of them with any that tie, or as many more as it takes to connect the graph."""
    from scipy.spatial.distance import cdist

    distances = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(distances, np.inf)

    def nearest(count: int) -> Bools:
        return np.asarray(distances <= np.partition(distances, count - 1, axis=1)[:, count - 1, None])

    counts = range(min(max(count, 2), len(points) - 1), len(points))
    if _is_connected(near := nearest(counts[0])):
        return near
    return nearest(counts[bisect_left(counts, True, key=lambda count: _is_connected(nearest(count)))])


def _is_connected(near: Bools) -> bool:
    reached = frontier = np.arange(len(near)) == 0
    while frontier.any():
        frontier = (near[frontier].any(axis=0) | (near & frontier).any(axis=1)) & ~reached
        reached = reached | frontier
    return bool(reached.all())


def _leading_eigenvector(times: Callable[[Floats], Floats], size: int) -> Floats:
    from scipy.sparse.linalg import LinearOperator, eigsh

    start, operator = np.random.default_rng(0).standard_normal(size), LinearOperator((size, size), times, dtype=float)
    return np.asarray(
        eigsh(operator, 1, which="LA", v0=start, ncv=min(_LANCZOS_VECTORS, size), tol=_TOLERANCE)[1][:, 0]
    )
