"""Final classes and measures of stability, from the votes of the draws (Monti et al. 2003)."""

import numpy as np

from subtyper.cluster.consensus.vote_kernels import BINS, discord, tally
from subtyper.cluster.consensus.votes import Votes
from subtyper.cluster.distance_kernels import mirror
from subtyper.cluster.hierarchical.trees import tree
from subtyper.cluster.indices import by_size
from subtyper.cluster.points import Points
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.padding import square

# Two values of crispness that are closer than this differ only by the luck of the draws.
CRISPNESS_NOISE = 0.02
# Two branches of the tree that join above this height are parted in most draws.
MOSTLY_APART = 0.5
# How many clusters of strays a cut may pass over.
_STRAY_CLUSTERS = 30


def summarise(
    votes: Votes, pairs_drawn: Floats, counts: Ints, k: int, points: Points | None = None, fewest_units: int = 1
) -> Array:
    """One record for this k, over points that stand for `counts` samples each.

    `labels` cut the average-linkage tree of 1 - consensus, whose `merges` and `heights` are kept. `cdf` is the share of
    pairs of samples at or below each hundredth of consensus, and `area` the area under it. `item` is a sample's mean
    consensus with each cluster's other members: NaN if there are none. Given the `points`, the cut avoids clusters of
    under `fewest_units` where it can, and `recut` says whether it did.
    """
    n_points = len(counts)
    record = np.zeros((), [
        ("area", "f8"), ("cdf", "f8", (BINS + 1,)), ("labels", "i2", (n_points,)), ("merges", "i4", (n_points - 1, 2)),
        ("heights", "f4", (n_points - 1,)), ("item", "f4", (n_points, votes.ks[-1])), ("recut", "?"),
    ])  # fmt: skip
    apart, histogram = square(n_points), np.zeros(BINS + 1, np.int64)
    discord(votes.at(k), pairs_drawn, apart)
    record["area"] = tally(apart, counts, histogram) / histogram.sum()
    record["cdf"] = np.cumsum(histogram) / histogram.sum()
    mirror(apart)
    merges, heights, cuts = tree(apart, counts, "average", range(k, k + 1 + _STRAY_CLUSTERS * (fewest_units > 1)))
    labels = cuts[0]
    if points is not None and points.units_in(labels).min() < fewest_units:
        supported = cuts[1 : max(np.count_nonzero(heights > MOSTLY_APART) + 2 - k, 1)]
        for cut in supported:
            if len(large := np.flatnonzero(points.units_in(cut) >= fewest_units)) == k:
                labels = _with_strays_joined(apart, counts, cut, large)
                merges, heights = _tree_within(apart, counts, labels)
                record["recut"] = True
                break
    record["merges"], record["heights"] = merges, heights
    record["labels"] = labels = by_size(labels, counts)
    members = (labels[:, None] == np.arange(k)).astype(np.float32)
    others = counts @ members - members
    members *= counts[:, None]
    record["item"][:, :k] = np.clip(1 - (apart[:, :n_points] @ members) / np.where(others > 0, others, np.nan), 0, 1)
    return record


def _with_strays_joined(apart: Floats, counts: Ints, cut: Ints, large: Ints) -> Ints:
    """The large clusters of the cut. Every other point joins the one that it has the most consensus with."""
    members = cut[:, None] == large
    labels, strays = members.argmax(axis=1), ~members.any(axis=1)
    masses = members * counts[:, None]
    labels[strays] = (apart[strays, : len(cut)] @ masses / masses.sum(axis=0)).argmin(axis=1)
    return np.asarray(labels)


def _tree_within(apart: Floats, counts: Ints, labels: Ints) -> tuple[Ints, Floats]:
    """The tree in which each cluster is whole before any two join, so that it is one piece of the heatmap."""
    penalty, penalised = 2, square(len(labels))  # more than any 1 - consensus
    penalised[:] = apart
    penalised[:, : len(labels)] += np.uint8(penalty) * (labels[:, None] != labels)
    merges, heights, _ = tree(penalised, counts, "average", range(2, 3))
    between = heights >= penalty
    floor = np.nextafter(heights[~between].max(initial=0), np.float32(np.inf))
    heights[between] = np.maximum(heights[between] - penalty, floor)
    return merges, heights


def pac(cdf: Floats) -> Floats:
    """The proportion of ambiguous clustering: pairs with a consensus in (0.1, 0.9] (Şenbabaoğlu et al. 2014)."""
    return cdf[..., 9 * BINS // 10] - cdf[..., BINS // 10]


def crispness(mean: Floats, mean_square: Floats) -> Floats:
    """The variance of the consensus over the most that its mean allows: 1 when every draw gives the same clusters."""
    return np.asarray(
        np.divide(mean_square - mean**2, mean * (1 - mean), out=np.zeros(len(mean)), where=mean * (1 - mean) > 0)
    )


def crispness_of(cdfs: Floats) -> Floats:
    shares, values = np.diff(cdfs, prepend=0), np.arange(BINS + 1) / BINS
    return crispness(shares @ values, shares @ values**2)


def delta_area(areas: Floats) -> Floats:
    """The first area, then each area's relative gain on the one before."""
    return np.append(areas[0], np.diff(areas) / np.where(areas[:-1] > 0, areas[:-1], np.nan))
