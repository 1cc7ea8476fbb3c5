"""Cox's model by statsmodels, with Efron's rule for ties, and the test of proportional hazards that it lacks."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import special

from subtyper.describe.survival.curves import kaplan_meier
from subtyper.numerics.arrays import Bools, Floats

MOST_STEPS = 25
MOST_LOG_RATIO = 10
"""A coefficient with a standard error above this, over its column's range, is running off to infinity."""


@dataclass(frozen=True)
class Hazards:
    coefficients: Floats
    """Log hazard ratios. NaN for a column that others determine, or whose estimate is infinite."""
    errors: Floats
    log_likelihood: float
    degrees: int
    proportional_p_values: Floats


def fit_hazards(time: Floats, event: Bools, x: Floats, test_proportional: bool = True) -> Hazards:
    """As R's `coxph` and `cox.zph(terms = FALSE)`. x is (n_samples, n_columns), and there must be an event."""
    from statsmodels.duration.hazard_regression import PHReg

    at_risk = time >= time[event].min()
    kept = _independent(x[at_risk])
    coefficients, errors, proportional = np.full((3, x.shape[1]), np.nan)
    if not kept.any():
        null = PHReg(time, np.zeros((len(time), 1)), event.astype(float), ties="efron").loglike(np.zeros(1))
        return Hazards(coefficients, errors, float(null), 0, proportional)
    spans = np.ptp(x[:, kept], axis=0)
    scaled = (x[:, kept] - x[:, kept].mean(axis=0)) / spans
    model = PHReg(time, scaled, event.astype(float), ties="efron")
    with warnings.catch_warnings(action="ignore"):  # of an infinite estimate, which is noticed below
        fit = model.fit(maxiter=MOST_STEPS, tol=1e-6)
        if not np.isfinite(fit.params).all() or not model.loglike(fit.params) >= model.loglike(0 * fit.params):
            fit = model.fit(method="bfgs", maxiter=10 * MOST_STEPS, gtol=1e-8)  # Newton's steps overshot
        finite = fit.bse < MOST_LOG_RATIO * np.maximum(1, 1 / (2 * scaled.std(axis=0)))
    coefficients[kept], errors[kept] = np.where(finite, [fit.params / spans, fit.bse / spans], np.nan)
    if test_proportional and finite.all():
        proportional[kept] = _proportional_test(time, event, scaled, fit.params)
    return Hazards(coefficients, errors, float(model.loglike(fit.params)), int(kept.sum()), proportional)


def _independent(x: Floats) -> Bools:
    """The columns that are neither constant nor determined by those before them."""
    kept, centred = np.zeros(x.shape[1], bool), (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    for column in np.flatnonzero(np.ptp(x, axis=0) > 0):
        kept[column] = True
        kept[column] = np.linalg.matrix_rank(centred[:, kept], rtol=1e-7) == kept.sum()
    return kept


def _proportional_test(time: Floats, event: Bools, x: Floats, coefficients: Floats) -> Floats:
    """For each column, the score test that its coefficient changes with time, on the Kaplan-Meier scale.

    Grambsch and Therneau 1994, as version 3 of R's survival package computes it.
    """
    order = np.lexsort((~event, time))
    time, event, x = time[order], event[order], x[order]
    at = np.flatnonzero(event)
    first, n_tied = np.searchsorted(time, time[at]), np.searchsorted(time[at], time[at], "right")
    n_tied -= np.searchsorted(time[at], time[at])
    gone = (at - first) / n_tied  # Efron: the share of the tied events that has left the risk set
    risk, ones_and_x = np.exp(x @ coefficients), np.c_[np.ones(len(x)), x]
    moments = risk[:, None, None] * ones_and_x[:, :, None] * ones_and_x[:, None, :]
    from_here = np.concatenate([moments[::-1].cumsum(axis=0)[::-1], 0 * moments[:1]])
    sums = (1 - gone)[:, None, None] * from_here[first] + gone[:, None, None] * from_here[first + n_tied]
    means = sums[:, 0, 1:] / sums[:, :1, 0]
    variances = sums[:, 1:, 1:] / sums[:, :1, :1] - means[:, :, None] * means[:, None, :]
    curve = kaplan_meier(time, event)
    clock = 1 - curve.surviving[(np.searchsorted(curve.times, time[at]) - 1).clip(0)]
    clock -= clock.mean()
    information, cross, own = (np.tensordot(clock**power, variances, 1) for power in range(3))
    left = np.diag(own - cross @ np.linalg.pinv(information) @ cross)
    score = clock @ (x[at] - means)
    return np.where(left > 1e-10, special.chdtrc(1, score**2 / left.clip(1e-10)), np.nan)
