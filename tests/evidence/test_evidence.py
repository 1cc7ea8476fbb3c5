"""A few seeds of each simulated family. benchmarks/evidence.py measures the rates."""

import json
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks.simulated import NOISE, planted
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.evidence.sampling import select_samples
from tests.real_data import real_table
from tests.tables import blobs, named

QUICK = {"resamples": 32, "nulls": 39}


@pytest.mark.parametrize("family", NOISE)
def test_noise_seldom_gives_groups(family):
    make, options = NOISE[family]
    results = [subtyper.run(named(make(np.random.default_rng(seed))), **QUICK, **options) for seed in range(4)]
    assert sum(result.k > 1 for result in results) <= 1


@pytest.mark.parametrize("family", planted(1))
@pytest.mark.parametrize("seed", range(2))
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
