"""What sort of values a table holds, judged from the values alone."""

from typing import Literal, TypeAlias

import numpy as np

from subtyper.numerics.arrays import Floats

Kind: TypeAlias = Literal["binary", "counts", "proportions", "intensities", "continuous", "mixed-units"]

_CELLS_INSPECTED = 50_000
# Logarithms of measurements, to any usual base, stay below this.
_LARGEST_LOG = 30
# Omics tables are wider than this, and their features share a unit whatever their ranges.
_MOST_MIXED_FEATURES = 40
_FEWEST_ASSAYED = 10


def value_kind(x: Floats) -> Kind:
    """x is n x d, with NaN for missing values.

    Whole numbers are counts if they look like it: some zeros and a long tail. Small codes, such as genotypes or copy
    number calls, are continuous. Positive values with a long right tail are intensities, which want a logarithm.
    """
    lowest, highest = np.fmin.reduce(x, axis=None), np.fmax.reduce(x, axis=None)
    some = _some_rows(x)
    values = some[~np.isnan(some)]
    if not len(values) or lowest == highest:
        return "continuous"
    whole = bool((values == np.rint(values)).all())
    if lowest == 0 and highest == 1 and whole:
        return "binary"
    totals = np.nansum(some, axis=1)
    totals = totals[totals > 0]
    if lowest >= 0 and not whole and x.shape[1] > 2 and len(totals) and _closed(totals):
        return "proportions"
    wide = x.shape[1] >= _FEWEST_ASSAYED
    if whole and lowest == 0 and highest > 4 and ((values == 0).mean() > 0.2 or (wide and _long_tailed(values))):
        return "counts"
    if x.shape[1] <= _MOST_MIXED_FEATURES and _unlike_units(x, wide and lowest >= 0):
        return "mixed-units"
    # Subtracting a background leaves some negative values, far smaller than the signal.
    mostly_positive = lowest >= 0
    if not mostly_positive and highest > 10 * _LARGEST_LOG:
        low, high = np.quantile(values, [0.01, 0.99])
        mostly_positive = high > max(10 * _LARGEST_LOG, 4 * -low) and (values > 0).mean() > 0.55
    return "intensities" if mostly_positive and _long_tailed(values) else "continuous"


def level_share(x: Floats) -> float:
    """The share of the variance of log x that comes from whole samples being high or low, beyond chance."""
    some = _some_rows(x)
    logs = np.log(some[:, (some > 0).all(axis=0)])
    if logs.shape[1] < _FEWEST_ASSAYED or not (total := logs.var(axis=0).mean()):
        return 0.0
    return float((logs - logs.mean(axis=0)).mean(axis=1).var() / total - 1 / logs.shape[1])


def _some_rows(x: Floats) -> Floats:
    count = min(len(x), max(_CELLS_INSPECTED // x.shape[1], 30))
    return x.take(np.linspace(0, len(x) - 1, count).astype(int), axis=0)


def _closed(totals: Floats) -> bool:
    """Rows that sum to 1, 100 or a million, allowing for rounding and a few features left out."""
    return any(bool(np.all((totals > 0.9 * whole) & (totals < 1.01 * whole))) for whole in (1, 100, 1e6))


def _long_tailed(values: Floats) -> bool:
    """The upper tail is far longer than the lower, and a logarithm would even them out."""
    positive = values[values > 0]
    if not len(positive):
        return False
    low, middle, high = np.quantile(positive, [0.02, 0.5, 0.98])
    looks_logged = high < _LARGEST_LOG and high < 5 * middle and middle > 2
    return bool(high - middle > 2 * (middle - low) and high > 3 * middle and not looks_logged)


def _unlike_units(x: Floats, could_be_one_assay: bool) -> bool:
    """The spreads differ tenfold. In one assay they may too, but there they follow the means."""
    varying = x[:, np.fmax.reduce(x, axis=0) > np.fmin.reduce(x, axis=0)]
    spreads = np.nanstd(varying, axis=0)
    if not len(spreads) or spreads.max() <= 10 * spreads.min():
        return False
    if not could_be_one_assay:
        return True
    relative = spreads / np.nanmean(varying, axis=0)
    return bool(relative.max() > 5 * relative.min())
