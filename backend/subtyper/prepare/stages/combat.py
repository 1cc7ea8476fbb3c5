"""ComBat's parametric empirical Bayes estimates (Johnson, Li and Rabinovic, Biostatistics 8:118, 2007)."""

import numpy as np

from subtyper.numerics.arrays import Floats, Ints

_TOLERANCE, _MOST_ITERATIONS = 1e-8, 500
# Below this share of a feature's pooled variance, a batch's is rounding: the feature is constant there.
_NO_VARIANCE = 1e-12


def combat(shifts: Floats, variances: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """Each batch's shift, and its SD over the pooled one, with every feature borrowing from the others.

    `shifts` from the overall mean and the `variances` about them are (n_batches, n_features). As in R's sva, a feature
    that is constant in some batch is left as it is.
    """
    pooled = (sizes - 1) @ variances / sizes.sum()
    varies = (variances > _NO_VARIANCE * pooled).all(axis=0)
    shrunk, scales, sd = np.zeros_like(shifts), np.ones_like(shifts), np.sqrt(pooled[varies])
    for batch, size in enumerate(sizes):
        gamma, delta = _posterior(shifts[batch, varies] / sd, variances[batch, varies] / sd**2, size)
        shrunk[batch, varies], scales[batch, varies] = gamma * sd, np.sqrt(delta)
    return shrunk, scales


def _posterior(gamma_hat: Floats, delta_hat: Floats, n_samples: int) -> tuple[Floats, Floats]:
    """Under a normal prior for the shifts γ and an inverse gamma for the variances δ, both fitted by moments."""
    if len(gamma_hat) < 2 or not np.ptp(delta_hat):
        return gamma_hat, delta_hat
    gamma_bar, tau, mean, variance = gamma_hat.mean(), gamma_hat.var(ddof=1), delta_hat.mean(), delta_hat.var(ddof=1)
    shape, scale = 2 + mean**2 / variance, mean + mean**3 / variance
    delta = delta_hat
    for _ in range(_MOST_ITERATIONS):
        gamma = (n_samples * tau * gamma_hat + delta * gamma_bar) / (n_samples * tau + delta)
        squares = (n_samples - 1) * delta_hat + n_samples * (gamma_hat - gamma) ** 2
        before, delta = delta, (scale + squares / 2) / (n_samples / 2 + shape - 1)
        if np.abs(delta / before - 1).max() < _TOLERANCE:
            break
    return gamma, delta
