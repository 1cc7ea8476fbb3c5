"""Where fuzzy c-means starts. A start is a function of c and m that gives centres, as coordinates of a FuzzySpace."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.numerics.arrays import Floats
from subtyper.numerics.threads import parallel, slices

Start: TypeAlias = Callable[[int, float], Floats]

# Totals that differ by a smaller share, as those of proportions do, differ only by rounding.
_SAME_TOTALS = 1e-9


def paper_memberships(x: Floats, c: int) -> Floats | None:
    """CWFCM's deterministic start (n, c), from each sample's sum of absolute values; None where those cannot give one.

    The paper defines it for two clusters. Here, c overlapping triangles cover the range of the sums, or of their ranks
    if that would leave a cluster empty.
    """
    sums = np.concatenate([np.abs(x[rows]).sum(axis=1) for rows in slices(len(x), 64)])
    if np.ptp(sums) <= _SAME_TOTALS * sums.max():
        return None
    ordered = np.sort(sums)
    ranks = (np.searchsorted(ordered, sums, "left") + np.searchsorted(ordered, sums, "right") - 1) / 2
    for position in ((sums - sums.min()) / np.ptp(sums), ranks / (len(x) - 1)):
        u: Floats = np.maximum(0, 1 - np.abs(position[:, None] * (c - 1) - np.arange(c)))
        if u.any(axis=0).all():
            return u
    return None


def from_memberships(space: FuzzySpace, u: Floats) -> Start:
    return lambda c, m: space.means(u**m)


def random_starts(space: FuzzySpace, count: int, seed: int) -> list[Start]:
    def start(restart: int, c: int, m: float) -> Floats:
        u = np.random.default_rng([seed, restart, c]).random((space.n, c))
        return space.means((u / u.sum(axis=1, keepdims=True)) ** m)

    return [partial(start, restart) for restart in range(count)]


def kmeans_plus_plus(space: FuzzySpace, most: int, count: int, seed: int) -> list[Start]:
    """k-means++ (Arthur and Vassilvitskii 2007). The first c of its picks serve for c, so a scan draws them once."""

    def draw(restart: int) -> Start:
        odds, nearest = np.ones(space.n), np.full(space.n, np.inf)
        picks = np.empty((most, space.tiles.shape[1]))
        for k, share in enumerate(np.random.default_rng([seed, restart]).random(most)):
            cumulative = np.cumsum(odds)
            picks[k] = space.points(np.searchsorted(cumulative, [share * cumulative[-1]]))[0]
            nearest = np.minimum(nearest, space.distances(picks[k : k + 1])[:, 0])
            odds = nearest if space.metric.is_euclidean else nearest**2
        return lambda c, m: picks[:c].copy()

    return parallel(draw, range(count))
