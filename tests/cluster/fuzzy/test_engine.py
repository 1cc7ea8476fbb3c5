"""The kernels against the definitions, and the scan's promises."""

import tracemalloc

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import metrics

import subtyper
from subtyper import InputError
from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy import indices as fuzzy_indices
from subtyper.cluster.fuzzy import iteration as fuzzy_iteration
from subtyper.cluster.fuzzy.iteration import Stop, iterate, memberships
from subtyper.cluster.fuzzy.scan import FuzzyScan
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.fuzzy.starts import paper_memberships
from subtyper.describe.statistics.agreement import agreement
from subtyper.numerics.jit import FAST_MATH
from subtyper.numerics.lanes import LANES, load, store
from subtyper.numerics.power import raise_to
from subtyper.options.algorithms import ALGORITHMS
from subtyper.prepare.weights.dispersion import dispersion_weights
from tests.cluster.fuzzy.fitting import codes, iris, metric_of, scan
from tests.tables import named

seeds = st.integers(0, 2**16)


@numba.njit(fastmath=FAST_MATH)  # noqa: TID251  (the kernels' cache would not notice a change to this file)
def powers(bases, exponent):
    store(bases, 0, raise_to(load(bases, 0), exponent))
    return bases


def plain_distances(x, centres, distance, w):
    if distance == "mahalanobis":
        inverse = np.linalg.inv(np.atleast_2d(np.cov(x.T)))
        return cdist(x * w**0.5, centres * w**0.5, "mahalanobis", VI=inverse) ** 2
    name = {"euclidean": "sqeuclidean", "manhattan": "cityblock"}.get(distance, distance)
    return cdist(x, centres, name, w=w, **({"p": 3} if distance == "minkowski" else {}))


def blobs(n, d, c=3, gap=1.0, seed=0):
    rng, truth = np.random.default_rng(seed), np.arange(n) % c
    return rng.normal(0, gap, (c, d))[truth] + rng.normal(10, 1, (n, d)), truth


@given(
    seeds,
    st.sampled_from(ALGORITHMS["fcm"].distances),
    st.sampled_from([1.05, 1.5, 2.0, 6.0]),
    st.integers(2, 7),
    st.booleans(),
)
def test_iterations_follow_the_definition(seed, distance, m, c, signed):
    rng = np.random.default_rng(seed)
    n, d = (20, 45) if seed % 3 == 0 and distance != "mahalanobis" else (rng.integers(30, 1300), rng.integers(1, 12))
    x = (rng.random((n, d)) - signed / 2) * (rng.random((n, d)) > 0.2) * 10.0 ** rng.integers(-3, 4)
    w, u = np.append(1, rng.random(d - 1).round(1)), rng.dirichlet(np.full(c, 0.2), n)
    space = FuzzySpace(x, metric_of(x, distance, w))
    centres = space.means(u**m)
    run = iterate(space, centres, m, Stop(0, 3))
    trace, steps = [], []
    for _ in range(3):
        distances = plain_distances(x, (u**m).T @ x / (u**m).sum(axis=0)[:, None], distance, w)
        ratios = (distances.min(axis=1, keepdims=True) / distances) ** (1 / (m - 1))
        u = ratios / ratios.sum(axis=1, keepdims=True)
        trace.append((u**m * distances).sum())
        steps.append(u)
    assert_allclose(run.trace, trace, rtol=1e-7)
    assert_allclose(memberships(space, centres, m), steps[0], atol=1e-8)


