"""How the values of one row or column differ from those of lines that are surely data.

Here a line is a column of an array, whichever way it lies in the file, and NaN is a missing value.
"""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

FEWEST_VALUES = 5
# Libraries and injections differ in depth by a few times. This is beyond the smallest and the largest of them.
_OTHER_SCALE = 8
# Below this, samples share too little of a profile for its absence to mean anything.
_LEAST_CORRELATION = 0.4
# A computed line misses its formula by rounding alone, far less than any measured line does.
_ROUNDING = 0.1
_SUMMARIES: dict[str, Callable[..., Any]] = {
    "mean": np.nanmean,
    "sum": np.nansum,
    "median": np.nanmedian,
    "maximum": np.nanmax,
    "minimum": np.nanmin,
    "standard deviation": partial(np.nanstd, ddof=1),
}


def quietly() -> AbstractContextManager[Any]:
    """A line may be empty or constant. Its statistics are then NaN, which is evidence of nothing."""
    return warnings.catch_warnings(action="ignore", category=RuntimeWarning)


def other_kind(line: Floats, others: Floats) -> str | None:
    """How its numbers are of another kind than those of all the others: whole, signed or bounded."""
    values, rest = line[~np.isnan(line)], others[~np.isnan(others)]
    values, n_values = values[values != 0], len(values)
    if len(values) < FEWEST_VALUES or np.count_nonzero(rest) < FEWEST_VALUES:
        return None
    fractions, their_fractions = (float(np.mean(some % 1 != 0)) for some in (values, rest[rest != 0]))
    signs = {
        "it has fractions among whole numbers": fractions > 0.2 and their_fractions == 0,
        "it has only whole numbers": fractions == 0 and their_fractions > 0.7,
        "it has negative values": np.mean(values < 0) > 0.1 and rest.min() >= 0,
        "it has no negative values": values.min() > 0
        and (1 - np.mean(rest < 0)) ** n_values < 1e-4
        and _signed(others),
        "it stays within 0 and 1": values.min() < np.abs(values).max() <= 1 and np.quantile(np.abs(rest), 0.9) > 3,
        "it goes beyond 1": np.abs(values).max() > 1.5 and np.abs(rest).max() <= 1,
    }
    return next((sign for sign, holds in signs.items() if holds), None)


def _signed(lines: Floats) -> bool:
    return bool(np.all(np.mean(lines < 0, axis=0) > 0.1))


def levels(lines: Floats) -> Floats:
    """The typical size of each line's values, zeros apart."""
    return np.asarray(pd.DataFrame(np.where(lines == 0, np.nan, np.abs(lines))).median())


def on_other_scale(lines: Floats, others: Floats) -> NDArray[np.bool_]:
    ours, theirs = levels(lines), levels(others)
    return np.asarray((ours > _OTHER_SCALE * np.nanmax(theirs)) | (ours < np.nanmin(theirs) / _OTHER_SCALE))


def _profiles(lines: Floats) -> Floats:
    """Ranks, centred and of length 1, so that a dot product is Spearman's correlation."""
    ranks = np.nan_to_num(pd.DataFrame(lines).rank(pct=True).pipe(lambda ranks: ranks - ranks.mean()).to_numpy())
    return np.asarray(ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-12))


def resemblance(lines: Floats, others: Floats) -> Floats:
    """Each line's correlation with the typical profile, as a share of the others' own. NaN if they have none."""
    theirs = _profiles(others)
    total = theirs.sum(axis=1)
    rest = total[:, None] - theirs
    usual = np.quantile((theirs * rest).sum(axis=0) / np.linalg.norm(rest, axis=0), 0.25)
    ours = _profiles(lines)
    is_telling = usual > _least_correlation(len(lines))
    return np.where(is_telling & ours.any(axis=0), total @ ours / np.linalg.norm(total) / usual, np.nan)


def has_neighbour(lines: Floats, others: Floats) -> NDArray[np.bool_]:
    """Whether each line correlates with one of the others nearly as well as they do with their own nearest."""
    theirs = _profiles(others)
    usual = np.median((theirs.T @ theirs - np.eye(others.shape[1])).max(axis=1))
    return np.asarray((_profiles(lines).T @ theirs).max(axis=1) > max(0.9 * usual, _least_correlation(len(lines))))


def _least_correlation(n_values: int) -> float:
    return float(max(_LEAST_CORRELATION, 3 / np.sqrt(n_values)))


def neighbourly_correlation(lines: Floats) -> Floats:
    """Its median and upper quartile for lines that lie close, though two or three quantities may take turns."""
    profiles = _profiles(lines)
    correlations = ((profiles[:, lag:] * profiles[:, :-lag]).sum(axis=0) for lag in (1, 2, 3))
    return np.asarray(np.max([np.quantile(each, [0.5, 0.75]) for each in correlations], axis=0))


def summary_of(line: Floats, others: Floats) -> str | None:
    """The statistic of the others that the line is, if any."""
    if others.shape[1] < 2:
        return None
    for name, summarise in _SUMMARIES.items():
        summary = summarise(others, axis=1)
        misses = np.nanmean(np.abs(np.column_stack([line, others]) - summary[:, None]), axis=0)
        is_varied = len(np.unique(summary[~np.isnan(summary + line)])) >= FEWEST_VALUES
        if is_varied and misses[0] < _ROUNDING * min(np.nanmin(misses[1:]), np.nanmean(np.nanstd(others, axis=1))):
            return f"it is the {name} of the others"
    return None


def combination_of(line: Floats, others: Floats) -> str | None:
    """Whether the line is a weighted sum of several others, such as a group's mean, or a ratio of them."""
    table = np.column_stack([line, others])
    # Rounding is to a number of decimals, or of digits, which matters alike in large rows and small.
    relative = table / np.nanmean(np.abs(table[:, 1:]), axis=1)[:, None]
    logs = np.log(np.where(table > 0, table, np.nan))
    for what, values in ("a sum or a mean", table), ("a sum or a mean", relative), ("a ratio", logs):
        values = values[np.isfinite(values).all(axis=1)]
        if others.shape[1] < 3 or len(values) < others.shape[1] + 2 * FEWEST_VALUES or np.ptp(values[:, 0]) == 0:
            continue
        (weights, miss), (_, usual) = (_fitted(values[:, at], values[:, at + 1 :]) for at in (0, 1))
        if miss < _ROUNDING * usual and np.sum(np.abs(weights) > 0.2 * np.abs(weights).max()) > 1 and usual > 1e-6:
            return f"it is {what} of others"
    return None


def _fitted(line: Floats, others: Floats) -> tuple[Floats, float]:
    """The least-squares weights, and the miss as a share of the line's own spread."""
    weights = np.linalg.lstsq(others, line)[0]
    return np.asarray(weights, dtype=float), float(np.std(line - others @ weights) / np.std(line))
