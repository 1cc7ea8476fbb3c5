"""Which of the known groups a centred cohort holds, and in what shares.

Centring a cohort on its own mean would spread a single subtype over all the groups. So a mixture of the known groups
is fitted to the cohort's scores from many starts, each on some of the groups. Its centres are the known ones, moved so
that their mean under the fitted shares is zero, and drawn together because another platform blurs any difference.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import logsumexp

from subtyper.numerics.arrays import Floats, Ints

ITERATIONS = 40
SAMPLES_WORTH = 30
"""Real groups are not Gaussian, so however large a cohort is, its shape counts as that of only so many samples."""
USUAL_SHRINKAGE, SHRINKAGE_SD, NOISE_SD = 0.9, 0.25, 0.5
"""The priors of how far the centres are drawn together, and of the variance round them. Both are log-normal."""
_SHRINKAGES, _NOISES = np.geomspace(0.2, 2, 25), np.geomspace(0.1, 10, 25)
_OFF_THE_START = 0.05


@dataclass(frozen=True)
class Fits:
    """A row for each start."""

    shares: Floats
    """(n_starts, n_groups)."""
    shrinkages: Floats
    log_posteriors: Floats
    labels: Ints
    """(n_starts, n_samples)."""


def fit_compositions(scores: Floats, centres: Floats, known_shares: Floats) -> Fits:
    """`scores` (n_samples, n_axes) are centred. They and `centres` (n_groups, n_axes) are in units of a group's SD."""
    (n_samples, n_axes), shares = scores.shape, _starts(known_shares)
    worth, total = min(n_samples, SAMPLES_WORTH), np.sum(scores**2) / n_samples
    shrinkages, noises = np.full(len(shares), USUAL_SHRINKAGE), np.ones(len(shares))
    log_priors = -0.5 * np.add.outer(
        (np.log(_SHRINKAGES / USUAL_SHRINKAGE) / SHRINKAGE_SD) ** 2, (np.log(_NOISES) / NOISE_SD) ** 2
    )
    for _ in range(ITERATIONS):
        means = shrinkages[:, None, None] * (centres - (shares @ centres)[:, None])
        closeness = means @ scores.T - 0.5 * np.sum(means**2, axis=2, keepdims=True)
        joint = closeness / noises[:, None, None] + np.log(shares.clip(1e-12))[:, :, None]
        each = logsumexp(joint, axis=1, keepdims=True)
        likelihoods = each.mean(axis=(1, 2)) - total / noises / 2 - n_axes / 2 * np.log(noises)
        members = np.exp(joint - each)
        shares = members.mean(axis=2)
        moved = centres - (shares @ centres)[:, None]
        along, spread = np.sum(members @ scores * moved, axis=(1, 2)) / n_samples, np.sum(shares * (moved**2).sum(2), 1)
        errors = total - 2 * np.outer(along, _SHRINKAGES) + np.outer(spread, _SHRINKAGES**2)
        grid = log_priors - worth / 2 * (errors[:, :, None] / _NOISES + n_axes * np.log(_NOISES))
        best = np.unravel_index(grid.reshape(len(grid), -1).argmax(axis=1), log_priors.shape)
        shrinkages, noises = _SHRINKAGES[best[0]], _NOISES[best[1]]
    return Fits(shares, shrinkages, worth * likelihoods + log_priors[best], joint.argmax(axis=1))


def _starts(known_shares: Floats) -> Floats:
    """All the groups, all but one, each pair and each alone."""
    groups = range(len(known_shares))
    subsets = [subset for size in {1, 2, len(groups) - 1, len(groups)} for subset in combinations(groups, size)]
    shares = np.array([np.isin(groups, subset) * known_shares for subset in subsets])
    return np.asarray((1 - _OFF_THE_START) * shares / shares.sum(axis=1, keepdims=True) + _OFF_THE_START * known_shares)