@given(st.floats(1e-12, 2), st.floats(0.05, 20))
def test_the_power_function(base, exponent):
    found = powers(np.resize([base, 0.0, 1.0], LANES), exponent)
    assert found[:3] == pytest.approx([base**exponent, 0, 1], rel=1e-12, abs=0)
    assert not powers(np.full(LANES, 0.5), 1e6).any()


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
@pytest.mark.parametrize(("a", "b", "expected"), [((1, 0, 0), (3, 0, 0), 0.5), ((0, 1, -1), (0, 3, 1), 1.5)])
def test_canberra_counts_zero_over_zero_as_zero(a, b, expected, unit):
    x = np.array([a, b]) * float(unit)
    space = FuzzySpace(x, metric_of(x, "canberra"))
    assert_allclose(space.distances(space.points(np.array([0])))[:, 0], [0, expected])


@pytest.mark.parametrize("start", ["paper", "random", "kmeans++"])
def test_samples_on_centres_are_crisp(start):
    fit = scan(np.array([[0.0], [0], [9], [9]]), [2], start=start).fits[2]
    assert_allclose(fit.memberships, [[1, 0], [1, 0], [0, 1], [0, 1]], atol=1e-12)


def test_a_sample_on_two_centres_is_shared():
    x = np.array([[1.0], [5.0]])
    space = FuzzySpace(x, metric_of(x))
    assert_array_equal(memberships(space, space.points(np.array([0, 0, 1])), 1.3), [[0.5, 0.5, 0], [0, 0, 1]])


@given(seeds)
def test_the_euclidean_objective_never_rises(seed):
    trace = scan(blobs(40, 5, seed=seed)[0], [4], seed=seed, restarts=1).fits[4].trace
    assert (np.diff(trace) <= 1e-9).all()


@pytest.mark.parametrize("distance", ["euclidean", "canberra"])
def test_shards_and_threads_change_nothing(distance, monkeypatch):
    x, _ = blobs(2000, 6)
    whole = scan(x, [3], distance=distance, restarts=2).fits[3]
    monkeypatch.setattr(fuzzy_iteration, "TERMS_IN_A_SHARD", 1000)
    fits = []
    for threads in "12":
        monkeypatch.setenv("SUBTYPER_THREADS", threads)
        fits.append(scan(x, [3], distance=distance, restarts=2).fits[3])
    assert_array_equal(fits[0].memberships, fits[1].memberships)
    assert_allclose(fits[0].trace, whole.trace)


def test_a_fit_does_not_depend_on_the_range_around_it():
    x, _ = blobs(90, 8)
    assert_array_equal(scan(x, [4]).fits[4].memberships, scan(x, [2, 3, 4, 5, 6]).fits[4].memberships)


@pytest.mark.parametrize("distance", ALGORITHMS["fcm"].distances)
def test_silhouettes_match_scikit_learn(distance):
    x, truth = blobs(70, 5)
    truth[0], w = 5, np.array([1, 0.5, 0, 0.2, 2])
    metric = metric_of(x, distance, w)
    distances = plain_distances(x, x, distance, w) ** (0.5 if metric.is_euclidean else 1)
    found = fuzzy_indices.mean_silhouettes(FuzzySpace(x, metric), [truth, truth * 0])
    assert_allclose(found, [metrics.silhouette_score(distances, truth, metric="precomputed"), np.nan])


def test_a_sampled_silhouette_is_close(monkeypatch):
    x, truth = blobs(2000, 5)
    monkeypatch.setattr(fuzzy_indices, "EXACT_SILHOUETTE", 500)
    [found] = fuzzy_indices.mean_silhouettes(FuzzySpace(x, metric_of(x)), [truth])
    assert found == pytest.approx(metrics.silhouette_score(x, truth), abs=0.02)


@pytest.mark.parametrize(("distance", "start"), [("euclidean", "kmeans++"), ("canberra", "paper")])
def test_memory_stays_within_three_matrices(distance, start, monkeypatch):
    monkeypatch.setenv("SUBTYPER_THREADS", "2")
    x, _ = blobs(8000, 50, gap=2)
    scan(x[:50], [3], distance=distance, start=start)
    tracemalloc.start()
    fit = scan(x, [3], distance=distance, start=start, restarts=2).fits[3]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert x.nbytes + peak < 3 * x.nbytes + fit.memberships.nbytes


