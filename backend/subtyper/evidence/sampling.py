"""Which samples are tested: one for each independent unit, no outliers, and in a large cohort a selection."""

import numpy as np

from subtyper.cluster.distances import Space
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.threads import parallel, slices

MOST_SAMPLES = 400

_ROBUST_SDS = 4
_LEAST_RATIO, _LEAST_RARE_RATIO = 1.5, 1.1
_MOST_OUTLIERS = 0.05
_FEWEST_SAMPLES = 10
# A group with fewer than this many of the selected samples is rare, and up to so many rare samples are added.
_RARE, _MOST_RARE = 12, 40


def one_of_each(units: Ints) -> Ints:
    """A sample of each unit, in a shuffled order that depends on nothing but the order of the samples."""
    shuffled = np.random.default_rng(0).permutation(len(units))
    firsts = np.sort(np.unique(units[shuffled], return_index=True)[1])
    # Shuffled again, or the units with the most samples would come first.
    return np.random.default_rng(1).permutation(shuffled[firsts])


def select_samples(space: Space, candidates: Ints, has_outliers: bool) -> tuple[Ints, Ints]:
    """The candidates to test, which are the first few hundred and members of rare groups; and all the outliers.

    What is usual comes from those few hundred, so the work is linear in the number of samples.
    """
    reference, n_samples = np.sort(candidates[:MOST_SAMPLES]), len(space.exact)
    if len(reference) < _FEWEST_SAMPLES:
        return reference, np.array([], np.int64)
    ranks = [2, min(_RARE, len(reference) - 1)]  # the nearest is the sample itself

    def reaches(rows: slice) -> Floats:
        return np.partition(space.between(rows, reference), ranks, axis=1)[:, ranks]

    near, far = np.concatenate(parallel(reaches, slices(n_samples, 1024))).T
    limit = max(_unusual(near[reference], _LEAST_RATIO), float(np.median(space.between(reference, reference))))
    outliers = _outliers(space, near, limit if has_outliers else np.inf)
    rare = candidates[:0]
    if len(candidates) > MOST_SAMPLES:
        remote = candidates[far[candidates] > _unusual(far[reference], _LEAST_RARE_RATIO)]
        rare = _in_company(space, remote[:MOST_SAMPLES], np.setdiff1d(reference, remote))[:_MOST_RARE]
    usual = candidates[~np.isin(candidates, rare)][: MOST_SAMPLES - len(rare)]
    return np.setdiff1d(np.append(usual, rare), outliers), outliers


def _unusual(reaches: Floats, least_ratio: float) -> float:
    if not (usual := float(np.median(reaches))):
        return np.inf
    robust_sd = 1.4826 * np.median(np.abs(np.log(np.maximum(reaches / usual, 1e-9))))
    return float(usual * max(np.exp(_ROBUST_SDS * robust_sd), least_ratio))


def _outliers(space: Space, reach: Floats, limit: float) -> Ints:
    """Samples whose second-nearest neighbour, among all the samples, is beyond the limit."""
    most = max(int(_MOST_OUTLIERS * len(reach)), 2)
    suspects = np.argsort(-reach, kind="stable")[: min(np.count_nonzero(reach > limit), most)]
    far = parallel(
        lambda part: _second_nearest(space.between(suspects[part], slice(None))) > limit, slices(len(suspects), 4)
    )
    return np.sort(suspects[np.concatenate(far)]) if far else suspects


def _in_company(space: Space, remote: Ints, usual: Ints) -> Ints:
    """The remote samples that are nearer to two others of them than to any usual sample."""
    if len(remote) < 3:
        return remote[:0]
    together: Bools = _second_nearest(space.between(remote, remote)) < space.between(remote, usual).min(axis=1)
    return remote[together]


def _second_nearest(distances: Floats) -> Floats:
    """The third smallest of each row, of which the smallest is the sample itself."""
    return np.partition(distances, 2, axis=1)[:, 2].copy()  # a view would keep the whole tile alive
