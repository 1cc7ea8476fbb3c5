"""Fuzzy clustering and replicates, through `subtyper.run`."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import subtyper
from subtyper import InputError
from subtyper.cluster.fuzzy.fit import crispness
from subtyper.describe.statistics.agreement import agreement
from subtyper.examples.cloves import SCENARIOS, simulate
from subtyper.present import figures
from tests.cluster.fuzzy.fitting import SPECIES, codes, iris
from tests.real_data import ROOT, real_table


def frame(rows, ids=None):
    rows = np.array(rows, dtype=float)
    return pd.DataFrame(rows, ids or [f"s{n}" for n in range(len(rows))]).add_prefix("f")


def test_the_papers_iris_results():
    cwfcm = subtyper.run(frame(iris()), method="cwfcm", k=3)
    assert cwfcm.feature_weights.round(4).tolist() == [0.0728, 0, 1, 0.5534]
    assert agreement(SPECIES, cwfcm.labels()).errors == 4
    assert cwfcm.table.loc[3, "fuzzifier"] == 2
    assert agreement(SPECIES, subtyper.run(frame(iris()), method="fcm", transform="none", k=3).labels()).errors == 16


def test_wide_groups_are_recovered_and_noise_is_not():
    rng, truth = np.random.default_rng(0), np.arange(60) % 3
    noise = rng.normal(size=(60, 500))
    result = subtyper.run(frame(noise + rng.normal(0, 0.5, (3, 500))[truth]), method="fcm")
    assert (result.k, agreement(truth, result.labels()).errors) == (3, 0)
    assert result.memberships().max(axis=1).min() > 0.7
    assert subtyper.run(frame(noise), method="fcm").k == 1


def test_two_pairs_of_points():
    points = frame([[0], [0], [9], [9]])
    assert_allclose(subtyper.run(points, method="fcm", k=2).memberships().max(axis=1), 1)
    with pytest.raises(InputError, match="at most 2"):
        subtyper.run(points, method="fcm", k=5)


def test_fuzzy_c_means_inside_a_consensus():
    options = {"method": "consensus", "algorithm": "fcm", "distance": "canberra", "weights": "variance-mean"}
    result = subtyper.run(frame(iris()), k=3, transform="none", resamples=30, nulls=0, **options)
    assert not result.is_fuzzy
    assert agreement(SPECIES, result.labels()).errors <= 8


@pytest.mark.parametrize("fuzzifier", [None, 1.5])
def test_a_draw_of_everything_gives_the_fuzzy_fit_and_not_the_tree_it_starts_from(fuzzifier):
    options = {"k": 3, "transform": "none", "nulls": 0, "fuzzifier": fuzzifier}
    whole = {"method": "consensus", "sample_fraction": 1, "resamples": 1}
    fit, tree, draw = (
        subtyper.run(frame(iris()), **options, **how).labels()
        for how in ({"method": "fcm"}, whole, whole | {"algorithm": "fcm"})
    )
    assert agreement(fit, draw).errors == 0
    assert agreement(fit, tree).errors > 0


def test_a_draw_with_few_distinct_samples_gives_fewer_fuzzy_clusters():
    x = np.repeat([[1.0, 2], [5, 1], [9, 9], [0, 7]], [4, 4, 1, 1], axis=0)
    result = subtyper.run(frame(x), method="consensus", algorithm="fcm", k=4, sample_fraction=0.4, nulls=0)
    assert agreement([0] * 4 + [1] * 4 + [2, 3], result.labels()).errors == 0


@pytest.mark.parametrize("method", ["fcm", "cwfcm"])
@pytest.mark.parametrize("name", sorted(path.name for path in ROOT.glob("tables/*")) or ["mtbls79"])
def test_no_default_fit_collapses(name, method):
    result = subtyper.run(real_table(name)[0], method=method, k=3, nulls=0, restarts=2)
    assert crispness(result.memberships().to_numpy()) >= 0.1


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_mwa_finds_the_origins(scenario):
    results = [subtyper.run(simulate(seed, scenario)[0], method="mwa") for seed in range(5)]
    assert sum(each.k == 4 and not agreement(each.matrix.index.str[0], each.labels()).errors for each in results) >= 4


def test_mwa_separates_cow_from_sheep():
    result = subtyper.run(real_table("mtbls79")[0], method="mwa")
    assert (result.k, len(result.matrix)) == (2, 20)
    assert agreement(result.matrix.index.str[0], result.labels()).errors == 0


def test_replicated_noise_has_no_groups():
    names, ks = [f"S{specimen}_r{run}" for specimen in range(20) for run in range(6)], []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x = np.repeat(rng.normal(size=(20, 50)), 6, axis=0) + rng.normal(0, 0.3, (120, 50))
        result = subtyper.run(frame(x, names), resamples=50)
        assert len(result.matrix) == 20
        ks.append(result.k)
    assert ks.count(1) >= 4


def test_values_as_given_are_reduced_as_given():
    specimens = {
        "a": [(4, 7)] * 3,
        "b": [(2, 1), (2, 1), (2, 1), (8, 1), (30, 1)],
        "c": [(0, 0), (2, 2)],
        "d": [(9, 9)],
    }
    names = [f"{name}_{run}" for name, rows in specimens.items() for run in range(len(rows))]
    data = frame([row for rows in specimens.values() for row in rows], names)
    result = subtyper.run(data, method="mwa", replicates="name-prefix", transform="none", nulls=0)
    assert result.matrix.index.tolist() == list("abcd")
    assert_allclose(result.matrix, [(4, 7), (2, 1), (1, 1), (9, 9)])


def test_a_dropout_is_missing_but_an_absence_is_not():
    rows = [(8, 4, 0), (0, 4, 0), (8, 4, 2), (1, 2, 2), (1, 2, 2), (64, 8, 4), (64, 8, 4)]
    data = frame(np.array(rows) / 128, ["a_1", "a_2", "a_3", "b_1", "b_2", "c_1", "c_2"])
    result = subtyper.run(data, method="mwa", replicates="name-prefix", nulls=0)
    assert_allclose(2 ** result.matrix.loc["a"] * 128, [8, 4, 1])


def test_bad_replicates_are_named():
    matrix, _ = simulate(0, "clean")
    matrix.loc["J2_r3"] *= 10 ** np.random.default_rng(0).normal(size=47)
    result = subtyper.run(matrix, method="mwa", nulls=0)
    distances = result.replicates.distances
    assert distances.index[distances["far"]].tolist() == ["J2_r3"]
    assert "far_replicates" in codes(result.warnings)


@pytest.mark.parametrize(
    ("name", "count", "warns"), [("S{}_{}", 12, True), ("S{}_r{}", 12, False), ("S{}_r{}", 6, True)]
)
def test_a_guessed_merge_is_never_silent(name, count, warns):
    rng = np.random.default_rng(0)
    x = np.repeat(rng.normal(size=(count, 30)), 3, axis=0) + rng.normal(0, 0.2, (3 * count, 30))
    data = frame(x, [name.format(specimen, run) for specimen in range(count) for run in range(3)])
    result = subtyper.run(data, resamples=10, nulls=0)
    assert any(f"into {count} specimens" in step for step in result.steps)
    assert ("replicates_guessed" in codes(result.warnings)) == warns


@pytest.mark.parametrize(
    "options",
    [
        {"method": "mwa"},
        {"method": "mwa", "reduction": "laplacian"},
        {"method": "cwfcm", "start": "random"},
        {"method": "fcm", "distance": "minkowski"},
        {"resamples": 20},
    ],
)
def test_the_order_of_the_file_changes_nothing(options):
    matrix, _ = simulate(1, "dropouts")
    shuffled = matrix.sample(frac=1, random_state=0).sample(frac=1, axis=1, random_state=1)
    first, second = (subtyper.run(data, k=(2, 4), nulls=0, restarts=2, **options) for data in (matrix, shuffled))
    assert_frame_equal(first.table, second.table, check_exact=True)
    assert_frame_equal(first.memberships(4).sort_index(), second.memberships(4).sort_index(), check_exact=True)


def test_a_saved_result_keeps_its_fits_and_figures(tmp_path):
    matrix, _ = simulate(0)
    result = subtyper.run(matrix.rename(lambda name: name.replace("B1", "<b>")), method="mwa", nulls=0)
    result.save(tmp_path)
    loaded = subtyper.load(tmp_path)
    assert_frame_equal(loaded.memberships(3), result.memberships(3))
    assert len(pd.read_csv(tmp_path / "matrix.csv")) == 12
    for name in ("memberships", "centres", "objective", "replicates"):
        drawn = figures.figure(loaded, name)
        assert drawn == figures.figure(result, name)
        assert "<b>" not in json.dumps(drawn)


@pytest.mark.parametrize("distance", ["euclidean", "canberra", "mahalanobis"])
def test_centres_and_predictions_follow_the_files_features(distance):
    data = frame(iris()[:, [2, 0, 3, 1]])
    options = {"transform": "none", "weights": "sd", "top_features": 3, "distance": distance}
    result = subtyper.run(data, method="fcm", k=3, nulls=0, **options)
    fit = result.fuzzy.fits[3]
    assert_allclose(fit.centres, [np.average(result.matrix, 0, shares**fit.m) for shares in fit.memberships.T])
    assert_allclose(result.predict(data)["confidence"], result.confidence(), atol=1e-3)


def test_centres_are_drawn_under_their_own_features():
    data = frame(iris()[:, ::-1])
    result = subtyper.run(data, method="fcm", transform="none", k=3, nulls=0)
    drawn = figures.figure(result, "centres")
    setosa = dict(zip(drawn["layout"]["yaxis"]["ticktext"], drawn["data"][1]["customdata"], strict=True))
    assert setosa == pytest.approx({"f0": 0.25, "f1": 1.49, "f2": 3.40, "f3": 5.00}, abs=0.01)
