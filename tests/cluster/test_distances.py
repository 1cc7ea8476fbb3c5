import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn import metrics

from subtyper.cluster import indices
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.options.recipe import Recipe

SCIPY = {
    "euclidean": lambda x: cdist(x, x),
    "manhattan": lambda x: cdist(x, x, "cityblock"),
    "canberra": lambda x: cdist(x, x, "canberra"),
    "bray-curtis": lambda x: cdist(x, x, "braycurtis"),
    "jaccard": lambda x: cdist(x > 0, x > 0, "jaccard"),
    "minkowski": lambda x: cdist(x, x, "minkowski", p=3),
    "pearson": lambda x: cdist(x, x, "correlation"),
    "spearman": lambda x: cdist(rankdata(x, axis=1), rankdata(x, axis=1), "correlation"),
    "mahalanobis": lambda x: cdist(x, x, "mahalanobis", VI=np.linalg.inv(np.cov(x.T))),
}


@pytest.mark.parametrize("distance", SCIPY)
@pytest.mark.parametrize("n", [40, 600])
def test_agrees_with_scipy_and_is_symmetric(distance, n):
    rng = np.random.default_rng(n)
    x = rng.lognormal(size=(n, 21)) * (rng.random((n, 21)) < 0.7)
    found = Space.of(x, Metric.fit(x, Recipe(distance=distance))).pairwise()
    np.testing.assert_allclose(found, SCIPY[distance](x), rtol=1e-4, atol=1e-6)
    assert (found == found.T).all()


@pytest.mark.parametrize("power", [1, 1.5, 2, 4, 20])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_minkowski_at_any_power_and_unit(power, unit):
    x = np.random.default_rng(0).normal(size=(20, 8)) * unit
    np.testing.assert_allclose(
        Space.of(x, Metric("minkowski", minkowski_p=power)).pairwise(), cdist(x, x, "minkowski", p=power), rtol=1e-4
    )


def test_rare_features_survive_weights_that_span_many_orders():
    x = np.array([[1.0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 0, 0]])
    weights = np.array([1, 1e-7, 1e-9])
    np.testing.assert_allclose(
        Space.of(x, Metric(factors=weights)).pairwise(), cdist(x * weights, x * weights), rtol=1e-5
    )


def test_canberra_weights_multiply_the_terms():
    x, weights = np.array([[1.0, 0, 4], [3, 0, 1]]), np.array([2.0, 5, 0.5])
    assert Space.of(x, Metric("canberra", weights)).pairwise()[0, 1] == pytest.approx(2 * 0.5 + 0.5 * 0.6)


@given(st.integers(0, 2**32), st.integers(2, 8))
def test_indices_agree_with_scikit_learn(seed, k):
    rng = np.random.default_rng(seed)
    x, labels = rng.normal(100, 1, size=(30, 5)), rng.permutation(np.append(np.arange(k), rng.integers(k, size=30 - k)))
    np.testing.assert_allclose(
        indices.silhouettes_from(Space.of(x, Metric()).pairwise().__getitem__, labels[None])[0],
        metrics.silhouette_samples(x, labels),
        atol=1e-4,
    )
    assert indices.calinski_harabasz(x, labels[None])[0] == pytest.approx(metrics.calinski_harabasz_score(x, labels))


def test_entropy_of_equal_clusters_is_log_k():
    assert indices.size_entropy(np.arange(12) % 4) == pytest.approx(np.log(4))
