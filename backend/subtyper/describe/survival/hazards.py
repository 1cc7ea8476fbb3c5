"""Cox's model by statsmodels, with Efron's rule for ties, and the test of proportional hazards that it lacks."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import special

from subtyper.describe.survival.curves import kaplan_meier
from subtyper.numerics.arrays import Bools, Floats

MOST_STEPS, QUICK_STEPS = 25, 8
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
    model, risk_sets = PHReg(time, scaled, event.astype(float), ties="efron"), _RiskSets(time, event, scaled)
    with warnings.catch_warnings(action="ignore"):  # of an infinite estimate, which is noticed below
        start = risk_sets.start()
        fit = model.fit(start_params=start, maxiter=MOST_STEPS, tol=1e-6)
        if not start.any() and not model.loglike(fit.params) >= model.loglike(start):
            fit = model.fit(method="bfgs", maxiter=10 * MOST_STEPS, gtol=1e-8)  # Newton's steps overshot
        finite = fit.bse < MOST_LOG_RATIO * np.maximum(1, 1 / (2 * scaled.std(axis=0)))
    coefficients[kept], errors[kept] = np.where(finite, [fit.params / spans, fit.bse / spans], np.nan)
    if test_proportional and finite.all():
        proportional[kept] = risk_sets.proportional_test(fit.params)
    return Hazards(coefficients, errors, float(model.loglike(fit.params)), int(kept.sum()), proportional)


def _independent(x: Floats) -> Bools:
    """The columns that are neither constant nor determined by those before them."""
    kept, centred = np.zeros(x.shape[1], bool), (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)
    for column in np.flatnonzero(np.ptp(x, axis=0) > 0):
        kept[column] = True
        kept[column] = np.linalg.matrix_rank(centred[:, kept], rtol=1e-7) == kept.sum()
    return kept


class _RiskSets:
    """Who was at risk at each event."""

    def __init__(self, time: Floats, event: Bools, x: Floats) -> None:
        order = np.lexsort((~event, time))
        self.time, self.event, self.x = time[order], event[order], x[order]

    def moments(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """For each event, its Schoenfeld residuals (n_events, n_columns), and their covariance."""
        time, x, at = self.time, self.x, np.flatnonzero(self.event)
        first, n_tied = np.searchsorted(time, time[at]), np.searchsorted(time[at], time[at], "right")
        n_tied -= np.searchsorted(time[at], time[at])
        gone = (at - first) / n_tied  # Efron: the share of the tied events that has left the risk set
        risk, ones_and_x = np.exp(x @ coefficients), np.c_[np.ones(len(x)), x]
        moments = risk[:, None, None] * ones_and_x[:, :, None] * ones_and_x[:, None, :]
        from_here = np.concatenate([moments[::-1].cumsum(axis=0)[::-1], 0 * moments[:1]])
        sums = (1 - gone)[:, None, None] * from_here[first] + gone[:, None, None] * from_here[first + n_tied]
        means = sums[:, 0, 1:] / sums[:, :1, 0]
        return x[at] - means, sums[:, 1:, 1:] / sums[:, :1, :1] - means[:, :, None] * means[:, None, :]

    def start(self) -> Floats:
        """Where the residuals add up to zero; or zeros, if that is not found at once.

        statsmodels loops over the events in Python, and from here it needs one step in place of six.
        """
        coefficients = np.zeros(self.x.shape[1])
        for _ in range(QUICK_STEPS):
            residuals, variances = self.moments(coefficients)
            if not np.isfinite(variances).all():
                break
            coefficients += (step := np.linalg.pinv(variances.sum(axis=0)) @ residuals.sum(axis=0))
            if np.abs(step).max() < 1e-5 and np.abs(coefficients).max() < MOST_LOG_RATIO:
                return coefficients
        return np.zeros_like(coefficients)

    def proportional_test(self, coefficients: Floats) -> Floats:
        """For each column, the score test that its coefficient changes with time, on the Kaplan-Meier scale.

        Grambsch and Therneau 1994, as version 3 of R's survival package computes it.
        """
        (residuals, variances), curve = self.moments(coefficients), kaplan_meier(self.time, self.event)
        clock = 1 - curve.surviving[(np.searchsorted(curve.times, self.time[self.event]) - 1).clip(0)]
        clock -= clock.mean()
        information, cross, own = (np.tensordot(clock**power, variances, 1) for power in range(3))
        left = np.diag(own - cross @ np.linalg.pinv(information) @ cross)
        return np.where(left > 1e-10, special.chdtrc(1, (clock @ residuals) ** 2 / left.clip(1e-10)), np.nan)
