"""Which data without groups the real data must beat, by the kind of values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from subtyper.cluster.metric import Metric
from subtyper.evidence import nulls
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.prepare.weights.frequency import effective_features

_NEED_TRUE_ZERO = ("canberra", "bray-curtis", "jaccard")
_MANY_FEATURES = 10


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


def null_models(
    prepared: Prepared, arranged: Arranged, rows: Ints, metric: Metric, depth: Floats | None
) -> list[Callable[[], NullModel]]:
    """Makers of the models for these rows. The first also guides the choice of k. A trend with `depth` is no group."""
    x, kind, present = arranged.x[rows], prepared.preparation.kind, arranged.cells(prepared.detected)[rows]
    if (levels := _two_levels(x, present, metric)) is not None:
        return [lambda: _binary(present, levels, metric)]
    basis = nulls.trends(len(x), None if depth is None else np.log1p(depth))
    cloud = partial(_cloud, x, metric, basis)
    shuffled = partial(_shuffled, x, metric, basis, depth, prepared.recipe.transform)
    if kind in ("counts", "proportions", "binary") or present.mean() < 0.5:
        return [shuffled] if metric.distance in _NEED_TRUE_ZERO else [cloud, shuffled]
    weighted = x if metric.factors is None else x * metric.factors
    if not nulls.light_tailed(weighted):
        return [cloud]
    # Shuffling keeps groups that lie along one feature, so it would hide them where few features matter.
    if effective_features(weighted.var(axis=0)) >= _MANY_FEATURES:
        return [cloud, shuffled]
    return [
        cloud,
        lambda: NullModel("evenly spread tables with the same variances", x, metric, basis, nulls.even_box(x)),
    ]


def _two_levels(x: Floats, present: Bools, metric: Metric) -> Floats | None:
    """Each feature's value when absent and when present, if presence is all that the clustering sees."""
    if metric.distance == "jaccard":
        return np.outer([0, 1], np.ones(x.shape[1]))
    absent, there = np.argmin(present, axis=0), np.argmax(present, axis=0)
    levels = np.take_along_axis(x, np.stack([absent, there]), axis=0)
    return levels if (np.where(present, levels[1], levels[0]) == x).all() else None


def _binary(present: Bools, levels: Floats, metric: Metric) -> NullModel:
    shuffle, basis = nulls.same_totals(present), nulls.trends(len(present))
    words = "random tables in which each sample and each feature keeps its total"
    values = np.where(present, levels[1], levels[0])
    return NullModel(words, values, metric, basis, lambda rng: np.where(shuffle(rng), levels[1], levels[0]))


def _cloud(x: Floats, metric: Metric, basis: Floats) -> NullModel:
    words = "single Gaussian clouds with the same covariance" + " and trend with depth" * (basis.shape[1] > 1)
    if metric.is_euclidean:
        x, metric = nulls.principal_scores(metric.embed(x)), Metric()
    cloud = nulls.one_cloud(x, basis)
    if metric.distance in _NEED_TRUE_ZERO:
        return NullModel(words, x, metric, basis, lambda rng: np.maximum(cloud(rng), x.min(axis=0)))
    return NullModel(words, x, metric, basis, cloud)


def _shuffled(x: Floats, metric: Metric, basis: Floats, depth: Floats | None, transform: str) -> NullModel:
    words = "tables with each feature shuffled" + " among samples of like depth" * (depth is not None)
    power = {"proportions": 1, "hellinger": 2}.get(transform)
    if power is None or x.min() < 0:
        return NullModel(words, x, metric, basis, nulls.independent_features(x, depth))
    shares = nulls.independent_shares(x**power, depth)
    return NullModel(words, x, metric, basis, lambda rng: shares(rng) ** (1 / power))