@pytest.mark.parametrize("distance", ALGORITHMS["fcm"].distances)
def test_a_stored_scan_assigns_its_own_samples(distance, tmp_path):
    x = iris()
    found = scan(x, [2, 3], dispersion_weights(x, "sd"), distance=distance)
    found.store(tmp_path)
    loaded = FuzzyScan.load(tmp_path, found.ks)
    assert loaded.table.equals(found.table)
    assert loaded.best_k == found.best_k
    assert_allclose(loaded.assign(3, x[::7], found.metric), found.fits[3].memberships[::7], atol=1e-4)


def test_the_paper_start_falls_back():
    skewed = np.array([[0.0], [0], [0], [1], [1], [1], [1000]])
    assert_allclose(paper_memberships(skewed, 4)[[0, 3, 6]], [[0.5, 0.5, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
    x, truth = blobs(60, 10, gap=3)
    found = scan(x / x.sum(axis=1, keepdims=True), [3], distance="canberra", start="paper")
    assert agreement(truth, found.fits[3].labels).errors == 0
    assert "too alike" in found.steps[0].words


def test_weights_at_their_edges():
    x = np.array([[1.0, 7, 2], [2, 7, 4], [6, 7, 12]])
    assert dispersion_weights(x, "variance-mean").tolist() == [0, 0, 1]
    assert dispersion_weights(x, "entropy").tolist() == [1, 0, 1]
    assert dispersion_weights(x - x.mean(axis=0), "variance-mean").tolist() == [0, 0, 1]
    assert "one_feature_dominates" in codes(scan(x, [2], np.array([0.0, 0, 1]), weights="sd").notices)
    with pytest.raises(InputError, match="same value"):
        dispersion_weights(np.ones((3, 2)), "sd")


def test_distances_that_cannot_work_are_refused():
    x, _ = blobs(10, 20)
    with pytest.raises(InputError, match="20 features and 10 samples"):
        scan(x, [2], distance="mahalanobis")
    with pytest.raises(InputError, match="jaccard"):
        subtyper.run(named(iris()), method="fcm", distance="jaccard")


@given(seeds, st.integers(2, 5))
def test_overshooting_never_raises_a_squared_objective_and_stays_at_a_fit(seed, c):
    x = np.random.default_rng(seed).normal(size=(80, 3))
    space = FuzzySpace(x, metric_of(x))
    run = iterate(space, space.points(np.arange(c)), 1.5, Stop(1e-9, 5000, overshoot=0.7))
    assert run.converged
    assert (np.diff(run.trace) <= 1e-12 * run.trace[0]).all()
    assert_allclose(iterate(space, run.centres, 1.5).centres, run.centres, atol=1e-6)


@pytest.mark.parametrize("distance", ["euclidean", "canberra", "manhattan"])
def test_wide_data_do_not_collapse(distance):
    x, truth = blobs(60, 500, gap=0.5)
    found = scan(x, [2, 3, 4], distance=distance)
    assert found.best_k == 3
    assert agreement(truth, found.fits[3].labels).errors == 0
    assert all(fuzzy.crispness(fit.memberships) >= 0.1 for fit in found.fits.values())


@given(seeds, st.integers(2, 40), st.integers(1, 5), st.integers(1, 5))
def test_agreement_matches_scikit_learn(seed, n, classes, clusters):
    rng = np.random.default_rng(seed)
    truth, labels = rng.integers(classes, size=n), rng.integers(clusters, size=n)
    found = agreement(truth.astype(str), labels)
    scores = (metrics.rand_score, metrics.adjusted_rand_score, metrics.normalized_mutual_info_score)
    assert_allclose([found.rand, found.adjusted_rand, found.nmi], [f(truth, labels) for f in scores], atol=1e-12)
    assert found.accuracy <= found.purity + 1e-12
