"""Normalisations and transforms of a samples x features matrix. Each changes its argument, to save memory."""

import numpy as np

from subtyper.numerics.arrays import Floats


def half_minimum(x: Floats) -> Floats:
    """Half of each feature's smallest positive value; for a feature without one, half the smallest of all."""
    smallest = np.min(x, axis=0, where=x > 0, initial=np.inf)
    return np.asarray(
        np.where(np.isfinite(smallest), smallest, smallest.min() if np.isfinite(smallest).any() else 1) / 2
    )


def medians(x: Floats) -> Floats:
    """Each column's median, leaving out NaN; 0 for a column of nothing else."""
    ordered, known = np.sort(x, axis=0), np.count_nonzero(~np.isnan(x), axis=0)
    middle = np.take_along_axis(ordered, np.stack([np.maximum(known - 1, 0) // 2, known // 2]), axis=0)
    return np.asarray(np.nan_to_num(middle.mean(axis=0)))


def quotients(x: Floats, reference: Floats) -> Floats:
    """Each sample's median ratio to the reference profile, over the features that both have (Dieterle et al. 2006)."""
    ratios = np.divide(x, reference, out=np.full(x.shape, np.nan), where=(x > 0) & (reference > 0))
    found = medians(ratios.T)
    return np.where(found > 0, found, 1)


def close(x: Floats, total: float = 1.0) -> None:
    """Scale each row to the total, leaving out NaN. An empty row stays zero."""
    sums = np.nansum(x, axis=1, keepdims=True)
    np.divide(x, sums, out=x, where=sums > 0)
    if total != 1:
        x *= total


def logarithm(x: Floats, floor: Floats, offset: float) -> None:
    """log2(x + offset), where what is not positive then takes its feature's floor."""
    x += offset
    np.copyto(x, floor, where=x <= 0)
    np.log2(x, out=x)


def generalised_logarithm(x: Floats, knee: float) -> None:
    """log2((x + √(x² + knee²)) / 2): log2 x well above the knee, and linear through zero (Durbin et al. 2002)."""
    x /= knee
    np.arcsinh(x, out=x)
    x /= np.log(2)
    x += np.log2(knee / 2)


def noise_level(x: Floats) -> float:
    """Of the background: twice the typical negative value, or a low quantile where there are none."""
    negative, positive = x[x < 0], x[x > 0]
    return float(-2 * np.median(negative) if len(negative) else np.quantile(positive, 0.1) if len(positive) else 1)
