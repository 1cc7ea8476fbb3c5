"""Ways to turn one specimen's replicates (r, d) into one profile (d,).

The MWA paper compares its geometric median with four embeddings, but does not say how an embedding gives a profile.
Here the d features are points in r dimensions. They are embedded on a line, which is then given the direction, mean
and spread of the specimen's mean profile.
"""

from collections.abc import Callable

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.prepare.replicates import weiszfeld
from subtyper.prepare.replicates.graphs import laplacian_eigenmap, locally_linear

GRAPH_REDUCTIONS = ("laplacian", "lle")
MAX_GRAPH_FEATURES = 3000  # each specimen takes an eigenvector of a d x d matrix
_FEWEST_TO_EMBED = 4  # features: a point, two neighbours, and one that is not


def reduce(x: Floats, reduction: str, neighbours: int | None = None) -> Floats:
    """One profile. `neighbours` is for the two graph reductions: by default d/3 for laplacian and d/2 for lle."""
    if reduction == "geometric-median":
        return geometric_median(x)
    if reduction == "median":
        return _middle(x)
    mean: Floats = x.mean(axis=0)
    if reduction == "mean" or len(x) == 1 or len(mean) < _FEWEST_TO_EMBED or np.ptp(mean) == 0:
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


_EMBEDDINGS: dict[str, Callable[[Floats, int | None], Floats]] = {
    "pca": _principal_component,
    "cmds": _principal_component,  # classical scaling of Euclidean distances is PCA
    "laplacian": laplacian_eigenmap,
    "lle": locally_linear,
}
