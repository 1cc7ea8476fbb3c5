"""The test and the choice of k. benchmarks/evidence.py measures the rates on many more tables."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks.simulated import NOISE, planted
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.evidence.sampling import select_samples
from tests.real_data import real_table
from tests.tables import blobs, named

QUICK = {"resamples": 32, "nulls": 19}


def test_noise_gives_groups_no_more_than_one_time_in_twenty():
    """A rate of 5% passes 95 times in 100, one of 15% twice, and one of 20% once in 2,000."""
    alarms = dict.fromkeys(NOISE, 0)
    for index, (family, (make, options)) in enumerate(NOISE.items()):
        for seed in range(8):
            table = named(make(np.random.default_rng([index, seed]))[:60, :200])
            alarms[family] += subtyper.run(table, k=(2, 6), **QUICK, **options).outcome == "groups"
    assert sum(alarms.values()) <= 9, alarms
    assert max(alarms.values()) <= 3, alarms


@pytest.mark.parametrize(("seed", "family"), list(enumerate(planted(1))))
def test_planted_groups_are_found_and_counted(family, seed):
    x, groups = planted(1)[family](np.random.default_rng(seed))
    result = subtyper.run(named(x), **QUICK)
    assert result.k == groups.max() + 1
    assert adjusted_rand_score(groups, result.labels()) > 0.9


@pytest.mark.parametrize(("name", "least"), [("monti_stjude", 0.8), ("monti_leukemia", 0.7), ("ravel_vaginal", 0.7)])
def test_published_groups_are_found_by_default(name, least):
    matrix, samples = real_table(name)
    assert adjusted_rand_score(samples.label, subtyper.run(matrix).labels()) >= least


def test_noise_gives_k_1_but_every_split_stays_available():
    result = subtyper.run(blobs([60], 30)[0])
    assert (result.k, result.supported, set(result.labels())) == (1, [], {1})
    assert result.verdict.startswith("No more stable than chance")
    assert result.labels(result.best_k).nunique() == result.best_k >= 2


def test_a_fixed_k_is_kept_beside_its_evidence():
    result = subtyper.run(blobs([60], 30)[0], k=3)
    assert (result.k, result.labels().nunique()) == (3, 3)
    assert result.p_value > 0.05


def test_without_nulls_there_is_no_p_value():
    result = subtyper.run(blobs([20, 20, 20, 20])[0], nulls=0)
    assert (result.p_value, result.k, result.best_k) == (None, 4, 4)


def test_nested_groups_report_both_levels():
    rng, groups = np.random.default_rng(0), np.arange(120) % 4
    x = 3 * rng.normal(size=(2, 100))[groups // 2] + rng.normal(size=(4, 100))[groups] + rng.normal(size=(120, 100))
    assert subtyper.run(named(x)).verdict == "4 groups (p = 0.01); 2 is also well supported."


def test_the_seed_changes_neither_k_nor_the_evidence():
    frame = blobs([25, 20, 15, 10], 30, apart=0.55)[0]
    first, *others = (subtyper.run(frame, seed=seed, resamples=64) for seed in range(3))
    assert first.outcome == "groups"
    for other in others:
        assert (other.k, other.table["p_value"].tolist()) == (first.k, first.table["p_value"].tolist())


def test_the_p_value_beside_a_k_is_its_own():
    frame = named(
        1.2 * np.eye(5)[np.arange(60) % 5].repeat(20, axis=1) + np.random.default_rng(0).normal(size=(60, 100))
    )
    result = subtyper.run(frame, resamples=64)
    assert result.k == 5
    assert result.p_value == result.p_value_at(5) == 0.01 < result.p_value_at(2)
    assert f"(p = {result.p_value_at(2):.2g})" in result.evidence_at(2)
    assert result.table["stability"][5] > result.table["null_high"][5]


def test_stopping_early_is_told_and_more_nulls_are_all_run():
    frame = blobs([12, 12])[0]
    assert any(step.startswith("Stopped after 19 of 99 nulls") for step in subtyper.run(frame, resamples=32).steps)
    thorough = subtyper.run(frame, resamples=32, nulls=119, k=2)
    assert thorough.p_value == 1 / 120
    assert not any("Stopped" in step or " 19 " in step for step in thorough.steps)


def test_pairs_of_alike_samples_are_no_subtypes():
    pairs = np.random.default_rng(0).normal(size=(8, 100)).repeat(2, axis=0)
    result = subtyper.run(named(pairs + np.random.default_rng(1).normal(0, 0.7, pairs.shape)), subject="none", **QUICK)
    assert result.labels().value_counts().min() >= 3
    assert 8 not in result.supported


def test_what_stood_in_is_named():
    result = subtyper.run(blobs([15, 15])[0], method="fcm", nulls=19, k=(2, 4))
    assert "Ward's method, which stood in" in result.verdict
    assert any("Ward's method stand in for fuzzy c-means" in step for step in result.steps)
    result = subtyper.run(blobs([15, 15])[0], sample_fraction=0.6, feature_fraction=0.5, **QUICK)
    assert "Drew 60% of the samples and all the features in the test." in result.steps


def test_one_far_sample_is_an_outlier_and_not_a_subtype():
    result = subtyper.run(blobs([19, 1], apart=10)[0])
    assert (result.k, result.outliers) == (1, ["S0019"])
    assert result.cluster_consensus(2).isna().tolist() == [False, True]
    json.dumps(result.summary(), allow_nan=False)


def test_an_outlier_does_not_use_up_a_group():
    frame, groups = blobs([20, 20, 20])
    frame.loc["far"] = 40
    result = subtyper.run(frame)
    assert (result.k, result.outliers, result.confidence()["far"]) == (3, ["far"], 0)
    assert adjusted_rand_score(groups, result.labels()[:-1]) == 1


def test_large_data_are_tested_on_a_subset_and_say_so():
    result = subtyper.run(blobs([300, 200])[0], resamples=32, nulls=19)
    assert result.k == 2
    assert any("400 of the 500 samples" in step for step in result.steps)


def test_too_few_nulls_are_called_out():
    result = subtyper.run(pd.DataFrame(blobs([20, 20])[0]), nulls=5)
    assert "too_few_nulls" in [warning.code for warning in result.warnings]


def test_dominant_taxa_in_independent_sparse_counts_are_not_groups():
    rng = np.random.default_rng(0)
    tables = [rng.negative_binomial(0.2, 0.2 / (0.2 + rng.lognormal(1, 1.8, 500)), (150, 500)) for _ in range(5)]
    results = [subtyper.run(named(table), **QUICK) for table in tables]
    assert {result.recipe.transform for result in results} == {"hellinger"}
    assert [result.k for result in results] == [1] * 5


def test_the_search_for_outliers_holds_only_a_few_tiles_of_distances(monkeypatch):
    monkeypatch.setenv("SUBTYPER_THREADS", "1")
    space, reference = Space.of(np.random.default_rng(0).normal(size=(30_000, 10)), Metric()), np.arange(400)
    select_samples(space, reference, True)  # compiles
    tracemalloc.start()
    select_samples(space, reference, True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000 * 400


def test_distances_between_independent_counts_are_not_groups(tmp_path):
    rng = np.random.default_rng(0)
    for index in range(3):
        counts = named(rng.negative_binomial(0.5, 0.5 / (0.5 + rng.lognormal(2, 1.5, 100)), (80, 100)))
        distances = pd.DataFrame(squareform(pdist(counts, "braycurtis")), counts.index, counts.index)
        distances.to_csv(path := tmp_path / f"{index}.csv")
        result = subtyper.run(path, **QUICK)
        assert (result.kind, result.outcome) == ("distances", "none")
