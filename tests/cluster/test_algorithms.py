"""Spectral clustering, NMF, mixtures and scikit-learn's clusterers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from scipy.special import kl_div
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import make_circles
from sklearn.decomposition import NMF, PCA
from sklearn.pipeline import make_pipeline

import subtyper
from subtyper import examples
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.cluster.nmf.fit import Factoriser
from subtyper.cluster.spectral import kernels
from subtyper.cluster.spectral.fit import eigenvectors, n_neighbours
from subtyper.present import figures, tables
from tests.tables import blobs, named, same_partition

PLAIN = {"method": "consensus", "transform": "none", "nulls": 0, "resamples": 16}
SEEDS = st.integers(0, 2**16)


@pytest.mark.parametrize("algorithm", ["spectral", "nmf", "gmm", AgglomerativeClustering()], ids=str)
def test_each_runs_under_the_test_and_through_saving_loading_and_prediction(algorithm, tmp_path):
    frame, groups = blobs([16, 12, 10], apart=1.5)
    result = subtyper.run(frame[1:], algorithm=algorithm, k=(2, 4), resamples=16, nulls=19)
    assert (result.k, result.labels().tolist()) == (3, (groups[1:] + 1).tolist())
    result.save(tmp_path)
    loaded = subtyper.load(tmp_path)
    assert loaded.summary() == result.summary()
    assert loaded.predict(frame[:1])["cluster"].tolist() == [1]
    assert any(entry.section == "metagenes" for entry in figures.catalogue(loaded)) == (algorithm == "nmf")


@given(seed=SEEDS, n_points=st.integers(3, 300), n_pieces=st.integers(1, 6))
def test_the_eigenvectors_of_a_graph_are_numpys(seed, n_points, n_pieces):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n_points, 4)) + 20 * rng.integers(n_pieces, size=(n_points, 1))
    squares, weights = Space.of(x, Metric()).padded(squared=True), rng.integers(1, 4, n_points, dtype=np.int32)
    neighbours, edges = kernels.neighbour_graph(squares, np.arange(n_points), weights, n_neighbours(n_points))
    graph = np.zeros((n_points, n_points))
    np.put_along_axis(graph, neighbours.astype(int), edges, axis=1)
    graph += graph.T
    vectors = eigenvectors(neighbours, edges, n_vectors := min(8, n_points))
    leading = np.linalg.eigvalsh(graph)[::-1][:n_vectors]
    assert leading[0] == pytest.approx(1, abs=1e-5)
    np.testing.assert_allclose(vectors.T @ graph @ vectors, np.diag(leading), atol=2e-3)


def test_spectral_clustering_parts_rings_that_ward_cannot():
    x, rings = make_circles(300, noise=0.04, factor=0.4, random_state=0)
    ward, spectral = (subtyper.run(named(x), algorithm=name, k=2, **PLAIN) for name in ("hierarchical", "spectral"))
    assert same_partition(spectral.labels(), rings)
    assert not same_partition(ward.labels(), rings)


def test_a_mixture_parts_parallel_streaks_that_ward_cannot():
    rng, streaks = np.random.default_rng(0), np.arange(300) % 2
    frame = named(np.column_stack([rng.normal(size=300) * 3 + streaks * 5, rng.normal(size=300) * 0.1 + streaks]))
    ward, mixture = (subtyper.run(frame, algorithm=name, k=2, **PLAIN) for name in ("hierarchical", "gmm"))
    assert same_partition(mixture.labels(), streaks)
    assert not same_partition(ward.labels(), streaks)


@pytest.mark.filterwarnings("ignore:Maximum number of iterations")
@given(
    seed=SEEDS, shape=st.tuples(st.integers(8, 30), st.integers(8, 40)), k=st.integers(2, 3), unit=st.integers(-6, 6)
)
def test_nmf_ends_where_scikit_learn_can_gain_next_to_nothing(seed, shape, k, unit):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.gamma(1, 2, (shape[0], k)) @ rng.gamma(0.5, 2, (k, shape[1]))).astype(float)
    levels, metagenes = Factoriser(counts * 10.0**unit).fit_at_random(k, rng)
    np.testing.assert_allclose(metagenes.sum(axis=1), 1, rtol=1e-5)
    levels /= 10.0**unit
    ours, further = kl_div(counts, levels @ metagenes).sum(), NMF(k, init="custom", solver="mu", beta_loss=1)
    further.fit(counts, W=np.ascontiguousarray(levels), H=np.ascontiguousarray(metagenes))
    assert ours <= 1.005 * further.reconstruction_err_**2 / 2


def test_metagenes_are_the_planted_ones_and_the_cophenetic_curve_is_scipys():
    rng, groups = np.random.default_rng(0), np.repeat([0, 1, 2], [14, 12, 10])
    planted = np.arange(30) // 10 == np.arange(3)[:, None]
    result = subtyper.run(named(rng.gamma(20, 1 + 4 * planted[groups])), algorithm="nmf", k=(2, 4), **PLAIN)
    by_feature = tables.table(result, "metagenes", 3).set_index("feature")["metagene"].sort_index()
    assert by_feature.tolist() == (planted.argmax(axis=0) + 1).tolist()
    shares = tables.table(result, "metagene_shares", 3).iloc[:, -3:].to_numpy()
    assert (shares[np.arange(36), groups] > 0.7).all()
    apart = squareform(1 - result.consensus(4).to_numpy(), checks=False)
    assert result.table["cophenetic"][4] == pytest.approx(cophenet(linkage(apart, "average"), apart)[0], abs=1e-3)
    assert result.table["cophenetic"].idxmax() == 3


@pytest.mark.parametrize(
    ("clusterer", "options"),
    [
        (make_pipeline(PCA(3), KMeans()), {}),
        (DBSCAN(eps=6), {}),
        (AgglomerativeClustering(metric="precomputed", linkage="average"), {"distance": "manhattan"}),
    ],
    ids=["pipeline", "its own number and noise", "distances"],
)
def test_any_clusterer_serves_and_is_left_unfitted(clusterer, options):
    frame, groups = blobs([20, 16, 14])
    first, second = (subtyper.run(frame, algorithm=clusterer, k=(2, 3), **PLAIN, **options) for _ in range(2))
    assert same_partition(first.labels(3), groups)
    pd.testing.assert_frame_equal(first.table, second.table)
    assert not hasattr(clusterer, "n_features_in_")


def test_the_description_of_a_clusterer_is_never_run_as_code():
    with pytest.raises(subtyper.InputError, match="pass the object itself"):
        subtyper.run(blobs([5, 5])[0], algorithm="scikit-learn: KMeans()")


def test_ward_says_when_its_distance_is_not_euclidean():
    results = (subtyper.run(blobs([5, 5])[0], distance=name, **PLAIN) for name in ("euclidean", "manhattan"))
    assert ["without first embedding" in " ".join(result.steps) for result in results] == [False, True]


def test_spectral_clustering_does_not_cut_three_species_into_slices():
    assert subtyper.run(examples.load("iris"), algorithm="spectral", resamples=128, nulls=19).k in (2, 3)
