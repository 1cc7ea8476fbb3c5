"""Draws of samples and features, and the clustering of each.

The module of an algorithm that needs only distances has two functions. `label_draws(distances, weights, ks, recipe,
labels)` fills labels (draws x ks x points), given how many times each draw takes each point. `wants_squares(recipe)`
says whether the distances come squared. One that needs values has `labeller(x, metric, ks, recipe)`, which sees all
the points once and returns a `Labeller`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TypeAlias, cast

import numpy as np

from subtyper.cluster.consensus.layout import Layout
from subtyper.cluster.consensus.votes import Votes
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import CORRELATIONS, Metric
from subtyper.cluster.points import Points
from subtyper.numerics import draws
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.padding import padded
from subtyper.numerics.rows import arranged
from subtyper.numerics.threads import parallel, slices
from subtyper.options.algorithms import Algorithm, find_algorithm
from subtyper.options.recipe import Recipe

Labeller: TypeAlias = Callable[[Floats, Metric, Ints], Ints]
"""The labels (ks x points) of one draw, from its values, their metric, and the samples that each point stands for."""

REPRESENTATIVES = 2000
_FEATURE_STREAM = 2**32


def draw_size(n: int, fraction: float) -> int:
    return max(int(n * fraction + 1e-9), 1)


def drawn(n: int, fraction: float, seed: int, indices: range) -> Bools:
    """Which of n things each draw takes, without replacement: draws x n."""
    taken = np.ones((len(indices), n), np.bool_)
    draws.draw(seed, indices.start, draw_size(n, fraction), taken)
    return taken


@dataclass(frozen=True)
class Resampler:
    points: Points
    metric: Metric
    recipe: Recipe
    ks: range

    @cached_property
    def algorithm(self) -> Algorithm:
        return find_algorithm(self.recipe.algorithm)

    @cached_property
    def squared(self) -> bool:
        return self.algorithm.needs_values or import_module(self.algorithm.module).wants_squares(self.recipe)

    @cached_property
    def layout(self) -> Layout:
        """The distances between the points, on all features; squared if the algorithm wants that."""
        return Layout.of(Space.of(self.points.x, self.metric).padded(self.squared))

    @cached_property
    def labeller(self) -> Labeller:
        if self.algorithm.needs_values:
            module = import_module(self.algorithm.module)
            return cast(Labeller, module.labeller(self.points.x, self.metric, self.ks, self.recipe))
        return lambda x, metric, counts: self._label(Space.of(x, metric).padded(self.squared), counts[None])[0]

    def squares(self) -> Floats:
        """The layout's squared distances, counting 1 - r as a square."""
        distances = self.layout.distances
        if self.metric.distance in CORRELATIONS:
            return np.sqrt(distances) if self.squared else distances
        return distances if self.squared else np.square(distances)

    @property
    def shares_distances(self) -> bool:
        return self.recipe.feature_fraction == 1 and not self.algorithm.needs_values

    def weights(self, indices: range) -> Ints:
        """How many of each point's samples each draw takes: draws x points."""
        counts = self.points.counts
        if self.points.represent or counts.max() == 1:
            return drawn(len(counts), self.recipe.sample_fraction, self.recipe.seed, indices) * counts
        samples = drawn(counts.sum(), self.recipe.sample_fraction, self.recipe.seed, indices)
        return np.add.reduceat(samples, np.cumsum(counts) - counts, axis=1, dtype=np.int32)

    def votes(self, indices: range) -> Votes:
        """Cluster the draws of these indices."""
        order, n, labeller = self.layout.order, len(self.points.counts), self.labeller
        votes = Votes.blank(self.ks, len(indices), n)

        def cluster(part: slice) -> None:
            weights = self.weights(indices[part]).take(order, axis=1)
            votes.record(part.start, order, weights, self._labels(indices[part], weights, labeller))

        parallel(cluster, slices(len(indices), 32 if n < 500 and not self.algorithm.needs_values else 8))
        return votes

    def _labels(self, indices: range, weights: Ints, labeller: Labeller) -> Ints:
        """Draws x ks x points, with the points in the layout's order."""
        if self.shares_distances:
            return self._label(self.layout.distances, weights)
        n, d = self.points.x.shape
        labels = np.zeros((len(indices), len(self.ks), padded(n)), np.uint8)
        for draw, taken in enumerate(
            drawn(d, self.recipe.feature_fraction, self.recipe.seed + _FEATURE_STREAM, indices)
        ):
            rows, features = np.flatnonzero(weights[draw]), np.flatnonzero(taken)
            x = arranged(self.points.x, self.layout.order[rows], features)
            metric = self.metric if taken.all() else self.metric.take(features, self.points.x)
            labels[draw][:, rows] = labeller(x, metric, weights[draw, rows])[:, : len(rows)]
        return labels

    def _label(self, distances: Floats, weights: Ints) -> Ints:
        labels = np.zeros((len(weights), len(self.ks), distances.shape[1]), np.uint8)
        import_module(self.algorithm.module).label_draws(distances, weights, self.ks, self.recipe, labels)
        return labels


def resampler_of(points: Points, metric: Metric, ks: range, recipe: Recipe) -> Resampler:
    """For a consensus over `ks`. Delta area needs the area one step before them."""
    if len(points.counts) > recipe.exact_limit and not recipe.fits_once:
        points = points.represented(min(REPRESENTATIVES, recipe.exact_limit), metric, recipe.seed)
    return Resampler(points, metric, recipe, range(max(ks.start - 1, 2), ks.stop))
