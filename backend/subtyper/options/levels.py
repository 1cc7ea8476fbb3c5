"""What a glimpse (n_samples, n_features) of amounts says of their dilution, and of the noise in the weakest."""

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.options.kinds import Kind

_FEWEST_FEATURES = 10
# An offset is judged on at least this many features, by the fifth of them that vary most.
_FEWEST_FOR_OFFSET, _MOST_VARIABLE = 100, 0.2
# Those are too weak if their typical level is under this share of that of all the features.
_TOO_WEAK = 0.5
# The offsets that are tried, as shares of the typical level.
_OFFSETS = 2.0 ** np.arange(-6, 1)


def least_offset(kind: Kind) -> float:
    return float(kind in ("counts", "binary"))


def calming_offset(x: Floats, least: float) -> float:
    """The smallest c under which the features that vary most in log(x + c) are not the weakest.

    Noise that is added, as in counting, grows without bound under a logarithm as the level falls. An offset damps it,
    as a variance-stabilising transform does (Anscombe 1948; Rocke and Durbin 2003).
    """
    x = x[:, np.mean(~np.isnan(x), axis=0) > 0.5]
    if x.shape[1] < _FEWEST_FOR_OFFSET:
        return least
    x = np.where(np.isnan(x), np.nanmean(x, axis=0), x)
    totals, levels = np.sqrt(x).sum(axis=1, keepdims=True) ** 2, np.median(x, axis=0)
    if not totals.all() or not levels.any():
        return least
    x, typical = x * (np.median(totals) / totals), np.median(levels[levels > 0])
    floors = np.min(x, axis=0, where=x > 0, initial=x.max()) / 2
    for offset in [least, *(float(f"{each:.2g}") for each in typical * _OFFSETS if each > least)]:
        spreads = np.log(x + offset if offset else np.maximum(x, floors)).std(axis=0)
        most_variable = np.argsort(spreads)[-max(int(_MOST_VARIABLE * np.count_nonzero(levels)), 1) :]
        if np.median(levels[most_variable]) >= _TOO_WEAK * typical:
            break
    return offset


def level_share(x: Floats) -> float:
    """The share of the variance of log x that comes from whole samples being high or low, beyond chance."""
    seen = ~np.isnan(x)
    usable = (seen.mean(axis=0) > 0.5) & ~(x <= 0).any(axis=0)
    if usable.sum() < _FEWEST_FEATURES:
        return 0.0
    logs = np.log(x[:, usable][seen[:, usable].any(axis=1)])
    logs -= np.nanmean(logs, axis=0)
    if not (total := np.nanmean(np.square(logs))):
        return 0.0
    return float(np.nanmean(logs, axis=1).var() / total - np.mean(1 / np.isfinite(logs).sum(axis=1)))
