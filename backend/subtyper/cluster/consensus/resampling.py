"""The clustering of each draw.

The module of an algorithm that needs only distances has `label_draws(distances, weights, ks, recipe, labels)`. That
fills labels (draws x ks x points), given how many times each draw takes each point. The distances come squared, unless
the module has a `wants_squares(recipe)` that says otherwise. One that needs values has `labeller(x, metric, ks,
recipe)`, which sees all the points once and returns a `Labeller`. Either kind may have `details(x, metric, recipe)`,
for further steps.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TypeAlias, cast

import numpy as np

from subtyper.cluster.consensus.draws import draw_points, draw_size, drawn, join_nearest
from subtyper.cluster.consensus.layout import Layout
from subtyper.cluster.consensus.representatives import represented
from subtyper.cluster.consensus.votes import Votes
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import CORRELATIONS, Metric
from subtyper.cluster.points import Points
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.padding import padded
from subtyper.numerics.rows import arranged
from subtyper.numerics.threads import parallel, slices
from subtyper.options.algorithms import Algorithm, runnable_algorithm
from subtyper.options.effort import points_clustered
from subtyper.options.recipe import Recipe

Labeller: TypeAlias = Callable[[Floats, Metric, Ints, int], Ints]
"""The labels (ks x points) of one draw, from its values, their metric, the samples that each point stands for, and
the draw's index."""

# Added to the seed, so that the draws of features are independent of those of samples.
_FEATURE_STREAM = 2**32
# Votes are recorded a byte at a time. Below this many points a draw is so quick that four bytes make a better task.
_DRAWS_IN_A_BYTE, _FEW_POINTS = 8, 500


@dataclass(frozen=True)
class Resampler:
    points: Points
    metric: Metric
    recipe: Recipe
    ks: range

    @cached_property
    def algorithm(self) -> Algorithm:
        return runnable_algorithm(self.recipe.algorithm)

    @cached_property
    def squared(self) -> bool:
        if wants_squares := getattr(import_module(self.algorithm.module), "wants_squares", None):
            return bool(wants_squares(self.recipe))
        return self.metric.distance not in CORRELATIONS  # 1 - r is a square already

    @cached_property
    def layout(self) -> Layout:
        """The distances between the points, on all features; squared if the algorithm wants that."""
        return Layout.of(Space.of(self.points.x, self.metric).padded(self.squared))

    @cached_property
    def labeller(self) -> Labeller:
        if self.algorithm.needs_values:
            module = import_module(self.algorithm.module)
            return cast(Labeller, module.labeller(self.points.x, self.metric, self.ks, self.recipe))
        return lambda x, metric, counts, index: self._label(Space.of(x, metric).padded(self.squared), counts[None])[0]

    def squares(self) -> Floats:
        """The layout's squared distances, counting 1 - r as a square."""
        distances = self.layout.distances
        if self.metric.distance in CORRELATIONS:
            return np.sqrt(distances) if self.squared else distances
        return distances if self.squared else np.square(distances)

    @property
    def shares_distances(self) -> bool:
        return self.recipe.feature_fraction == 1 and not self.algorithm.needs_values

    @property
    def draw_seconds(self) -> float:
        """Roughly, on one thread. A draw that cannot share the distances computes its own."""
        n_points, n_features = self.points.x.shape
        own_distances = 0 if self.shares_distances else 1e-10 * n_points**2 * (100 + n_features)
        return self.algorithm.draw_seconds(n_points, n_features, self.ks[-1]) + own_distances

    def votes(self, indices: range) -> Votes:
        """Cluster the draws of these indices."""
        order, labeller, recipe = self.layout.order, self.labeller, self.recipe
        votes = Votes.blank(self.ks, len(indices), len(order))
        squares = None if self.points.units is None else self.squares()

        def cluster(part: slice) -> None:
            clustered, labelled = draw_points(self.points, recipe.sample_fraction, recipe.seed, indices[part])
            weights = voters = clustered.take(order, axis=1)
            labels = self._labels(indices[part], weights, labeller)
            if squares is not None and not np.array_equal(clustered, labelled):
                join_nearest(squares, weights, labels)
                voters = labelled.take(order, axis=1)
            votes.record(part.start, order, voters, labels)

        quick = len(order) < _FEW_POINTS and not self.algorithm.needs_values
        parallel(cluster, slices(len(indices), _DRAWS_IN_A_BYTE * (4 if quick else 1)))
        return votes

    def _labels(self, indices: range, weights: Ints, labeller: Labeller) -> Ints:
        """Draws x ks x points, with the points in the layout's order."""
        if self.shares_distances:
            return self._label(self.layout.distances, weights)
        n_points, n_features = self.points.x.shape
        labels = np.zeros((len(indices), len(self.ks), padded(n_points)), np.uint8)
        n_taken = draw_size(n_features, self.recipe.feature_fraction)
        for draw, taken in enumerate(drawn(n_features, n_taken, self.recipe.seed + _FEATURE_STREAM, indices)):
            rows, features = np.flatnonzero(weights[draw]), np.flatnonzero(taken)
            x = arranged(self.points.x, self.layout.order[rows], features)
            metric = self.metric if taken.all() else self.metric.take(features, self.points.x)
            labels[draw][:, rows] = labeller(x, metric, weights[draw, rows], indices[draw])[:, : len(rows)]
        return labels

    def _label(self, distances: Floats, weights: Ints) -> Ints:
        labels = np.zeros((len(weights), len(self.ks), distances.shape[1]), np.uint8)
        import_module(self.algorithm.module).label_draws(distances, weights, self.ks, self.recipe, labels)
        return labels


def resampler_of(points: Points, metric: Metric, ks: range, recipe: Recipe) -> Resampler:
    """For a consensus over `ks`. Delta area needs the area one step before them."""
    if len(points.counts) > recipe.exact_limit and not recipe.fits_once:
        n_points = points_clustered(len(points.counts), recipe.exact_limit, recipe.algorithm)
        points = represented(points, n_points, metric, recipe.seed)
    return Resampler(points, metric, recipe, range(max(ks.start - 1, 2), ks.stop))
