"""Tests that count a subject once, however many samples it gave. Subjects count from 0, with none unused.

A covariance of a group with a variable is the sum of a part between the subjects' means and a part within subjects.
Without a relation the first is as if subjects had been shuffled, and each subject's share of the second is as likely
to be negative as positive. With one sample for each subject these are the usual rank and chi-square tests.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, special

from subtyper.describe.statistics.markers import BLOCK_CELLS, rank_sum_test
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.blocks import doubles
from subtyper.numerics.rows import ranks
from subtyper.numerics.threads import parallel, slices

SHUFFLES = 1999
MOST_SUBJECTS_SHUFFLED = 300
"""With more, a scaled chi-square distribution is as good."""
_TINY = 1e-12


def summing(subjects: Ints) -> sparse.csr_array:
    """The (n_subjects, n_samples) matrix that adds up each subject's rows."""
    return sparse.csr_array((np.ones(len(subjects)), (subjects, np.arange(len(subjects)))))


def subject_weights(subjects: Ints, measured: Bools) -> Floats:
    """Weights of the cells of (n_samples, n_features) that add up to 1 for each subject that has any."""
    return np.asarray(measured / (summing(subjects) @ measured.astype(float)).clip(1)[subjects])


@dataclass(frozen=True)
class _Split:
    """The columns of a variable. All but `within` are (n_subjects, n_columns)."""

    between: Floats
    """The subjects' means, centred."""
    within: Floats
    """(n_samples, n_columns): what is left."""
    scatter: Floats
    """The sum of its squares."""
    sizes: Floats

    @property
    def within_variance(self) -> Floats:
        return np.asarray(self.scatter.sum(axis=0) / (self.sizes - 1).clip(0).sum(axis=0).clip(1))

    def evened(self, pooled: bool) -> Floats:
        """`between`, with the noisier means of subjects with few samples scaled down, so that they can be shuffled."""
        has, n_subjects = self.sizes > 0, (self.sizes > 0).sum(axis=0).clip(1)
        noise = has * self.within_variance / self.sizes.clip(1)
        variance = noise + (((self.between**2).sum(axis=0) - noise.sum(axis=0)) / n_subjects).clip(0)
        variance = variance.sum(axis=1, keepdims=True) if pooled else variance
        scaled = self.between * np.sqrt(((has * variance).sum(axis=0) / n_subjects + _TINY) / (variance + _TINY))
        return np.asarray(has * (scaled - scaled.sum(axis=0) / n_subjects))


def _split(x: Array, known: Floats, subjects: Ints, add: sparse.csr_array) -> _Split:
    sizes = add @ known
    means, has = add @ (x * known) / sizes.clip(1), sizes > 0
    within = (x - means[subjects]) * known
    return _Split(has * (means - means.sum(axis=0) / has.sum(axis=0).clip(1)), within, add @ within**2, sizes)


def subject_rank_test(x: Any, labels: Ints, unmeasured: Bools | None, subjects: Ints) -> tuple[Floats, Floats]:
    """As `rank_sum_test`. Where no subject is in two groups, it is that test of the subjects' means."""
    add, homes = summing(subjects), labels[np.unique(subjects, return_index=True)[1]]

    def test(block: slice) -> tuple[Floats, Floats]:
        values = doubles(x[:, block])
        gaps = None if unmeasured is None else unmeasured[:, block]
        known = np.ones((len(labels), 1)) if gaps is None else 1.0 - gaps
        if (labels == homes[subjects]).all():
            sizes = add @ known
            # From the first sample, so that the mean of equal values is exactly that value.
            base = np.where(known, values, 0)[np.unique(subjects, return_index=True)[1]]
            means = base + add @ np.where(known, values - base[subjects], 0) / sizes.clip(1)
            return rank_sum_test(means, homes, None if gaps is None else sizes == 0)
        ranked = ranks(np.where(known, values, np.inf).T).T
        return rank_sum_test(values, labels, gaps)[0], _visits_test(ranked, known, labels, subjects)

    parts = parallel(test, slices(x.shape[1], max(1, BLOCK_CELLS // len(labels))))
    return np.hstack([effect for effect, _ in parts]), np.hstack([p_value for _, p_value in parts])


def _visits_test(ranked: Floats, known: Floats, labels: Ints, subjects: Ints) -> Floats:
    """(n_groups, n_features) two-sided p-values of each group against the rest, from (n_samples, n_features) ranks."""
    add = summing(subjects)
    y = _split(ranked, known, subjects, add)
    means, sizes, p_values = y.evened(pooled=False), y.sizes.clip(1), []
    for group in range(labels.max() + 1):
        member = _split((labels == group)[:, None], known, subjects, add)
        own = add @ (member.within * y.within) / sizes
        between = (member.between**2).sum(axis=0) * (means**2).sum(axis=0) / ((y.sizes > 0).sum(axis=0) - 1).clip(1)
        # The subjects' own parts are too small where a rare value and a rare group never happened to meet.
        within = np.maximum((own**2).sum(axis=0), (member.scatter / sizes**2).sum(axis=0) * y.within_variance)
        total = (member.between * means + own).sum(axis=0)
        p_values.append(2 * special.ndtr(-np.abs(total) / np.sqrt(between + within + _TINY)))
    return np.array(p_values)


def relation_test(first: Floats, second: Floats, subjects: Ints) -> float:
    """The p-value of the sum of squared covariances between the columns of two (n_samples, _) arrays."""
    add, known = summing(subjects), np.ones((len(subjects), 1))
    x, y = (_split(each, known, subjects, add) for each in (first, second))
    a, b = x.between, y.evened(pooled=True)
    own = add @ (x.within[:, :, None] * y.within[:, None, :]).reshape(len(subjects), -1) / x.sizes
    observed = np.sum(((a.T @ b).ravel() + own.sum(axis=0)) ** 2)
    expected = (x.scatter / x.sizes**2).sum() * y.within_variance.sum()
    own *= np.sqrt(max(1, expected / (np.sum(own**2) + _TINY)))  # as in `_visits_test`
    n_subjects = len(a)
    if n_subjects > MOST_SUBJECTS_SHUFFLED:
        covariance = np.kron(a.T @ a, b.T @ b) / (n_subjects - 1) + own.T @ own
        mean, half_variance = np.trace(covariance) + _TINY, np.sum(covariance**2) + _TINY
        return float(special.chdtrc(mean**2 / half_variance, observed * mean / half_variance))
    random, as_large = np.random.default_rng(0), 0
    for part in slices(SHUFFLES, 500):
        shape = part.stop - part.start, n_subjects
        shuffled = a[random.random(shape).argsort(axis=1)].transpose(0, 2, 1) @ b
        simulated = shuffled.reshape(shape[0], -1) + random.choice([-1.0, 1.0], shape) @ own
        as_large += int(np.sum((simulated**2).sum(axis=1) >= observed * (1 - 1e-9) - _TINY))
    return (as_large + 1) / (SHUFFLES + 1)
