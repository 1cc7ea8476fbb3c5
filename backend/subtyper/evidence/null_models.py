"""Which data without groups the real data must beat, by the kind of values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from subtyper.cluster.consensus.resampling import Clustering
from subtyper.evidence import nulls
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.prepare.prepared import Prepared
from subtyper.prepare.weights.frequency import effective_features

_NEED_TRUE_ZERO = ("canberra", "bray-curtis", "jaccard")
_MANY_FEATURES = 10


@dataclass(frozen=True)
class NullModel:
    words: str
    real: Floats
    weights: Floats | None
    basis: Floats
    draw: nulls.Null


def null_models(prepared: Prepared, rows: Ints, clustering: Clustering) -> list[Callable[[], NullModel]]:
    """Makers of the models for these samples. The first also guides the choice of k."""
    x, weights, kind = prepared.x[rows], prepared.weights, prepared.preparation.kind
    depth = prepared.transformed.depth[prepared.transformed.rows[rows]]
    present = prepared.present(rows)
    if (levels := _two_levels(x, present, clustering)) is not None:
        return [lambda: _binary(present, levels, weights)]
    basis = nulls.trends(len(x), np.log1p(depth) if kind == "counts" else None)
    cloud = partial(_cloud, x, weights, basis, clustering)
    shuffled = partial(_shuffled, x, weights, basis, depth if kind == "counts" else None, prepared.recipe.transform)
    if kind in ("counts", "proportions", "binary") or present.mean() < 0.5:
        return [shuffled] if clustering.distance in _NEED_TRUE_ZERO else [cloud, shuffled]
    weighted = x if weights is None else x * weights
    if not nulls.light_tailed(weighted):
        return [cloud]
    # Shuffling keeps groups that lie along one feature, so it would hide them where few features matter.
    if effective_features(weighted.var(axis=0)) >= _MANY_FEATURES:
        return [cloud, shuffled]
    return [
        cloud,
        lambda: NullModel("evenly spread tables with the same variances", x, weights, basis, nulls.even_box(x)),
    ]


def _two_levels(x: Floats, present: Bools, clustering: Clustering) -> Floats | None:
    """Each feature's value when absent and when present, if presence is all that the clustering sees."""
    if clustering.distance == "jaccard":
        return np.outer([0, 1], np.ones(x.shape[1]))
    absent, there = np.argmin(present, axis=0), np.argmax(present, axis=0)
    levels = np.take_along_axis(x, np.stack([absent, there]), axis=0)
    return levels if (np.where(present, levels[1], levels[0]) == x).all() else None


def _binary(present: Bools, levels: Floats, weights: Floats | None) -> NullModel:
    shuffle, basis = nulls.same_totals(present), nulls.trends(len(present), present.sum(axis=1).astype(float))
    words = "random tables in which each sample and each feature keeps its total"
    values = np.where(present, levels[1], levels[0])
    return NullModel(words, values, weights, basis, lambda rng: np.where(shuffle(rng), levels[1], levels[0]))


def _cloud(x: Floats, weights: Floats | None, basis: Floats, clustering: Clustering) -> NullModel:
    words = "single Gaussian clouds with the same covariance" + " and trend with depth" * (basis.shape[1] > 1)
    if clustering.distance == "euclidean":
        x, weights = nulls.principal_scores(x if weights is None else x * weights), None
    cloud = nulls.one_cloud(x, basis)
    if clustering.distance in _NEED_TRUE_ZERO:
        return NullModel(words, x, weights, basis, lambda rng: np.maximum(cloud(rng), x.min(axis=0)))
    return NullModel(words, x, weights, basis, cloud)


def _shuffled(x: Floats, weights: Floats | None, basis: Floats, depth: Floats | None, transform: str) -> NullModel:
    words = "tables with each feature shuffled" + " among samples of like depth" * (depth is not None)
    power = {"proportions": 1, "hellinger": 2}.get(transform)
    if power is None or x.min() < 0:
        return NullModel(words, x, weights, basis, nulls.independent_features(x, depth))
    shares = nulls.independent_shares(x**power, depth)
    return NullModel(words, x, weights, basis, lambda rng: shares(rng) ** (1 / power))
