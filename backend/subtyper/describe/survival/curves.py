"""Kaplan-Meier curves and the k-sample log-rank test, by statsmodels, with the cases that it leaves undefined."""

from dataclasses import dataclass

import numpy as np

from subtyper.numerics.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Curve:
    times: Floats
    """0, each time of an event, and the end of follow-up."""
    surviving: Floats
    """The share without an event, from each time until the next."""

    def at(self, times: Floats) -> Floats:
        return self.surviving[np.searchsorted(self.times, times, side="right") - 1]

    @property
    def median(self) -> float:
        """NaN if the curve never falls to a half. If it rests there and then falls, the middle, as in R."""
        reached, passed = self.surviving <= 0.5 + 1e-9, self.surviving < 0.5 - 1e-9
        if not reached.any():
            return np.nan
        return float(self.times[reached.argmax()] + self.times[(passed if passed.any() else reached).argmax()]) / 2


@dataclass(frozen=True)
class LogRank:
    """The statistic and its p-value are NaN where fewer than two groups were at risk at any event."""

    chi_square: float
    degrees: int
    p_value: float


def kaplan_meier(time: Floats, event: Bools) -> Curve:
    from statsmodels.duration.survfunc import SurvfuncRight

    with np.errstate(all="ignore"):  # its standard errors, unused here, divide by zero where a curve reaches zero
        fit = SurvfuncRight(time, event.astype(float))
    surviving = np.r_[1.0, fit.surv_prob]
    return Curve(np.r_[0.0, fit.surv_times, time.max()], np.r_[surviving, surviving[-1]])


def log_rank(time: Floats, event: Bools, labels: Ints) -> LogRank:
    """As R's `survdiff`, which leaves out a group that had ended before the first event."""
    from scipy.special import chdtrc
    from statsmodels.duration.survfunc import survdiff

    at_risk = time >= time[event].min(initial=np.inf)
    degrees = len(np.unique(labels[at_risk])) - 1
    # If all at risk have their event at one moment, the variance is zero.
    if degrees < 1 or (event[at_risk].all() and np.ptp(time[at_risk]) == 0):
        return LogRank(np.nan, 0, np.nan)
    chi_square, _ = survdiff(time[at_risk], event[at_risk].astype(float), labels[at_risk])
    return LogRank(float(chi_square), degrees, float(chdtrc(degrees, chi_square)))  # its own p-value rounds to 0
