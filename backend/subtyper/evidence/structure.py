"""How strongly a data set falls into groups, and the ranking of a real one among nulls."""

import numpy as np

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.summaries import CRISPNESS_NOISE, crispness
from subtyper.cluster.consensus.vote_kernels import consensus_moments
from subtyper.cluster.consensus.votes import Votes
from subtyper.numerics.arrays import Floats, Ints

DRAWS = 32
"""For a tree. The other algorithms cost several times more and vary less, and take half as many."""
STRENGTH, CRISPNESS = range(2)
_NEAR_TIE = 0.05
# Crispness above which groups are clear, and above which the draws all but agree.
CLEAR, _STEADY = 0.7, 0.98


def scores(resampler: Resampler, basis: Floats) -> Floats:
    """Two scores for each k, as 2 x ks, from the consensus M of a few draws.

    Strength is the share of the variance that a sample has in common with the others that it keeps being clustered
    with: Σ_i (Σ_j≠i M_ij <x_i, x_j> / Σ_j M_ij) / Σ_i <x_i, x_i>, with the trends in `basis` taken out of x. A cluster
    of one adds nothing to it, so heavy tails do not pass for groups. The other score is the crispness of M.
    """
    draws = DRAWS if resampler.recipe.algorithm == "hierarchical" else DRAWS // 2
    order = resampler.layout.order
    votes = Votes(resampler.ks, resampler.votes(range(draws)).planes.take(order, axis=2))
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


def support(runs: Floats) -> Floats:
    """For each k, how much stronger times how much crisper the first run is than the others (runs x 2 x ks).

    Strength alone keeps rising with k in any rich data, and crispness alone prefers the coarsest split. Strength
    counts on the log scale of what is left unexplained, as in the gap statistic (Tibshirani et al. 2001).
    """
    stronger, crisper = (values[0] - values[1:].mean(axis=0) for values in (_explained(runs), runs[:, CRISPNESS]))
    return np.asarray(stronger * (np.maximum(crisper, 0) + CRISPNESS_NOISE))


def best_level(runs: Floats) -> int:
    """The position of the k to report: the smallest with about the most support, or half of it if that is blurred.

    Where its groups divide further, the same way in every draw and to real gain, the finer split wins.
    """
    merits, explained = support(runs), _explained(runs)[0]
    tolerance = _NEAR_TIE if runs[0, CRISPNESS, merits.argmax()] >= CLEAR else 1 / 2
    best = int(np.argmax(merits >= merits.max() - tolerance * abs(merits.max())))
    for level in range(best + 1, len(merits)):
        gains = explained[level] > (1 + _NEAR_TIE) * explained[level - 1]
        if gains and runs[0, CRISPNESS, level] > _STEADY and merits[level] > merits.max() / 4:
            best = level
    return best


def crispest_level(runs: Floats) -> int:
    """The position of the k to show where none is supported, and support is only noise."""
    return int(np.argmax(runs[0, CRISPNESS] - runs[1:, CRISPNESS].mean(axis=0)))


def rival_levels(runs: Floats, best: int) -> list[int]:
    """Other clear splits, the best supported first: peaks of support, and coarser splits that every draw shares."""
    merits, crisp = support(runs), runs[0, CRISPNESS]
    peak = (merits >= np.append(merits[1:], np.inf)) & (merits >= np.append(0, merits[:-1]))
    rival = (peak & (merits > merits[best] / 2) & (crisp > CLEAR)) | (
        (crisp > _STEADY) & (np.arange(len(crisp)) < best)
    )
    return [level for level in np.argsort(-merits).tolist() if level != best and rival[level]]


def _explained(runs: Floats) -> Floats:
    return np.asarray(-np.log1p(-np.minimum(runs[:, STRENGTH], 1 - 1e-6)))
