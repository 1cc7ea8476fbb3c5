"""Draws of samples and features, and the clustering of each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from subtyper.cluster import kmeans, medoids
from subtyper.cluster.consensus.layout import Layout
from subtyper.cluster.consensus.votes import Votes
from subtyper.cluster.distances import CORRELATIONS, Space
from subtyper.cluster.hierarchical.trees import tree_labels
from subtyper.cluster.points import Points
from subtyper.numerics import draws
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.padding import padded
from subtyper.numerics.rows import arranged
from subtyper.numerics.threads import parallel, slices

Refine: TypeAlias = Callable[[Floats, Floats | None, Ints, Ints], None]
"""Improves one draw's labels (ks x n) from the values. Takes x, the weights of its columns and rows, and the labels."""

_FEATURE_STREAM = 2**32


def draw_size(n: int, fraction: float) -> int:
    return max(int(n * fraction + 1e-9), 1)


def drawn(n: int, fraction: float, seed: int, indices: range) -> Bools:
    """Which of n things each draw takes, without replacement: draws x n."""
    taken = np.ones((len(indices), n), np.bool_)
    draws.draw(seed, indices.start, draw_size(n, fraction), taken)
    return taken


@dataclass(frozen=True)
class Clustering:
    """How one draw is clustered."""

    algorithm: str = "hierarchical"
    linkage: str = "ward"
    distance: str = "euclidean"
    power: float = 3.0

    @property
    def squared(self) -> bool:
        """Ward and k-means work on squares. 1 - r is one already, but Ward by convention (ward.D2) squares it again."""
        if self.algorithm == "hierarchical":
            return self.linkage == "ward"
        return self.algorithm != "pam" and self.distance not in CORRELATIONS

    def space(self, x: Floats, weights: Floats | None) -> Space:
        return Space.of(x, self.distance, self.power, weights)

    def label(self, distances: Floats, weights: Ints, ks: range) -> Ints:
        """Labels, draws x ks x n, padded like the distances. k-means and fuzzy c-means start from Ward's tree."""
        labels = np.zeros((len(weights), len(ks), distances.shape[1]), np.uint8)
        if self.algorithm == "pam":
            medoids.medoid_draws(distances, weights, ks.start, labels)
        else:
            tree_labels(distances, weights, self.linkage if self.algorithm == "hierarchical" else "ward", ks, labels)
        if self.algorithm == "kmeans":
            kmeans.refine_draws(distances, weights, ks.start, labels)
        return labels


@dataclass(frozen=True)
class Resampler:
    points: Points
    feature_weights: Floats | None
    clustering: Clustering
    ks: range
    sample_fraction: float = 0.8
    feature_fraction: float = 1.0
    seed: int = 0
    refine: Refine | None = None

    @cached_property
    def layout(self) -> Layout:
        """The distances between the points, on all features; squared if the clustering wants that."""
        return Layout.of(self.clustering.space(self.points.x, self.feature_weights).padded(self.clustering.squared))

    def squares(self) -> Floats:
        """The layout's squared distances, counting 1 - r as a square."""
        distances, squared = self.layout.distances, self.clustering.squared
        if self.clustering.distance in CORRELATIONS:
            return np.sqrt(distances) if squared else distances
        return distances if squared else np.square(distances)

    @property
    def shares_distances(self) -> bool:
        return self.feature_fraction == 1 and self.refine is None

    def weights(self, indices: range) -> Ints:
        """How many of each point's samples each draw takes: draws x points."""
        counts = self.points.counts
        if self.points.represent or counts.max() == 1:
            return drawn(len(counts), self.sample_fraction, self.seed, indices) * counts
        samples = drawn(counts.sum(), self.sample_fraction, self.seed, indices)
        return np.add.reduceat(samples, np.cumsum(counts) - counts, axis=1, dtype=np.int32)

    def votes(self, indices: range) -> Votes:
        """Cluster the draws of these indices."""
        order, n = self.layout.order, len(self.points.counts)
        votes = Votes.blank(self.ks, len(indices), n)

        def cluster(part: slice) -> None:
            weights = self.weights(indices[part]).take(order, axis=1)
            votes.record(part.start, order, weights, self._labels(indices[part], weights))

        parallel(cluster, slices(len(indices), 32 if n < 500 and not self.refine else 8))
        return votes

    def _labels(self, indices: range, weights: Ints) -> Ints:
        """Draws x ks x points, with the points in the layout's order."""
        if self.shares_distances:
            return self.clustering.label(self.layout.distances, weights, self.ks)
        n, d = self.points.x.shape
        labels = np.zeros((len(indices), len(self.ks), padded(n)), np.uint8)
        for draw, taken in enumerate(drawn(d, self.feature_fraction, self.seed + _FEATURE_STREAM, indices)):
            rows = np.flatnonzero(weights[draw])
            labels[draw][:, rows] = self._from_values(self.layout.order[rows], weights[draw, rows], taken.nonzero()[0])
        return labels

    def _from_values(self, points: Ints, counts: Ints, features: Ints) -> Ints:
        x = arranged(self.points.x, points, features)
        scales = None if self.feature_weights is None else self.feature_weights[features]
        distances = self.clustering.space(x, scales).padded(self.clustering.squared)
        labels = self.clustering.label(distances, counts[None], self.ks)[0, :, : len(points)]
        if self.refine:
            self.refine(x, scales, counts, labels)
        return labels
