"""Final classes and measures of stability, from the votes of the draws (Monti et al. 2003)."""

import numpy as np

from subtyper.cluster.consensus.vote_kernels import BINS, discord, tally
from subtyper.cluster.consensus.votes import Votes
from subtyper.cluster.distance_kernels import mirror
from subtyper.cluster.hierarchical.trees import tree
from subtyper.cluster.indices import by_size
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.padding import square

CRISPNESS_NOISE = 0.02


def summarise(votes: Votes, pairs_drawn: Floats, counts: Ints, k: int) -> Array:
    """One record for this k, over points that stand for `counts` samples each.

    `labels` cut the average-linkage tree of 1 - consensus, whose `merges` and `heights` are kept. `cdf` is the share of
    pairs of samples at or below each hundredth of consensus, and `area` the area under it. `item` is a sample's mean
    consensus with each cluster's other members: NaN if there are none.
    """
    n = len(counts)
    record = np.zeros((), [
        ("area", "f8"), ("cdf", "f8", (BINS + 1,)), ("labels", "i2", (n,)), ("merges", "i4", (n - 1, 2)),
        ("heights", "f4", (n - 1,)), ("item", "f4", (n, votes.ks[-1])),
    ])  # fmt: skip
    apart, histogram = square(n), np.zeros(BINS + 1, np.int64)
    discord(votes.at(k), pairs_drawn, apart)
    record["area"] = tally(apart, counts, histogram) / histogram.sum()
    record["cdf"] = np.cumsum(histogram) / histogram.sum()
    mirror(apart)
    record["merges"], record["heights"], labels = tree(apart, counts, "average", k)
    record["labels"] = labels = by_size(labels, counts)
    members = (labels[:, None] == np.arange(k)).astype(np.float32)
    others = counts @ members - members
    members *= counts[:, None]
    record["item"][:, :k] = np.clip(1 - (apart[:, :n] @ members) / np.where(others > 0, others, np.nan), 0, 1)
    return record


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
