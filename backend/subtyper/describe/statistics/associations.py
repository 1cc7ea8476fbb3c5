"""Whether a category or a number differs between groups. Labels and levels count from 0, with none unused.

Like `markers`, these stand on scipy.special, so that a run does not wait for scipy.stats to load.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from subtyper.cluster.distances import ranks
from subtyper.describe.statistics.markers import fisher_test
from subtyper.numerics.arrays import Floats, Ints

SIMULATED_TABLES = 9999


@dataclass(frozen=True)
class Association:
    test: str
    measure: str
    effect: float
    """From 0 to 1."""
    p_value: float


def cross_table(labels: Ints, levels: Ints) -> Ints:
    counts = np.zeros((labels.max() + 1, levels.max() + 1), dtype=int)
    np.add.at(counts, (labels, levels), 1)
    return counts


def category_test(labels: Ints, levels: Ints) -> Association:
    """Fisher's test for 2 x 2; chi-square where Cochran's rule allows it; otherwise Fisher's test by simulation."""
    counts = cross_table(labels, levels)
    sizes, totals = counts.sum(axis=1), counts.sum(axis=0)
    expected = np.outer(sizes, totals) / len(labels)
    chi_square = ((counts - expected) ** 2 / expected).sum()
    test, p_value = "chi-square", float(special.chdtrc((len(sizes) - 1) * (len(totals) - 1), chi_square))
    if counts.shape == (2, 2):
        test, p_value = "Fisher", float(fisher_test(counts[0], totals, sizes[0], len(labels))[0])
    elif expected.min() < 1 or (expected < 5).mean() > 0.2:
        from scipy.stats import random_table

        tables = random_table(np.sort(sizes), np.sort(totals), seed=0)
        # With the margins fixed, a table is less likely the larger the product of its cells' factorials.
        surprise = special.gammaln(tables.rvs(SIMULATED_TABLES) + 1).sum(axis=(1, 2))
        as_rare = int(np.count_nonzero(surprise >= special.gammaln(counts + 1).sum() - 1e-7))
        test, p_value = "Fisher, simulated", (as_rare + 1) / (SIMULATED_TABLES + 1)
    effect = np.sqrt(chi_square / len(labels) / (min(counts.shape) - 1))
    return Association(test, "Cramér's V", float(effect), p_value)


def number_test(labels: Ints, values: Floats) -> Association:
    """Kruskal-Wallis, for values that are not all equal. ε² is the share of the ranks' variance between groups."""
    centred, sizes = ranks(values[None])[0] - (len(labels) + 1) / 2, np.bincount(labels)
    share = float((np.bincount(labels, centred) ** 2 / sizes).sum() / (centred @ centred))
    return Association("Kruskal-Wallis", "ε²", share, float(special.chdtrc(len(sizes) - 1, share * (len(labels) - 1))))
