"""Samples that are far from all others, alone or in twos."""

import numpy as np

from subtyper.cluster.distances import Space
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices

_ROBUST_SDS = 4
_LEAST_RATIO = 1.5
_MOST_SHARE = 0.05
_FEWEST_SAMPLES = 10


def find_outliers(space: Space, reference: Ints) -> Ints:
    """Samples whose second-nearest neighbour is unusually far, and further than two samples typically are.

    What is usual comes from the `reference` samples, so the work is linear in the number of samples.
    """
    n = len(space.exact)
    among = space.between(reference, reference)
    if n < _FEWEST_SAMPLES or not (usual := np.median(reach := _reach(among))):
        return np.array([], np.int64)
    robust_sd = 1.4826 * np.median(np.abs(np.log(np.maximum(reach / usual, 1e-9))))
    limit = max(usual * max(np.exp(_ROBUST_SDS * robust_sd), _LEAST_RATIO), np.median(among))
    if len(reference) < n:
        reach = np.concatenate(parallel(lambda rows: _reach(space.between(rows, reference)), slices(n, 1024)))
    suspects = np.argsort(-reach, kind="stable")[: min(np.count_nonzero(reach > limit), max(int(_MOST_SHARE * n), 2))]
    far = parallel(lambda part: _reach(space.between(suspects[part], slice(None))) > limit, slices(len(suspects), 4))
    return np.sort(suspects[np.concatenate(far)]) if far else suspects


def _reach(distances: Floats) -> Floats:
    """The third smallest of each row, of which the smallest is the sample itself."""
    return np.partition(distances, 2, axis=1)[:, 2].copy()  # a view would keep the whole tile alive
