"""Any scikit-learn clusterer in the draws of a consensus. The user's own object is cloned, and never fitted."""

from typing import Any, cast

import numpy as np

from subtyper.cluster.consensus.draws import join_nearest
from subtyper.cluster.consensus.resampling import Labeller
from subtyper.cluster.distances import Space
from subtyper.cluster.hierarchical.trees import tree_labels
from subtyper.cluster.metric import CORRELATIONS, Metric
from subtyper.cluster.ordination import principal_coordinates
from subtyper.errors import InputError
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.rows import centres
from subtyper.numerics.threads import one_openmp_thread
from subtyper.options.algorithms import Clusterer
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

# For a distance that has no coordinates of its own. Later axes hold little but noise.
_PRINCIPAL_COORDINATES = 50


def labeller(x: Floats, metric: Metric, ks: range, recipe: Recipe) -> Labeller:
    from sklearn.base import clone
    from sklearn.utils.validation import has_fit_parameter

    estimator = cast(Clusterer, recipe.algorithm).estimator
    count, parameters = _count_parameter(estimator), estimator.get_params()
    unseeded = [name for name, value in parameters.items() if name.endswith("random_state") and value is None]

    def fitted(seen: Floats, counts: Ints, index: int, **settings: int) -> Ints:
        seed = int(np.random.default_rng([recipe.seed, index]).integers(2**31))
        model = clone(estimator).set_params(**dict.fromkeys(unseeded, seed), **settings)
        weights = {"sample_weight": counts} if counts.max() > 1 and has_fit_parameter(model, "sample_weight") else {}
        try:
            with one_openmp_thread():
                return np.asarray(model.fit_predict(seen, **weights))
        except ValueError as error:
            message = f"{type(estimator).__name__} failed on a draw of {len(seen):,} samples: {error}"
            raise InputError(message, "bad_option") from error

    def label(values: Floats, metric: Metric, counts: Ints, index: int) -> Ints:
        seen = _seen(values, metric, parameters.get("metric") == "precomputed")
        if count is None:
            return _at_each_k(fitted(seen, counts, index), values, metric, counts, ks)
        found = [(k, fitted(seen, counts, index, **{count: min(k, len(values))})) for k in ks]
        return np.vstack([_at_each_k(labels, values, metric, counts, range(k, k + 1)) for k, labels in found])

    return label


def details(x: Floats, metric: Metric, recipe: Recipe) -> list[Step]:
    if count := _count_parameter(cast(Clusterer, recipe.algorithm).estimator):
        return [Step("cluster", f"Set the clusterer's {count} to each k in turn.")]
    words = (
        "Let the clusterer choose its own number of clusters. Samples that it called noise joined the nearest cluster, "
        "and for a smaller k its clusters were merged by Ward linkage."
    )
    return [Step("cluster", words)]


def _count_parameter(estimator: Any) -> str | None:
    """What sets its number of clusters, if anything. A mixture calls them components."""
    if steps := getattr(estimator, "steps", None):
        inner = _count_parameter(steps[-1][1])
        return inner and f"{steps[-1][0]}__{inner}"
    parameters = estimator.get_params(deep=False)
    name = "n_clusters" if "n_clusters" in parameters else "n_components"
    return None if parameters.get(name) is None else name


def _seen(values: Floats, metric: Metric, precomputed: bool) -> Floats:
    if not precomputed and (metric.is_euclidean or metric.distance in CORRELATIONS):
        return metric.embed(values)
    distances = Space.of(values, metric).pairwise().astype(np.float64)
    return distances if precomputed else principal_coordinates(distances, _PRINCIPAL_COORDINATES).coordinates


def _at_each_k(found: Ints, values: Floats, metric: Metric, counts: Ints, ks: range) -> Ints:
    """Labels (ks x points) of at most k clusters each, from labels of any number in which noise is negative."""
    members, labels = found >= 0, np.zeros(len(found), np.int64)
    labels[members] = np.unique(found[members], return_inverse=True)[1]
    by_k = np.tile(labels, (len(ks), 1))
    if labels.max() >= ks.start:
        squares = Space.of(centres(metric.embed(values[members]), labels[members]), Metric()).padded(squared=True)
        cuts, sizes = np.zeros((1, len(ks), squares.shape[1]), np.uint8), np.bincount(labels, counts * members)
        tree_labels(squares, sizes.astype(np.int32)[None], "ward", ks, cuts)
        by_k = cuts[0][:, labels]
    by_k = np.ascontiguousarray(by_k, dtype=np.uint8)
    if members.any() and not members.all():
        join_nearest(Space.of(values, metric).padded(squared=True), (counts * members)[None], by_k[None])
    return by_k
