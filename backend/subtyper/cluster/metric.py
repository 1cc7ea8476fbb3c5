"""The one definition of distance. The fit, the nulls, the map, the silhouette and prediction all use it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.rows import ranks, unit_rows
from subtyper.options.algorithms import find_algorithm
from subtyper.options.recipe import Recipe

CORRELATIONS = ("pearson", "spearman")
# A direction with less than this share of the largest variance is rounding, and whitening must not blow it up.
_NO_VARIANCE = 1e-10


@dataclass(frozen=True)
class Metric:
    """Jaccard is on presence. Correlation distances are 1 - r, and a constant sample has r = 1/2 with every other."""

    distance: str = "euclidean"
    factors: Floats | None = None
    """Multiply the features; under Canberra, where that would cancel, they multiply its terms."""
    minkowski_p: float = 3.0
    whitening: Floats | None = None
    """For Mahalanobis: features x directions, from the unweighted values, since it would undo any weights."""

    @classmethod
    def fit(cls, x: Floats, recipe: Recipe, weights: Floats | None = None) -> Self:
        """For x (n_samples, n_features). A weight on a term of the sum becomes the factor that has the same effect."""
        metric = cls(recipe.distance, weights, recipe.minkowski_p)
        if weights is not None and find_algorithm(recipe.algorithm).weights_terms:
            metric = replace(metric, factors=weights ** (1 / metric.power))
        return replace(metric, whitening=_whitening(x)) if recipe.distance == "mahalanobis" else metric

    @property
    def is_euclidean(self) -> bool:
        """Whether it is the Euclidean distance between rows of `embed`, which are linear in the values."""
        return self.distance in ("euclidean", "mahalanobis")

    @property
    def power(self) -> float:
        """To which each feature's difference is raised."""
        return 2.0 if self.is_euclidean else float(self.minkowski_p) if self.distance == "minkowski" else 1.0

    def take(self, features: Ints | Bools, x: Floats) -> Self:
        """The same metric on some of the features of x, the samples that it was fitted to."""
        factors = None if self.factors is None else self.factors[features]
        return replace(self, factors=factors, whitening=None if self.whitening is None else _whitening(x[:, features]))

    def embed(self, x: Floats) -> Floats:
        """Each sample's coordinates. They depend on no other sample."""
        if self.distance == "jaccard":
            x = (x != 0).astype(np.float64)
        if self.factors is not None and self.distance != "canberra":
            x = x * self.factors
        if self.whitening is not None:
            return np.asarray(x @ self.whitening)
        if self.distance == "spearman":
            x = ranks(x)
        return unit_rows(x) if self.distance in CORRELATIONS else x

    def visible(self, x: Floats) -> Floats:
        """As much of x as the distance can tell samples apart by."""
        seen = x if self.factors is None else x[:, self.factors > 0]
        return (seen != 0).astype(float) if self.distance == "jaccard" else seen

    def variance_shares(self, x: Floats) -> Floats:
        """Each feature's share of the weighted variance."""
        variances = x.var(axis=0)
        if self.factors is not None:
            variances *= self.factors ** (1 if self.distance == "canberra" else 2)
        return np.asarray(variances / variances.sum())


def _whitening(x: Floats) -> Floats:
    # By way of correlations, so that a feature in small units is not mistaken for a direction without variance.
    sd = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), np.inf)
    _, singular, axes = np.linalg.svd((x - x.mean(axis=0)) / sd, full_matrices=False)
    kept = singular**2 > _NO_VARIANCE * singular[0] ** 2
    return np.asarray(axes[kept].T / singular[kept] * np.sqrt(len(x) - 1) / sd[:, None])
