"""Notices that new samples were measured on another platform, and brings them to the scale of the known ones.

`known` and `new` are samples x the same features, as prepared. `new` has NaN where it has no value.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from subtyper.describe.statistics.markers import group_sums
from subtyper.numerics.arrays import Floats, Ints
from subtyper.predict.composition import Fits, fit_compositions

FEWEST_FEATURES = 20
"""With fewer, another platform cannot be told from another kind of sample."""
FEWEST_SAMPLES = 10
"""Fewer give no mean and spread to align by."""
LEAST_OFFSET, GROSS_OFFSET = 0.3, 3.0
"""In SDs of the typical feature: what is worth aligning, and what no single sample of the same platform shows."""
NARROWEST, WIDEST = 0.5, 1.5
"""The spread of a cohort on the same platform, over that within the known groups and that of all the known samples."""
LEVEL_ERROR = 0.2
"""How far a cohort's mean profile may mislead about its groups, as a share of the distance between them."""
CENTRED = 0.02
"""In SDs. Where features' means or medians are this near zero, they say nothing about the cohort."""
MOST_SAMPLES_FITTED, MOST_FEATURES_COMPARED, MOST_COMPONENTS = 500, 500, 20
_SD_OVER_MAD = 1.4826


@dataclass(frozen=True)
class Groups:
    """The known groups' means (n_groups, n_features), and each feature's variance within them."""

    means: Floats
    within: Floats
    shares: Floats

    @classmethod
    def of(cls, known: Floats, labels: Ints) -> "Groups":
        sizes = np.bincount(labels)
        means = group_sums(known, labels) / sizes[:, None]
        within = np.sum((known - means[labels]) ** 2, axis=0) / max(len(known) - len(sizes), 1)
        return cls(means, np.maximum(within, known.var(axis=0) / 100), sizes / len(known))

    def mixed(self, shares: Floats) -> tuple[Floats, Floats]:
        """Each feature's mean and SD in a cohort with these shares of the groups."""
        mean = shares @ self.means
        return mean, np.sqrt(self.within + shares @ (self.means - mean) ** 2)


