"""Feature weights. Frequency weights are those of PWSC (Zhang et al., BMC Bioinformatics 24:490, 2023)."""

from collections.abc import Sequence

import numpy as np

from subtyper.errors import InputError
from subtyper.numerics.arrays import Floats

BY_FREQUENCY = ("frequency", "softmax")


def frequency_weights(shares: Floats, scheme: str, polynomial: Sequence[float]) -> Floats:
    """P(η) / Σ P(η), where η is the share of samples in which a feature is non-zero. Softmax has P = exp."""
    coefficients = np.divide(polynomial, np.abs(polynomial).max() or 1)
    values = np.exp(shares) if scheme == "softmax" else np.polynomial.polynomial.polyval(shares, coefficients)
    rounding = 1e-14 * np.polynomial.polynomial.polyval(shares, np.abs(coefficients))
    if (values < -rounding).any():
        raise InputError(
            f"The polynomial is negative at η = {shares[values.argmin()]:.3g}, the frequency of one of the features. "
            "Weights cannot be negative: change its coefficients.",
            "bad_polynomial",
        )
    values = np.where(values > rounding, values, 0)
    if not values.any():
        raise InputError(
            "The polynomial is zero at every feature's frequency, so no feature would count. Change its coefficients.",
            "bad_polynomial",
        )
    return np.asarray(values / values.sum())


def effective_features(variances: Floats) -> float:
    """1 / Σ of squared variance shares: how many equal features would carry the same spread."""
    return float(1 / np.square(variances / variances.sum()).sum())
