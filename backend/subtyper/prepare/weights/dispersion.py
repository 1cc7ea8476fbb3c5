"""The feature weights that the CWFCM paper compares (arXiv 1907.13513)."""

from collections.abc import Callable

import numpy as np
from scipy.special import entr

from subtyper.errors import InputError
from subtyper.numerics.arrays import Floats

ENTROPY_BINS = 10


def _entropy(x: Floats) -> Floats:
    """Of each feature's histogram. The paper does not define its entropy weight."""
    bins = np.minimum((x - x.min(axis=0)) / np.ptp(x, axis=0) * ENTROPY_BINS, ENTROPY_BINS - 1).astype(np.int8)
    return np.asarray(sum(entr((bins == level).mean(axis=0)) for level in range(ENTROPY_BINS)))


# The mean is that of absolute values: the paper's on non-negative data, and still finite on centred data.
_SCORES: dict[str, Callable[[Floats], Floats]] = {
    "variance-mean": lambda x: x.var(axis=0) / np.abs(x).mean(axis=0),
    "entropy": _entropy,
    "mean": lambda x: np.abs(x).mean(axis=0),
    "sd": lambda x: x.std(axis=0),
    "variance": lambda x: x.var(axis=0),
}


def dispersion_weights(x: Floats, scheme: str) -> Floats:
    """A score of each feature of x (n, d), rescaled to run from 0 to 1. Constant features get 0, and equal scores 1."""
    varies = np.ptp(x, axis=0) > 0
    if not varies.any():
        raise InputError("Every feature has the same value in all samples, so there is nothing to cluster.")
    scores = _SCORES[scheme](np.asarray(x if varies.all() else x[:, varies], dtype=np.float64))
    span = np.ptp(scores)
    weights = np.zeros(x.shape[1])
    weights[varies] = (scores - scores.min()) / span if span > 1e-12 * scores.max() else 1.0
    return weights
