"""Whether a category or a number differs between groups. Labels and levels count from 0, with none unused.

Like `markers`, these stand on scipy.special, so that a run does not wait for scipy.stats to load.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from subtyper.describe.statistics.markers import fisher_test
from subtyper.describe.statistics.repeated import relation_test
from subtyper.numerics.arrays import Array, Floats, Ints
from subtyper.numerics.rows import ranks

SIMULATED_TABLES = 9999
_STAGES, _ENOUGH_AS_RARE = (500, 2000, SIMULATED_TABLES), 100
"""A simulation stops early once its p-value is known to within a tenth of itself."""


@dataclass(frozen=True)
class Association:
    test: str
    measure: str
    effect: float
    """From 0 to 1."""
    p_value: float


def cross_table(labels: Ints, levels: Ints) -> Ints:
    shape = int(labels.max()) + 1, int(levels.max()) + 1
    return np.bincount(np.ravel_multi_index((labels, levels), shape), minlength=shape[0] * shape[1]).reshape(shape)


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
        test, p_value = "Fisher, simulated", _simulated_fisher(counts)
    effect = np.sqrt(chi_square / len(labels) / (min(counts.shape) - 1))
    return Association(test, "Cramér's V", float(effect), p_value)


def _simulated_fisher(counts: Ints) -> float:
    from scipy.stats import random_table

    # With the margins fixed, a table is less likely the larger the product of its cells' factorials.
    log_factorial, random = special.gammaln(np.arange(counts.sum() + 1) + 1), np.random.default_rng(0)
    margins, drawn, as_rare = (np.sort(counts.sum(axis=1)), np.sort(counts.sum(axis=0))), 0, 0
    for total in _STAGES:
        tables = random_table.rvs(*margins, size=total - drawn, random_state=random).astype(int)
        as_rare += int(np.sum(log_factorial[tables].sum(axis=(1, 2)) >= log_factorial[counts].sum() - 1e-7))
        drawn = total
        if as_rare >= _ENOUGH_AS_RARE:
            break
    return (as_rare + 1) / (drawn + 1)


def number_test(labels: Ints, values: Floats) -> Association:
    """Kruskal-Wallis, for values that are not all equal. ε² is the share of the ranks' variance between groups."""
    centred, sizes = ranks(values[None])[0] - (len(labels) + 1) / 2, np.bincount(labels)
    share = float((np.bincount(labels, centred) ** 2 / sizes).sum() / (centred @ centred))
    return Association("Kruskal-Wallis", "ε²", share, float(special.chdtrc(len(sizes) - 1, share * (len(labels) - 1))))


def subject_test(labels: Ints, values: Array, subjects: Ints) -> Association:
    """Either test, for levels or for floats, with each subject counted once."""
    is_category = values.dtype.kind != "f"
    test, first = category_test if is_category else number_test, np.unique(subjects, return_index=True)[1]
    if (labels == labels[first][subjects]).all() and (values == values[first][subjects]).all():
        return test(labels[first], values[first])
    weights = 1 / np.bincount(subjects)[subjects]
    groups = _standardised(np.eye(labels.max() + 1)[labels], weights)
    variable = _standardised(np.eye(values.max() + 1)[values] if is_category else ranks(values[None]).T, weights)
    explained = float(np.sum(((groups.T * weights) @ variable / weights.sum()) ** 2))
    found = Association("permutation of subjects", "ε²", explained, relation_test(groups, variable, subjects))
    if is_category:
        return replace(found, measure="Cramér's V", effect=(explained / min(labels.max(), values.max())) ** 0.5)
    return found


def _standardised(x: Floats, weights: Floats) -> Floats:
    """Uncorrelated columns of unit variance that span those of x, once centred."""
    centred = x - np.average(x, axis=0, weights=weights)
    variances, axes = np.linalg.eigh((centred.T * weights) @ centred / weights.sum())
    kept = variances > 1e-10 * variances.max()
    return np.asarray(centred @ (axes[:, kept] / np.sqrt(variances[kept])))
