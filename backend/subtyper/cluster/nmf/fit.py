"""One factorisation, values ≈ levels @ metagenes, with the least Kullback-Leibler divergence.

The updates are Lee and Seung's, as in Brunet et al. (2004). They depart from the paper in carrying momentum, which
reaches the same divergence in far fewer iterations.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from subtyper.cluster.consensus.resampling import Labeller
from subtyper.cluster.metric import Metric
from subtyper.cluster.nmf import kernels
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.padding import aligned_zeros, padded
from subtyper.options.recipe import Recipe

# A fit ends when an update would gain less than this share of the divergence that one metagene leaves.
TOLERANCE = 1e-6
# Random metagenes are all alike at first, and gain little until they have moved apart.
_FEWEST_ITERATIONS, _MOST_ITERATIONS = 30, 2000


def non_negative(x: Floats) -> Floats:
    """x itself or, if it has negative values, its positive parts and then its negative parts as further features."""
    return x if x.min() >= 0 else np.hstack([np.maximum(x, 0), np.maximum(-x, 0)])


@dataclass(frozen=True)
class Factoriser:
    values: Floats
    """(n_samples, n_features), none negative."""

    @cached_property
    def _unit(self) -> float:
        return float(self.values.mean()) or 1.0

    @cached_property
    def _padded(self) -> Floats:
        n_samples, n_features = self.values.shape
        cells = aligned_zeros((n_samples + -n_samples % kernels.ROWS, padded(n_features)))
        np.divide(self.values, self._unit, out=cells[:n_samples, :n_features], casting="same_kind")
        return cells

    @cached_property
    def _divergence_of_one(self) -> float:
        """The best single metagene is the product of the margins."""
        from scipy.special import entr

        cells = self.values / self._unit
        margins = entr(cells.sum(axis=0)).sum() + entr(cells.sum(axis=1)).sum()
        return float(margins - entr(cells.sum()) - entr(cells).sum())

    def fit(self, levels: Floats, metagenes: Floats, tolerance: float = TOLERANCE) -> tuple[Floats, Floats]:
        """From a start of any scale: levels (n_samples, k), and metagenes (k, n_features) that each sum to 1."""
        (n_samples, n_features), (n_rows, width) = self.values.shape, self._padded.shape
        h, w = aligned_zeros((n_rows, len(metagenes))), aligned_zeros((len(metagenes), width))
        h[:n_samples] = levels / levels.mean() / len(metagenes)
        w[:, :n_features] = metagenes / (metagenes.mean() or 1)
        h += kernels.FLOOR
        w += kernels.FLOOR
        least_gain = tolerance * self._divergence_of_one
        kernels.factorise(self._padded, h, w, least_gain, _FEWEST_ITERATIONS, _MOST_ITERATIONS)
        totals = w[:, :n_features].sum(axis=1, dtype=np.float64)
        return h[:n_samples] * totals * self._unit, w[:, :n_features] / totals[:, None]

    def fit_at_random(self, n_clusters: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
        n_samples, n_features = self.values.shape
        return self.fit(rng.random((n_samples, n_clusters)), rng.random((n_clusters, n_features)))


def labeller(x: Floats, metric: Metric, ks: range, recipe: Recipe) -> Labeller:
    """Each draw starts at random, and a sample goes with the metagene that makes up most of it."""

    def label(values: Floats, metric: Metric, counts: Ints, index: int) -> Ints:
        # In this divergence, a row times w counts as w copies of it.
        factoriser = Factoriser(non_negative(metric.embed(values)) * counts[:, None])
        fits = [factoriser.fit_at_random(k, np.random.default_rng([recipe.seed, index, k])) for k in ks]
        return np.array([levels.argmax(axis=1) for levels, _ in fits])

    return label