def is_another_platform(known: Floats, labels: Ints, new: Floats) -> bool:
    """Whether the typical feature has moved or changed its spread, in a way that no known kind of sample explains."""
    usable = np.flatnonzero((np.ptp(known, axis=0) > 0) & ~np.isnan(new).all(axis=0))
    if len(usable) < FEWEST_FEATURES:
        return False
    usable = usable[:: 1 + len(usable) // MOST_FEATURES_COMPARED]
    known, new = known[:, usable], _tamed(new[:, usable])
    mean, sd = known.mean(axis=0), known.std(axis=0, ddof=1)
    offsets = (np.nanmedian(new, axis=0) - np.median(known, axis=0)) / sd
    if len(new) < FEWEST_SAMPLES:
        return bool(_SD_OVER_MAD * np.median(np.abs(offsets)) > GROSS_OFFSET)
    groups, spreads = Groups.of(known, labels), np.nanstd(new, axis=0)
    if np.median(spreads / sd) > WIDEST or np.median(spreads / np.sqrt(groups.within)) < NARROWEST:
        return True
    some = (known[:: 1 + len(known) // (10 * MOST_COMPONENTS)] - mean) / sd
    components = _axes(some, min(MOST_COMPONENTS, len(some) // 4, len(usable) // 10))
    biology = _axes(np.vstack([components.T, (groups.means - mean) / sd]), len(usable) // 2)
    unexplained = _SD_OVER_MAD * np.median(np.abs(offsets - biology @ (biology.T @ offsets)))
    return bool(unexplained**2 > LEAST_OFFSET**2 + 2 * (1 / len(new) + 1 / len(known)))


def align(known: Floats, labels: Ints, new: Floats) -> tuple[Floats, Floats]:
    """`new`, with each feature given the mean and SD that the groups which it holds have among the known samples.

    Also, for each sample, the chance that the other ways to align the cohort would leave it in its group.
    """
    groups, tamed = Groups.of(known, labels), _tamed(new)
    mean, sd = _moments(tamed)
    fits = _fitted(known, labels, groups, np.where(np.isnan(tamed), mean, tamed))
    best = fits.log_posteriors.argmax()
    chances = softmax(fits.log_posteriors)
    target_mean, target_sd = groups.mixed(fits.shares[best])
    aligned = target_mean + target_sd * np.nan_to_num((new - mean) / np.where(sd > 0, sd, np.inf))
    agreeing = chances @ (fits.labels == fits.labels[best])
    # Of a large cohort only every so many were fitted.
    sureness = agreeing if len(agreeing) == len(new) else np.full(len(new), agreeing.mean())
    return aligned.clip(0 if known.min() >= 0 else -np.inf), sureness


def _fitted(known: Floats, labels: Ints, groups: Groups, new: Floats) -> Fits:
    usable = (groups.within > 0) & (np.ptp(new, axis=0) > 0)
    if usable.sum() <= len(groups.means):
        return Fits(groups.shares[None], np.ones(1), np.zeros(1), np.zeros((1, len(new)), int))
    known, new, means = known[:, usable], new[:, usable], groups.means[:, usable]
    units, level = np.sqrt(groups.within[usable]), known.mean(axis=0)
    axes = _axes((means - level) / units, len(means) - 1)
    # What the groups leave of a feature's spread is the same whichever of them a cohort holds, so it gives the scale.
    scales = _residual_sd(new, axes) / _residual_sd(known, axes)
    inside = (known - means[labels]) / units @ axes
    variances, turns = np.linalg.eigh(inside.T @ inside / len(known))
    whitened = axes @ turns / np.sqrt(variances.clip(0) + 1 / 4)  # groups of near copies would seem to have no width
    scores = ((new - new.mean(axis=0)) / scales / units)[:: 1 + (len(new) - 1) // MOST_SAMPLES_FITTED] @ whitened
    fits = fit_compositions(scores, (means - level) / units @ whitened, groups.shares)
    if _came_centred(new):
        return fits
    # Platforms may differ by a scale for each feature or by one for all. The one that explains more is believed.
    either = scales, np.full(len(scales), np.median(scales))
    evidence = [_level_evidence(new.mean(axis=0), each, level, means, fits) for each in either]
    return replace(fits, log_posteriors=fits.log_posteriors + min(evidence, key=lambda each: each[0])[1])


def _came_centred(x: Floats) -> bool:
    return any(np.median(np.abs(middle) / x.std(axis=0)) < CENTRED for middle in (x.mean(axis=0), np.median(x, axis=0)))


def _level_evidence(profile: Floats, scales: Floats, level: Floats, means: Floats, fits: Fits) -> tuple[float, Floats]:
    """The variance of the platform's own offsets, which are taken to be unrelated to the groups; and the
    log-likelihood of the cohort's mean profile under each fit."""
    baselines = np.array([level, np.ones(len(level)), 1 / scales])
    plain = _axes(baselines / np.linalg.norm(baselines, axis=1, keepdims=True).clip(1e-12), len(baselines))
    profile, centres = (each - each @ plain @ plain.T for each in (profile / scales, means - level))
    axes = _axes(centres, len(centres) - 1)
    offsets, apart = np.mean((profile - axes @ (axes.T @ profile)) ** 2), 2 * np.sum(centres.var(axis=0, ddof=1))
    misses = (profile - fits.shrinkages[:, None] * fits.shares @ centres) @ axes
    return float(offsets), -0.5 * np.sum(misses**2, axis=1) / (offsets + LEVEL_ERROR**2 * apart)


def _residual_sd(x: Floats, axes: Floats) -> Floats:
    """Of each feature, once it is regressed on the samples' own scores along the axes."""
    centred = x - x.mean(axis=0)
    sd = centred.std(axis=0)
    scores = _axes((centred / sd @ axes).T, len(x) // 3)
    left = np.sum((centred - scores @ (scores.T @ centred)) ** 2, axis=0) / (len(x) - 1 - scores.shape[1])
    return np.asarray(np.sqrt(left).clip(sd / 10))


def _axes(rows: Floats, most: int) -> Floats:
    """Orthonormal columns along which the rows lie, the longest first."""
    _, lengths, axes = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(axes[lengths > 1e-8 * lengths.max()][:most].T)


def _tamed(x: Floats) -> Floats:
    """A stray cell is drawn in, so that it sets no feature's mean or spread."""
    ordered, last = np.sort(x, axis=0), (np.count_nonzero(~np.isnan(x), axis=0) - 1).clip(0)
    cut = np.minimum(1 + last // 100, last // 2)
    low, high = np.take_along_axis(ordered, np.stack([cut, last - cut]), axis=0)
    return np.asarray(x.clip(2 * low - high, 2 * high - low))


def _moments(x: Floats) -> tuple[Floats, Floats]:
    """Each feature's mean and SD over its values; 0 where it has none."""
    n_values = np.count_nonzero(~np.isnan(x), axis=0)
    mean = np.nansum(x, axis=0) / n_values.clip(1)
    return mean, np.sqrt(np.nansum((x - mean) ** 2, axis=0) / (n_values - 1).clip(1))
