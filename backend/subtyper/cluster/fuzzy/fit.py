"""Fuzzy c-means (Bezdek 1981) under any metric of `space`.

Centres are means weighted by u^m under every metric, as in the CWFCM paper. A mean minimises only squared distances,
so under the others the objective can rise, and the iteration can cycle.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subtyper.cluster.fuzzy.iteration import FINE, ROUGH, Run, Stop, iterate, memberships
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.fuzzy.starts import Start
from subtyper.cluster.metric import Metric
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices

COLLAPSED = 0.01  # crispness below which the labels are only the residue of the iteration
VAGUE = 0.1  # crispness below which an automatic fuzzifier is lowered
BACK_OFFS = 7  # how often m - 1 is halved to part clusters that coincide
MOST_BACK_OFFS = 20  # a fit that is still vague, and not merely duplicated, goes on
_SAME_MEMBERSHIP = 0.01  # two clusters coincide if no sample tells them apart by more


@dataclass(frozen=True)
class Fit:
    """Memberships (n, c) and centres (c, d) in the data's units, with the largest cluster first."""

    memberships: Floats
    centres: Floats
    m: float
    trace: Floats
    converged: bool

    @cached_property
    def labels(self) -> Ints:
        return np.asarray(self.memberships.argmax(axis=1))


def best_run(space: FuzzySpace, starts: list[Start], c: int, m: float, stop: Stop = FINE, screen: Stop = ROUGH) -> Run:
    """The start with the lowest objective. Starts are compared at the stop `screen`, and only the best goes further."""
    start, run = _screened(space, starts, c, m, screen)
    return run if stop == screen else iterate(space, start, m, stop)


def backed_off(
    space: FuzzySpace, starts: list[Start], c: int, m: float, stop: Stop = FINE, screen: Stop = ROUGH
) -> Run:
    """The best run at m, with m - 1 halved for as long as the fit is vague or has duplicate clusters."""

    def sound(run: Run, step: int) -> bool:
        u = memberships(space, run.centres, run.m)
        return crispness(u) >= VAGUE and (step >= BACK_OFFS or not has_duplicates(u))

    for step in range(MOST_BACK_OFFS):
        start, run = _screened(space, starts, c, m, screen)
        if sound(run, step) and (stop == screen or sound(run := iterate(space, start, m, stop), step)):
            return run
        m = 1 + (m - 1) / 2
    return best_run(space, starts, c, m, stop, screen)


def _screened(space: FuzzySpace, starts: list[Start], c: int, m: float, screen: Stop) -> tuple[Floats, Run]:
    def attempt(start: Start) -> tuple[Floats, Run]:
        centres = start(c, m)
        return centres, iterate(space, centres, m, screen)

    return min(parallel(attempt, starts), key=lambda attempted: attempted[1].objective)


def finish(space: FuzzySpace, run: Run) -> Fit:
    u = memberships(space, run.centres, run.m)
    c, labels = len(run.centres), u.argmax(axis=1)
    first = np.full(c, space.n)
    np.minimum.at(first, labels, np.arange(space.n))
    u = u[:, np.lexsort((first, -np.bincount(labels, minlength=c)))]
    return Fit(u, centres_of(space.x, u, run.m), run.m, run.trace, run.converged)


def centres_of(x: Floats, u: Floats, m: float) -> Floats:
    """Means of x weighted by u^m. A cluster with no membership at all lies at the overall mean."""
    masses = u**m
    masses[:, ~masses.any(axis=0)] = 1
    return np.asarray((masses.T @ x) / masses.sum(axis=0)[:, None])


def assign(fit: Fit, metric: Metric, x: Floats) -> Floats:
    """Memberships of new samples (n, d)."""
    c = len(fit.centres)
    space = FuzzySpace(np.vstack([fit.centres, x]), metric)
    return memberships(space, space.points(np.arange(c)), fit.m)[c:]


def automatic_fuzzifier(space: FuzzySpace) -> float:
    """Halfway from 1 to the m above which equal memberships attract the iteration, and at most 2.

    That bound is 1 / (1 - 2λ), with λ the top eigenvalue of the mean outer product of the centred samples at unit
    length. It holds for squared distances only; the others start from 2.
    """
    from scipy.linalg import eigh

    if not space.metric.is_euclidean:
        return 2.0
    d = space.tiles.shape[1]
    centre, products, count = space.means(np.ones((space.n, 1))).T, np.zeros((d, d)), 0
    for tile, rows in zip(space.tiles, slices(space.n, space.width), strict=True):
        centred = tile[:, : rows.stop - rows.start] - centre
        lengths = np.linalg.norm(centred, axis=0)
        directions = centred[:, lengths > 0] / lengths[lengths > 0]
        products += directions @ directions.T
        count += directions.shape[1]
    top = float(eigh(products, eigvals_only=True, subset_by_index=(d - 1, d - 1))[0]) / max(count, 1)
    return 1 + top / (1 - 2 * top) if 0 < top < 1 / 3 else 2.0


def partition_coefficient(u: Floats) -> float:
    return float(np.einsum("ik,ik->", u, u)) / len(u)


def crispness(u: Floats) -> float:
    """The normalised partition coefficient: 0 when every membership is 1/c, and 1 when each is 0 or 1."""
    c: int = u.shape[1]
    return (c * partition_coefficient(u) - 1) / (c - 1)


def has_duplicates(u: Floats) -> bool:
    """Whether two clusters give every sample nearly the same membership."""
    from scipy.spatial.distance import pdist

    return bool(pdist(np.ascontiguousarray(u.T), "chebyshev").min() < _SAME_MEMBERSHIP)
