"""Friedman's test and Nemenyi's comparisons, for methods scored on several data sets."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from subtyper.numerics.arrays import Floats


@dataclass(frozen=True)
class Ranking:
    mean_ranks: Floats  # 1 is best
    q: float
    p_value: float
    pairwise: Floats  # Nemenyi's p-values, methods x methods


def friedman(losses: Floats) -> Ranking:
    """Rank methods (columns) within data sets (rows), lowest loss first. Q is corrected for ties.

    SciPy's own test refuses two methods, and divides by zero when everything ties.
    """
    n, k = losses.shape
    ranks = stats.rankdata(losses, axis=1)
    mean_ranks = ranks.mean(axis=0)
    spread = float(np.square(ranks - (k + 1) / 2).sum())
    q = (k - 1) * n**2 * float(np.square(mean_ranks - (k + 1) / 2).sum()) / spread if spread else 0.0
    z = np.abs(mean_ranks[:, None] - mean_ranks) / np.sqrt(k * (k + 1) / (6 * n))
    pairwise = np.asarray(stats.studentized_range.sf(z * np.sqrt(2), k, np.inf))
    return Ranking(mean_ranks, q, float(stats.chi2.sf(q, k - 1)), pairwise)
