"""Values from the papers, and from independent implementations of their definitions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_digits, load_wine

from subtyper.analysis.comparison.rank_tests import friedman
from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy.indices import mean_silhouettes, separation_indices
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.fuzzy.starts import paper_memberships
from subtyper.describe.statistics.agreement import agreement
from subtyper.prepare.weights.dispersion import dispersion_weights
from tests.cluster.fuzzy.fitting import SPECIES, codes, from_paper_start, iris, metric_of, scan


def close(found, expected, tolerance=1e-5):
    assert_allclose(found, expected, rtol=0, atol=tolerance)


def cwfcm(x, c, **options):
    return from_paper_start(x, c, "canberra", dispersion_weights(x, "variance-mean"), **options)


def by_petal_length(fit):
    return np.argsort(fit.centres[:, 2])


@pytest.mark.parametrize(
    ("variant", "weights", "objective", "first_row", "crispness"),
    [
        ("uci", [0.072761, 0, 1, 0.553439], 10.497864, [0.820507, 0.095108, 0.084385], 0.403753),
        ("fisher", [0.071969, 0, 1, 0.550518], 10.388044, [0.819438, 0.095665, 0.084897], 0.405934),
    ],
)
def test_cwfcm_on_iris(variant, weights, objective, first_row, crispness):
    x = iris(variant)
    fit = cwfcm(x, 3)
    order = by_petal_length(fit)
    close(dispersion_weights(x, "variance-mean"), weights)
    close(paper_memberships(x, 3)[0], [0.7, 0.3, 0])
    close(fit.trace[-1], objective)
    close(fit.memberships[0, order], first_row)
    close(fuzzy.crispness(fit.memberships), crispness)
    assert (np.flatnonzero(order[SPECIES] != fit.labels) + 1).tolist() == [71, 78, 84, 107]
    assert np.bincount(fit.labels).tolist() == [52, 50, 48]
    scores = agreement(SPECIES, fit.labels)
    close([scores.purity, scores.rand, scores.adjusted_rand], [0.973333, 0.965638, 0.922177])
    assert len(cwfcm(x, 3, tolerance=1e-6).trace) == pytest.approx(19, abs=1)


def test_cwfcm_centres_and_an_objective_that_rises():
    fit = cwfcm(iris(), 3)
    close(fit.trace[:5], [11.066084, 10.556631, 10.499502, 10.490601, 10.491086])
    close(
        fit.centres[by_petal_length(fit)],
        [
            [5.023708, 3.407462, 1.505179, 0.258253],
            [5.962210, 2.804793, 4.291527, 1.346619],
            [6.484458, 2.973244, 5.319154, 1.928930],
        ],
    )


@pytest.mark.parametrize(
    ("variant", "objective", "coefficient"), [("uci", 60.575956, 0.783196), ("fisher", 60.505711, 0.783397)]
)
def test_fcm_on_iris(variant, objective, coefficient):
    fit = from_paper_start(iris(variant), 3)
    scores = agreement(SPECIES, fit.labels)
    close([fit.trace[-1], fuzzy.partition_coefficient(fit.memberships)], [objective, coefficient])
    close([scores.errors, scores.rand, scores.adjusted_rand], [16, 0.879732, 0.729420])
    assert np.bincount(fit.labels).tolist() == [60, 50, 40]


def test_fcm_centres():
    fit = from_paper_start(iris("fisher"), 3)
    close(
        fit.centres[by_petal_length(fit)],
        [
            [5.003966, 3.414089, 1.482816, 0.253546],
            [5.888932, 2.761069, 4.363952, 1.397315],
            [6.775011, 3.052382, 5.646782, 2.053547],
        ],
    )


@pytest.mark.parametrize(
    ("variant", "tang_sun_sun", "xie_beni", "silhouette"),
    [
        ("uci", [8.8575, 22.2954, 31.0376], [0.054247, 0.137108, 0.195753], [0.680814, 0.549290, 0.492499]),
        ("fisher", [8.8473, 22.2717, 30.9884], [0.054175, 0.136908, 0.195324], [0.681046, 0.549518, 0.492728]),
    ],
)
def test_indices_on_iris(variant, tang_sun_sun, xie_beni, silhouette):
    found = scan(iris(variant), [2, 3, 4])
    close(found.table["tang_sun_sun"], tang_sun_sun, 1e-3)
    close(found.table["xie_beni"], xie_beni, 1e-4)
    close(found.table["silhouette"], silhouette)
    assert found.table["fuzzifier"].tolist() == [2, 2, 2]
    assert found.best_k == 2


def test_indices_on_three_points():
    x = np.array([[0.0], [1.0], [10.0]])
    space, labels = FuzzySpace(x, metric_of(x)), np.array([0, 0, 1])
    close(mean_silhouettes(space, [labels]), [0.596296])
    pair = fuzzy.Fit(np.eye(2)[labels], np.array([[0.5], [10.0]]), 2.0, np.zeros(1), True)
    close(separation_indices(space, pair), [1, 0.00184672], 1e-8)
    close(separation_indices(space, fuzzy.Fit(np.eye(3), x, 2.0, np.zeros(1), True))[0], 45.5)


def test_wdbc_and_wine():
    x, diagnosis = load_breast_cancer(return_X_y=True)
    fit = cwfcm(x, 2)
    close([agreement(diagnosis, fit.labels).errors, fit.trace[-1]], [54, 88.447827])
    assert agreement(diagnosis, from_paper_start(x, 2).labels).errors == 83

    x, cultivar = load_wine(return_X_y=True)
    assert agreement(cultivar, cwfcm(x, 3).labels).errors == 50
    fit = scan((x - x.mean(axis=0)) / x.std(axis=0, ddof=1), [3], fuzzifier=2).fits[3]
    close([agreement(cultivar, fit.labels).errors, fit.trace[-1]], [6, 717.1654], 1e-3)


@pytest.mark.parametrize(
    ("scheme", "errors"), [(None, [16, 9, 9, 15, 43]), ("variance-mean", [8, 8, 4, 8, 30]), ("sd", [13, 10, 6, 11, 22])]
)
def test_errors_by_distance_and_weighting(scheme, errors):
    x = iris()
    weights = scheme and dispersion_weights(x, scheme)
    distances = ["euclidean", "manhattan", "canberra", "minkowski", "mahalanobis"]
    assert [agreement(SPECIES, from_paper_start(x, 3, name, weights).labels).errors for name in distances] == errors


def test_random_starts_reach_the_same_cwfcm_fit():
    x, options = iris(), {"distance": "canberra", "start": "random", "restarts": 1}
    fits = [scan(x, [3], dispersion_weights(x, "variance-mean"), seed=seed, **options).fits[3] for seed in range(20)]
    assert {agreement(SPECIES, fit.labels).errors for fit in fits} == {4}
    assert len({fit.trace[0] for fit in fits}) == 20


def test_a_cycle_is_reported_and_ends_at_its_lowest_objective():
    x = np.array([[3, -3], [-2, 1], [-2, 5], [-5, -1], [-3, -2], [-1, -4]], dtype=float)
    found = scan(x, [2], distance="canberra", start="paper", fuzzifier=2)
    trace = found.fits[2].trace
    assert not found.table.loc[2, "converged"]
    assert {"not_converged", "canberra_negative"} <= codes(found.notices)
    assert len(trace) < 300
    close(trace[-12:], trace[-24:-12], 1e-4)
    assert found.table.loc[2, "objective"] == trace.min() < trace.max()


def test_digits_collapse_at_two_but_not_by_default():
    x, digit = load_digits(return_X_y=True)
    customary = scan(x, [10], fuzzifier=2, restarts=1)
    assert fuzzy.crispness(customary.fits[10].memberships) < 1e-6
    assert customary.fits[10].m == 2
    assert "collapsed" in codes(customary.notices)

    fit = scan(x, [10]).fits[10]
    close(fit.m, 1.213236)
    assert fuzzy.crispness(fit.memberships) > 0.5
    assert agreement(digit, fit.labels).adjusted_rand > 0.55


def test_friedman_and_nemenyi():
    ranking = friedman(np.array([[3, 2, 1]] * 4 + [[2, 3, 1]] * 3 + [[3, 1.5, 1.5], [2, 2, 2]]))
    close([ranking.q, ranking.p_value], [11.290323, 0.003535])
    close(ranking.pairwise[np.triu_indices(3, 1)], [0.825890, 0.009024, 0.048338])
    tied = friedman(np.ones((4, 2)))
    assert (tied.q, tied.p_value) == (0, 1)
