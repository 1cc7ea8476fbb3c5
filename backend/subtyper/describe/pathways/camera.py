"""The competitive test of gene sets of Wu and Smyth (2012), which is limma's `camera`.

The model has a mean for each group, and each group is contrasted with the other samples. A set is tested by how far
its genes' moderated statistics lie from the other genes', allowing for the correlation between its genes.

One departure. limma takes that correlation as 0.01, which calls too many sets for random groups, or as that of the
residuals, which calls almost none for real ones. But only the noise in a statistic is correlated as the residuals are.
So here that correlation counts in full where the statistics are all noise, and less the more the groups differ.
"""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy import sparse, special

from subtyper.describe.statistics.markers import benjamini_hochberg, group_sums
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices

LEAST_VARIANCE = 1e-8
SAMPLES_AT_ONCE = 32


@dataclass(frozen=True)
class SetTests:
    gene_scores: Floats
    """(n_groups, n_features): moderated t, as z."""
    shifts: Floats
    """(n_groups, n_sets): the set's mean score, less that of the other features."""
    p_values: Floats
    correlations: Floats
    """(n_groups, n_sets): what was taken for limma's `inter.gene.cor`."""

    @cached_property
    def rates(self) -> Floats:
        """False discovery rates, over all groups and sets."""
        return benjamini_hochberg(self.p_values)

    def among(self, groups: Ints, n_groups: int) -> "SetTests":
        """These as the tests of some of the groups. The others have no shift."""
        arrays = {}
        for name in (each.name for each in fields(self)):
            arrays[name] = np.full((n_groups, getattr(self, name).shape[1]), float(name == "p_values"))
            arrays[name][groups] = getattr(self, name)
        return SetTests(**arrays)


def camera(x: Floats, labels: Ints, sets: sparse.csr_array) -> SetTests:
    """x is (n_samples, n_features), with more samples than groups. `sets` is (n_sets, n_features), of ones."""
    (n_samples, n_features), sizes = x.shape, np.bincount(labels)
    degrees, parts = n_samples - len(sizes), slices(n_samples, SAMPLES_AT_ONCE)
    means = group_sums(x, labels) / sizes[:, None]

    def squares(rows: slice) -> Floats:
        residuals = x[rows] - means[labels[rows]]
        return np.asarray(np.einsum("ij,ij->j", residuals, residuals))

    variances = np.sum(parallel(squares, parts), axis=0) / degrees
    scales, n_in = 1 / np.sqrt(variances.clip(LEAST_VARIANCE)), np.diff(sets.indptr)
    n_out = n_features - n_in

    def noise(rows: slice) -> Floats:
        """Sums of squares, in standardised residuals, of each set's shift and last of the features about their mean."""
        residuals = np.ascontiguousarray(((x[rows] - means[labels[rows]]) * scales).T, np.float32)
        residuals -= residuals.mean(axis=0)
        sums = sets @ residuals
        return np.append(np.einsum("ij,ij->i", sums, sums) * (n_features / n_in / n_out) ** 2, np.sum(residuals**2))

    *_, between_features = of_shifts = np.sum(parallel(noise, parts), axis=0) / degrees
    moderated, prior_degrees = _moderated(variances, degrees)
    rest = (n_samples - sizes)[:, None]
    differences = (means - sizes @ means / n_samples) * n_samples / rest
    t_values = differences / np.sqrt(moderated * (1 / sizes[:, None] + 1 / rest))
    scores = _as_z(t_values, min(degrees + prior_degrees, n_features * degrees))

    shifts = n_features / n_out * ((sets @ scores.T).T / n_in - scores.mean(axis=1, keepdims=True))
    variance = scores.var(axis=1, ddof=1, keepdims=True).clip(LEAST_VARIANCE)
    of_effects = (variance - between_features / (n_features - 1)).clip(0)
    # What camera writes as inflation / n_in + 1 / n_out.
    relative = (of_effects * (1 / n_in + 1 / n_out) + of_shifts[:-1]) / variance
    pooled = ((n_features - 1) * variance - shifts**2 * n_in * n_out / n_features) / (n_features - 2)
    t_values = shifts / np.sqrt((pooled * relative).clip(LEAST_VARIANCE))
    p_values = 2 * special.stdtr(min(degrees, n_features - 2), -np.abs(t_values))
    return SetTests(scores, shifts, p_values, ((relative - 1 / n_out) * n_in - 1) / (n_in - 1))


def _moderated(variances: Floats, degrees: int) -> tuple[Floats, float]:
    """Variances shrunk towards a common one, and the degrees of freedom that this adds (Smyth 2004)."""
    floored = variances.clip(1e-5 * (np.median(variances) or 1))
    logs = np.log(floored) - special.digamma(degrees / 2) + np.log(degrees / 2)
    excess = logs.var(ddof=1) - special.polygamma(1, degrees / 2)
    if excess <= 0:
        return np.full(len(variances), floored.mean()), np.inf
    half = 0.5 + 1 / excess
    for _ in range(50):  # Newton's method for the inverse of the trigamma function
        trigamma = special.polygamma(1, half)
        half += trigamma * (1 - trigamma / excess) / special.polygamma(2, half)
    prior = np.exp(logs.mean() + special.digamma(half) - np.log(half))
    return (degrees * variances + 2 * half * prior) / (degrees + 2 * half), float(2 * half)


def _as_z(t_values: Floats, degrees: float) -> Floats:
    """Hill's (1970) approximation of the normal deviate with the same tail."""
    a = degrees - 0.5
    b, y = 48 * a * a, a * np.log1p(t_values**2 / degrees)
    z = (((((-0.4 * y - 3.3) * y - 24) * y - 85.5) / (0.8 * y * y + 100 + b) + y + 3) / b + 1) * np.sqrt(y)
    return np.asarray(z * np.sign(t_values))
