"""How strongly a data set falls into groups, and the ranking of a real one among nulls."""

import numpy as np

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.summaries import crispness
from subtyper.cluster.consensus.vote_kernels import consensus_moments
from subtyper.cluster.consensus.votes import Votes
from subtyper.numerics.arrays import Floats, Ints

STRENGTH, CRISPNESS = range(2)
FEWEST_UNITS = 3
"""Independent samples in a group. Any two samples can resemble each other by accident."""


def scores(resampler: Resampler, votes: Votes, basis: Floats) -> Floats:
    """Two scores for each k, as 2 x ks, from the consensus M of a few draws.

    Strength is the share of the variance that a sample has in common with the others that it keeps being clustered
    with: Σ_i (Σ_j≠i M_ij <x_i, x_j> / Σ_j M_ij) / Σ_i <x_i, x_i>, with the trends in `basis` taken out of x. A cluster
    of one adds nothing to it, so heavy tails do not pass for groups. The other score is the crispness of M.
    """
    order = resampler.layout.order
    votes = Votes(resampler.ks, votes.planes.take(order, axis=2))
    n, of_sample = len(basis), np.argsort(order)[resampler.points.of_sample]
    products = _inner_products(resampler.squares(), basis, of_sample)
    counts = np.bincount(of_sample, minlength=products.shape[1]).astype(np.float32)
    pairs_drawn = votes.pairs_drawn()
    sums = np.array([consensus_moments(votes.at(k), pairs_drawn, counts, products) for k in votes.ks])
    mean, square = (sums[:, :2].T - n) / (n * (n - 1))
    variance = products.diagonal()[of_sample].sum(dtype=np.float64)
    return np.array([sums[:, 2] / (variance or 1), crispness(mean, square)])


def _inner_products(squares: Floats, basis: Floats, of_sample: Ints) -> Floats:
    """-½ P D² P in padded rows, where P projects out the basis. Identical samples share the first one's trend."""
    n, width = squares.shape
    summed, trend = np.zeros((2, width, basis.shape[1]), np.float32)
    np.add.at(summed, of_sample, basis)
    trend[:n] = basis[np.unique(of_sample, return_index=True)[1]]
    along = np.zeros_like(trend)
    along[:n] = squares @ summed
    along -= trend @ (summed.T @ along) / 2
    products: Floats = np.hstack([along, trend])[:n] @ np.hstack([trend, along]).T
    products -= squares
    products /= 2
    return products


def standardised(runs: Floats) -> Floats:
    """z-scores at each k, over all the runs (runs x ks) alike, so that the real one stays exchangeable with nulls."""
    return np.asarray((runs - runs.mean(axis=0)) / (runs.std(axis=0) + 1e-6))


def p_values(runs: Floats) -> Floats:
    """For the first run at each k: the share of runs whose best k is as strong. The least covers the whole range."""
    z = standardised(runs)
    return np.asarray((z.max(axis=1)[:, None] >= z[0] - 1e-9).mean(axis=0))


def excess(runs: Floats) -> Floats:
    """For each k, by how many of the others' standard deviations the first run lies above them."""
    return np.asarray((runs[0] - runs[1:].mean(axis=0)) / (runs[1:].std(axis=0) + 1e-6))
