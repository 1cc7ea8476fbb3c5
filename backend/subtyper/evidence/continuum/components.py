"""The few directions in which the samples differ most. Their shape shows there with the least noise."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from subtyper.cluster.distances import Space
from subtyper.cluster.hierarchical.trees import tree_labels
from subtyper.cluster.kmeans import refine_draws
from subtyper.cluster.metric import CORRELATIONS, Metric
from subtyper.evidence.continuum.curves import Curve, places_on_tour, principal_curve
from subtyper.numerics.arrays import Floats, Ints

MOST_COMPONENTS = 10
# With fewer components than this, the median one need not be noise.
_FEWEST_FOR_NOISE = 20
# Distances are float32, so a smaller share of the largest variance is rounding.
_ROUNDING = 1e-6
# The variance across a curve is this many times less than that of the first component, and of the second. A line that
# wanders through a cloud does not get so far.
_THIN, _BENT = 20, 6
# A curve could pass through fewer samples than this wherever they lay.
_FEWEST_FOR_A_CURVE = 30
# A smooth curve has little in its third component: at most this share of the first.
_SMOOTH = 0.6
# Compact groups would lie well apart if the first component had this many times the variance of noise: alone, and where
# others stand out too.
_STRONG_ALONE, _STRONG = 3, 8
# A component with less than this many times the variance of noise is too faint for a bend to matter. One Gaussian
# component in ten is more skewed, or flatter, than these many standard errors.
_FAINT, _SKEWED, _FLAT = 5, 1.65, 1.28
# A curve starts from a tour of at most this many clusters, of at least so many samples on average.
_STOPS, _SAMPLES_AT_A_STOP = 12, 4
# The share, of what stands out from the noise, that three components must hold for density to be seen in them.
_FEW_DIRECTIONS = 0.9


@dataclass(frozen=True, eq=False)
class Components:
    scores: Floats
    """(n_samples, n_components), the largest first."""
    n_signal: int
    """How many stand out from the noise."""
    noise: float
    """The sum of squares of the largest that does not; 0 where that cannot be told."""

    @classmethod
    def of(cls, x: Floats, metric: Metric, basis: Floats) -> Self:
        """By classical scaling of the metric's distances, without the trends in `basis`."""
        gram = Space.of(x, metric).padded(metric.distance not in CORRELATIONS)[:, : len(x)] / np.float64(-2)
        gram -= basis @ (basis.T @ gram)
        gram -= (gram @ basis) @ basis.T
        values, vectors = np.linalg.eigh(gram)
        shorter, longer = sorted([len(x) - basis.shape[1], x.shape[1]])
        values, vectors = values[::-1][:shorter], vectors[:, ::-1]
        count = min(int(np.count_nonzero(values > _ROUNDING * values.max(initial=0))), MOST_COMPONENTS)
        scores = vectors[:, :count] * np.sqrt(values[:count])
        scores *= np.where((scores**3).sum(axis=0) < 0, -1, 1)
        if shorter < _FEWEST_FOR_NOISE:
            return cls(scores, min(count, len(x) // 3), 0.0)
        # The threshold of Gavish and Donoho (2014) for noise of unknown size.
        factor = np.polyval([0.56, -0.95, 1.82, 1.43], shorter / longer)
        n_signal = min(int(np.count_nonzero(values > factor**2 * np.median(values))), count)
        return cls(scores, n_signal, max(float(values[n_signal]), 0.0))

    @cached_property
    def squares(self) -> Floats:
        return np.asarray(np.square(self.scores).sum(axis=0))

    @property
    def signal(self) -> Floats:
        """The scores on those that stand out from the noise, or on the first."""
        return self.scores[:, : max(self.n_signal, 1)]

    @property
    def are_few_and_strong(self) -> bool:
        """Whether the samples differ in so few directions, and so clearly, that any groups would show as gaps."""
        excess = self.squares[: self.n_signal] - self.noise
        is_strong = 0 < (_STRONG if self.n_signal > 1 else _STRONG_ALONE) * self.noise < self.squares[0]
        return bool(is_strong and excess[:3].sum() > _FEW_DIRECTIONS * excess.sum()) or self.curve is not None

    @property
    def are_faint_and_gaussian(self) -> bool:
        """Whether nothing stands out from the noise; or little, and the first component is neither flat nor skewed."""
        if not self.n_signal:
            return True
        if self.n_signal > 2 or self.squares[0] > _FAINT * self.noise:
            return False
        standard, n_samples = self.scores[:, 0] / self.scores[:, 0].std(), len(self.scores)
        skew, flatness = np.mean(standard**3) / np.sqrt(6), (3 - np.mean(standard**4)) / np.sqrt(24)
        return bool(skew * np.sqrt(n_samples) < _SKEWED and flatness * np.sqrt(n_samples) < _FLAT)

    @cached_property
    def curve(self) -> Curve | None:
        """The curve that the samples lie along, if they lie along one."""
        signal, squares = self.signal, self.squares[: self.n_signal]
        if self.n_signal < 2 or len(signal) < _FEWEST_FOR_A_CURVE:
            return None
        if squares[0] < _STRONG * self.noise or (squares[2:] > _SMOOTH * squares[0]).any():
            return None
        n_stops = int(np.clip(len(signal) // _SAMPLES_AT_A_STOP, 2, _STOPS))
        labels = kmeans_labels(signal, range(n_stops, n_stops + 1))[0]
        curve = principal_curve(signal, places_on_tour(group_means(signal, labels))[labels])
        across = np.linalg.norm(curve.residuals(signal), 2) ** 2
        is_thin = across < max(self.noise, squares[0] / _THIN)
        return curve if is_thin and squares[1] > _BENT * across else None


def kmeans_labels(scores: Floats, ks: range) -> Ints:
    """(len(ks), n_samples), from Ward's tree, so that no seed is needed."""
    squares, weights = Space.of(scores, Metric()).padded(True), np.ones((1, len(scores)), np.int32)
    labels = np.zeros((1, len(ks), squares.shape[1]), np.uint8)
    tree_labels(squares, weights, "ward", ks, labels)
    refine_draws(squares, weights, ks.start, labels)
    return labels[0, :, : len(scores)]


def group_means(values: Floats, labels: Ints) -> Floats:
    """A row for each label up to the largest."""
    members = labels == np.arange(int(labels.max()) + 1)[:, None]
    return np.asarray(members @ values / np.maximum(members.sum(axis=1, keepdims=True), 1))


def explained_share(values: Floats, labels: Ints) -> float:
    """The share of the variance of the columns that lies between the groups."""
    centred = values - values.mean(axis=0)
    between = np.bincount(labels) @ np.square(group_means(centred, labels)).sum(axis=1)
    return float(between / (np.square(centred).sum() or 1))
