"""What a missing value means, judged by which other values are missing with it.

A gap on its own says little, and a low value in its place would be the largest difference between two samples. But a
few features that are missing from the same samples were looked for and not found. Where a great many are, the samples
were measured on different panels; and if that is biology after all, the features that they share will show it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaln

from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.blocks import doubles
from subtyper.numerics.threads import parallel, slices
from subtyper.options.census import Census, evenly
from subtyper.options.kinds import MOST_MIXED_FEATURES, Kind

# Fewer samples than this are no group, whether they have a feature or lack it.
_FEWEST_SAMPLES = 3
# A feature with fewer gaps than this is filled in whatever their pattern.
_LEAST_GAP_SHARE = 0.1
# A pattern is gaps that correlate this well with those of so many other features, beyond chance. Fewer may be the
# isotopes and adducts of one compound, whose lowest values were lost.
_LEAST_CORRELATION, _FEWEST_COMPANIONS, _FALSE_ALARMS = 0.6, 4, 0.05
# A sample that lacks this share of the features, counted within these bounds, had another panel.
_PANEL_SHARE, _PANEL_BOUNDS = 0.25, (30, 150)
# Gaps that follow a sample's overall level, or its other gaps, this well are those of a weak measurement.
_FOLLOWS_QUALITY = 0.5
# Log ratios and centred values have more negative values than this, and no limit of detection.
_MOST_NEGATIVE = 0.1
# These bound the work in a large table.
_MOST_SAMPLES, _MOST_PRODUCTS, _FEWEST_REFERENCES, _FEATURES_INSPECTED, _PAIRS_AT_ONCE = 1000, 4e9, 50, 1000, 2**19

# Zeros stand for gaps only if they are between these shares of the cells.
_ZERO_SHARES = (0.002, 0.3)
# A feature that is really zero in some samples is below this in others, whether it is a count, a rate or a logarithm.
_NEAR_ZERO = 10
# True zeros are in the scarce features. Dropouts are in the abundant ones too, at least this often in comparison.
_DROPOUTS_IN_ABUNDANT = 0.25


@dataclass(frozen=True, eq=False)
class Gaps:
    """Masks over the features."""

    undetected: Bools
    """Their gaps stand for too little to detect."""
    untested: Bools
    """Some samples were not measured for them, so they cannot be used to compare samples."""

    def take(self, features: Bools) -> "Gaps":
        return Gaps(self.undetected[features], self.untested[features])


def no_pattern(n_features: int) -> Gaps:
    return Gaps(np.zeros(n_features, np.bool_), np.zeros(n_features, np.bool_))


def read_gaps(census: Census, kind: Kind, are_untested: bool) -> Gaps:
    """With `are_untested`, the file has said that its gaps are those of gene panels."""
    gaps, n_gaps, (n_samples, n_features) = no_pattern(census.shape[1]), census.tally.n_gaps, census.shape
    if are_untested:
        return Gaps(gaps.undetected, n_gaps >= _FEWEST_SAMPLES)
    fewest = max(_FEWEST_SAMPLES, _LEAST_GAP_SHARE * n_samples)
    candidates = census.columns[((n_gaps >= fewest) & (n_gaps <= n_samples - _FEWEST_SAMPLES))[census.columns]]
    if kind == "mixed-units" or len(candidates) <= _FEWEST_COMPANIONS:
        return gaps
    rows = _without_failed(census, evenly(census.rows, _MOST_SAMPLES))
    if not len(patterned := _patterned(census, rows, candidates)):
        return gaps
    lacking = _gaps_of(census, rows, evenly(patterned, _FEATURES_INSPECTED)).mean(axis=1) * len(patterned)
    is_panel = np.sort(lacking)[-_FEWEST_SAMPLES] > np.clip(_PANEL_SHARE * n_features, *_PANEL_BOUNDS)
    gaps.untested[patterned] = True
    if not is_panel and _has_detection_limit(census, kind):
        undetected = patterned[~_follow_quality(census, rows, patterned)]
        gaps.undetected[undetected], gaps.untested[undetected] = True, False
    return gaps


def zeros_are_gaps(census: Census, kind: Kind) -> bool:
    """Whether the table writes 0 for a value that it lacks, as many tools of mass spectrometry do."""
    n_samples, n_features = census.shape
    if kind not in ("counts", "intensities", "continuous") or census.is_signed or n_features <= MOST_MIXED_FEATURES:
        return False
    if not _ZERO_SHARES[0] <= census.zero_share <= _ZERO_SHARES[1]:
        return False
    n_zeros, least = census.tally.n_zeros, census.tally.least_positive
    usual = (n_zeros < n_samples / 2) & np.isfinite(least)
    if not n_zeros[usual].any():
        return False
    if np.median(least[usual & (n_zeros > 0)]) > _NEAR_ZERO:
        return True
    is_abundant = least > np.median(least[usual])
    in_abundant, in_scarce = n_zeros[usual & is_abundant].sum(), n_zeros[usual & ~is_abundant].sum()
    return bool(kind == "intensities" and in_abundant > _DROPOUTS_IN_ABUNDANT * in_scarce)


def _has_detection_limit(census: Census, kind: Kind) -> bool:
    return kind in ("intensities", "continuous") and bool(np.mean(census.glimpse < 0) < _MOST_NEGATIVE)


def _gaps_of(census: Census, rows: Ints, columns: Ints) -> Floats:
    return np.asarray(np.isnan(census.values[:, columns])[rows], np.float32)


def _without_failed(census: Census, rows: Ints) -> Ints:
    """A failed sample lacks most features, and unlike those on a small panel, not the same ones as others do."""
    gaps = _gaps_of(census, rows, evenly(census.columns, _FEATURES_INSPECTED))
    gappy = np.flatnonzero(gaps.mean(axis=1) > 0.5)
    patterns = _standardised(gaps[gappy].T)
    failed = gappy[(patterns.T @ patterns >= _LEAST_CORRELATION).sum(axis=1) < _FEWEST_SAMPLES]
    return np.delete(rows, failed) if len(failed) < len(rows) / 2 else rows


def _patterned(census: Census, rows: Ints, candidates: Ints) -> Ints:
    """The candidates whose gaps are like those of several others."""
    n_samples = len(rows)
    references = evenly(candidates, max(int(_MOST_PRODUCTS / n_samples / len(candidates)), _FEWEST_REFERENCES))
    theirs = _gaps_of(census, rows, references)
    n_theirs, standardised = theirs.sum(axis=0), _standardised(theirs)

    def count_companions(part: slice) -> Ints:
        own = _gaps_of(census, rows, candidates[part])
        ours, others = np.nonzero(_standardised(own).T @ standardised >= _LEAST_CORRELATION)
        n_both, n_ours, n_others = (own.T @ theirs)[ours, others], own.sum(axis=0)[ours], n_theirs[others]
        ways = _log_choose(n_ours, n_both) + _log_choose(n_samples - n_ours, n_others - n_both)
        is_unlikely = ways - _log_choose(n_samples, n_others) < np.log(_FALSE_ALARMS / len(references))
        return np.bincount(ours[is_unlikely & (candidates[part][ours] != references[others])], minlength=own.shape[1])

    parts = slices(len(candidates), max(_PAIRS_AT_ONCE // max(len(references), n_samples), 1))
    return candidates[np.concatenate(parallel(count_companions, parts)) >= _FEWEST_COMPANIONS]


def _follow_quality(census: Census, rows: Ints, patterned: Ints) -> Bools:
    others = census.columns[~np.isin(census.columns, patterned)]
    values = doubles(census.values[:, evenly(others, _FEATURES_INSPECTED)])[rows]
    seen = ~np.isnan(values)
    ranks = values.argsort(axis=0, kind="stable").argsort(axis=0) / seen.sum(axis=0).clip(1)
    weaknesses = [-np.sum(ranks, axis=1, where=seen) / seen.sum(axis=1).clip(1)]
    if np.count_nonzero(census.tally.n_gaps[others]) >= len(patterned):  # a few would be stragglers of the pattern
        weaknesses.append(np.mean(~seen, axis=1))
    correlations = _standardised(_gaps_of(census, rows, patterned)).T @ _standardised(np.column_stack(weaknesses))
    return np.asarray(correlations.max(axis=1) > _FOLLOWS_QUALITY)


def _standardised(x: Floats) -> Floats:
    """Columns of length 1 about their means; zeros for a constant one."""
    centred = x - x.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    return np.asarray(np.divide(centred, lengths, out=np.zeros_like(x), where=np.ptp(x, axis=0) > 0))


def _log_choose(total: Array | int, chosen: Array) -> Floats:
    return np.asarray(-betaln(total - chosen + 1, chosen + 1) - np.log(total + 1))
