"""What sort of values a table holds."""

import re
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Floats
from subtyper.numerics.blocks import Matrix
from subtyper.options.census import Census, evenly

Kind: TypeAlias = Literal[
    "binary", "counts", "proportions", "intensities", "betas", "continuous", "mixed-units", "distances"
]

# Logarithms of measurements, to any usual base, stay below this.
_LARGEST_LOG = 30
# Omics tables are wider than this, and their features share a unit whatever their ranges.
MOST_MIXED_FEATURES = 40
_FEWEST_ASSAYED = 10
# Genotypes and copy number calls go no higher.
_LARGEST_CODE = 4
# So many zeros make whole numbers counts, even without a long tail.
_ZEROS_OF_COUNTS = 0.2
# Rows that are shares of a whole sum to this part of it, allowing for rounding and a few features left out.
_OF_THE_WHOLE = (0.9, 1.01)
# The spreads of features in different units differ by this factor, and by half of it relative to their means.
_UNLIKE_SPREADS = 10
# Subtracting a background leaves under this share of the values negative, and the signal this many times larger.
_MOST_BELOW_BACKGROUND, _SIGNAL_OVER_BACKGROUND = 0.45, 4
_PROBE = re.compile(r"cg\d{8}|ch\.\w+\.\d+")
_NAMES_INSPECTED = 100
# Without the names of probes, it takes this many features from 0 to 1, and a mean that shares of a whole cannot have.
_FEWEST_UNNAMED_PROBES, _LEAST_MEAN_BETA = 100, 0.1
# Most sites are methylated in nearly every cell or in nearly none, and so lie within this of 0 or 1.
_NEAR_AN_END = 0.2


def value_kind(values: Matrix, features: pd.Index | None = None) -> Kind:
    """For values (n_samples, n_features), with NaN for a missing one."""
    return kind_of(Census.of(values, features=features))


def kind_of(census: Census) -> Kind:
    """Whole numbers are counts if they look like it: some zeros and a long tail. Small codes, such as genotypes, are
    continuous. Positive values with a long right tail are intensities, which want a logarithm.
    """
    lowest, highest, n_features = census.tally.lowest.min(), census.tally.highest.max(), census.shape[1]
    values = census.glimpse[~np.isnan(census.glimpse)]
    if not len(values) or lowest == highest:
        return "continuous"
    whole = bool((values == np.rint(values)).all())
    if lowest == 0 and highest == 1 and whole:
        return "binary"
    if lowest >= 0 and not whole and n_features > 2 and _closed(census):
        return "proportions"
    if lowest >= 0 and _are_betas(census, values, highest):
        return "betas"
    wide, many_zeros = n_features >= _FEWEST_ASSAYED, (values == 0).mean() > _ZEROS_OF_COUNTS
    if whole and lowest == 0 and highest > _LARGEST_CODE and (many_zeros or (wide and _long_tailed(values))):
        return "counts"
    if n_features <= MOST_MIXED_FEATURES and _unlike_units(census.glimpse, wide and lowest >= 0):
        return "mixed-units"
    return "intensities" if (lowest >= 0 or _less_a_background(values)) and _long_tailed(values) else "continuous"


def _closed(census: Census) -> bool:
    """Whether the samples sum to 1, 100 or a million."""
    totals, (least, most) = census.tally.totals[census.tally.totals > 0], _OF_THE_WHOLE
    return any(len(totals) and np.all((totals > least * whole) & (totals < most * whole)) for whole in (1, 100, 1e6))


def _are_betas(census: Census, values: Floats, highest: float) -> bool:
    names = census.features[evenly(census.columns, _NAMES_INSPECTED)]
    if np.mean([bool(_PROBE.match(str(name))) for name in names]) > 0.5:
        return highest <= 100  # some tools write per cent
    if highest > 1 or census.shape[1] < _FEWEST_UNNAMED_PROBES:
        return False
    return bool(values.mean() > _LEAST_MEAN_BETA and np.median(np.minimum(values, 1 - values)) < _NEAR_AN_END)


def _less_a_background(values: Floats) -> bool:
    low, high = np.quantile(values, [0.01, 0.99])
    is_large = high > max(10 * _LARGEST_LOG, _SIGNAL_OVER_BACKGROUND * -low)
    return bool(is_large and (values <= 0).mean() < _MOST_BELOW_BACKGROUND)


def _long_tailed(values: Floats) -> bool:
    """The upper tail is over twice as long as the lower, and a logarithm would even them out."""
    positive = values[values > 0]
    if not len(positive):
        return False
    low, middle, high = np.quantile(positive, [0.02, 0.5, 0.98])
    looks_logged = high < _LARGEST_LOG and high < 5 * middle and middle > 2
    return bool(high - middle > 2 * (middle - low) and high > 3 * middle and not looks_logged)


def _unlike_units(x: Floats, could_be_one_assay: bool) -> bool:
    """In one assay the spreads may differ as much as between units, but there they follow the means."""
    varying = x[:, np.fmax.reduce(x, axis=0) > np.fmin.reduce(x, axis=0)]
    with np.errstate(over="ignore", invalid="ignore"):
        spreads = np.nanstd(varying, axis=0)
    if not len(spreads) or not spreads.max() > _UNLIKE_SPREADS * spreads.min():
        return False
    if not could_be_one_assay:
        return True
    relative = spreads / np.nanmean(varying, axis=0)
    return bool(relative.max() > _UNLIKE_SPREADS / 2 * relative.min())
