"""Which data without groups the real data must beat, by the kind of values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from subtyper.cluster.metric import Metric
from subtyper.evidence import nulls
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.options.recipe import Recipe
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.prepare.weights.frequency import effective_features

_NEED_TRUE_ZERO = ("canberra", "bray-curtis", "jaccard")
_MANY_FEATURES = 10
# A null for fewer samples than this would be much like the data, groups and all.
_FEWEST_IN_A_BATCH = 10


@dataclass(frozen=True)
class NullModel:
    words: str
    real: Floats
    metric: Metric
    basis: Floats
    """The trends that do not count as groups."""
    draw: nulls.Null
    clustered: Callable[[Floats], Floats] = np.asarray
    """What becomes of the real values, and of each null, before they are clustered."""
    trends_of: Callable[[Floats], Floats] | None = None
    """The basis for a null, if it does not share the data's."""
    is_gaussian: bool = False
    """Whether it is one cloud with the data's covariance."""
    needs_gaps: bool = False
    """Whether it is so rough a likeness of the data that groups must also show as gaps."""


def null_models(
    prepared: Prepared, arranged: Arranged, rows: Ints, metric: Metric, depth: Floats | None
) -> list[Callable[[], NullModel]]:
    """Makers of the models for these rows. The first also guides the choice of k. A trend with `depth` is no group."""
    x, kind, present = arranged.x[rows], prepared.preparation.kind, arranged.cells(prepared.detected)[rows]
    if (levels := _two_levels(x, present, metric)) is not None:
        return [lambda: _binary(present, levels, metric)]
    batches = _batches(prepared, arranged.rows[rows])
    cloud = partial(_cloud, x, metric, depth, batches)
    shuffled = partial(_shuffled, x, metric, depth, batches, prepared.recipe)
    if kind == "distances":  # whose features are only coordinates, and cannot be shuffled
        return [lambda: replace(cloud(), needs_gaps=True)]
    if kind in ("counts", "proportions", "binary") or present.mean() < 0.5:
        return [shuffled] if metric.distance in _NEED_TRUE_ZERO else [cloud, shuffled]
    weighted = x if metric.factors is None else x * metric.factors
    if not nulls.light_tailed(weighted):
        return [cloud]
    # Shuffling keeps groups that lie along one feature, so it would hide them where few features matter.
    if effective_features(weighted.var(axis=0)) >= _MANY_FEATURES:
        return [cloud, shuffled]
    words = "evenly spread tables with the same variances"
    return [cloud, lambda: NullModel(words, x, metric, nulls.trends(len(x)), nulls.even_box(x))]


def _batches(prepared: Prepared, samples: Ints) -> Ints:
    """The parts that get nulls of their own, since centring leaves each batch its own spread. Small ones are pooled."""
    if prepared.recipe.batch not in prepared.data.annotations:  # a layer keeps no annotations of its own
        return np.zeros(len(samples), np.int64)
    codes = pd.factorize(prepared.data.annotations[prepared.recipe.batch].iloc[samples], use_na_sentinel=False)[0]
    sizes = np.bincount(codes)
    small = sizes[codes] < _FEWEST_IN_A_BATCH
    return np.where(small, -1 if small.sum() >= _FEWEST_IN_A_BATCH else sizes.argmax(), codes)


def _two_levels(x: Floats, present: Bools, metric: Metric) -> Floats | None:
    """Each feature's value when absent and when present, if presence is all that the clustering sees."""
    if metric.distance == "jaccard":
        return np.outer([0, 1], np.ones(x.shape[1]))
    absent, there = np.argmin(present, axis=0), np.argmax(present, axis=0)
    levels = np.take_along_axis(x, np.stack([absent, there]), axis=0)
    return levels if (np.where(present, levels[1], levels[0]) == x).all() else None


def _binary(present: Bools, levels: Floats, metric: Metric) -> NullModel:
    """Where weights let a few genes decide, the swaps do not match their tie to the burden, so its trend is no group.

    That burden is counted in the other genes, so that a group's own marks are no part of it.
    """
    words = "random tables in which each sample and each feature keeps its total"
    shuffle, values = nulls.same_totals(present), np.where(present, levels[1], levels[0])

    def trends_of(table: Floats) -> Floats:
        if metric.factors is None:
            return nulls.trends(len(table))
        is_light = metric.factors <= metric.factors.mean()
        return nulls.trends(len(table), np.log1p((table != levels[0])[:, is_light].sum(axis=1)))

    def draw(rng: Generator) -> Floats:
        return np.asarray(np.where(shuffle(rng), levels[1], levels[0]))

    return NullModel(words, values, metric, trends_of(values), draw, trends_of=trends_of)


def _trends(depth: Floats | None, rows: Ints) -> Floats:
    return nulls.trends(len(rows), None if depth is None else np.log1p(depth[rows]))


def _cloud(x: Floats, metric: Metric, depth: Floats | None, batches: Ints) -> NullModel:
    basis = _trends(depth, np.arange(len(x)))
    words = "single Gaussian clouds with the same covariance" + " and trend with depth" * (basis.shape[1] > 1)
    words += " in each batch" * bool(np.ptp(batches))
    if metric.is_euclidean:
        x, metric = nulls.principal_scores(metric.embed(x)), Metric()
    cloud = nulls.in_parts(batches, lambda rows: nulls.one_cloud(x[rows], _trends(depth, rows)))
    if metric.distance in _NEED_TRUE_ZERO:
        return NullModel(words, x, metric, basis, lambda rng: np.maximum(cloud(rng), x.min(axis=0)))
    return NullModel(words, x, metric, basis, cloud, is_gaussian=True)


def _shuffled(x: Floats, metric: Metric, depth: Floats | None, batches: Ints, recipe: Recipe) -> NullModel:
    words = "tables with each feature shuffled" + " among samples of like depth" * (depth is not None)
    words += " in each batch" * bool(np.ptp(batches))
    power = {"proportions": 1, "hellinger": 2}.get(recipe.transform) if recipe.scale != "z-score" else None

    def shuffle(rows: Ints) -> nulls.Null:
        own_depth = None if depth is None else depth[rows]
        if power is None:
            return nulls.independent_features(x[rows], own_depth)
        zero = x[rows].min(axis=0) if x.min() < 0 else 0  # where centring has moved it
        shares = nulls.independent_shares((x[rows] - zero) ** power, own_depth)
        return lambda rng: zero + shares(rng) ** (1 / power)

    return NullModel(words, x, metric, _trends(depth, np.arange(len(x))), nulls.in_parts(batches, shuffle))
