import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from sklearn import metrics

import subtyper
from subtyper.analysis.admission import admit
from tests.tables import blobs, named, same_partition

PLAIN = {"method": "consensus", "transform": "none", "nulls": 0}


@pytest.mark.parametrize(
    "options",
    [
        *({"distance": name} for name in ["pearson", "spearman", "manhattan", "canberra", "bray-curtis", "minkowski"]),
        *({"linkage": name} for name in ["ward", "average", "complete"]),
        *({"algorithm": name} for name in ["kmeans", "pam", "fcm", "spectral"]),
        {"feature_fraction": 0.5},
        {"feature_fraction": 0.5, "algorithm": "pam", "distance": "spearman"},
        {"exact_limit": 100},
    ],
    ids=str,
)
def test_every_configuration_finds_clear_groups(options):
    frame, groups = blobs([60, 40, 20])
    result = subtyper.run(frame + 20, **PLAIN | options | {"nulls": 19}, resamples=30, k=(2, 5))
    assert result.k == 3
    assert result.labels().tolist() == (groups + 1).tolist()


def test_the_table_holds_what_its_definitions_say():
    result = subtyper.run(blobs([15, 10, 10], apart=0.6)[0], **PLAIN, k=(2, 5), resamples=100)
    areas = []
    for k, row in result.table.iterrows():
        consensus, labels = result.consensus(k).to_numpy(), result.labels(k)
        pairs = consensus[np.triu_indices(35, 1)]
        areas.append(1 - pairs.mean())
        assert row.pac == pytest.approx(np.mean((pairs > 0.1) & (pairs <= 0.9)))
        assert row.silhouette == pytest.approx(metrics.silhouette_score(result.matrix, labels), abs=1e-5)
        assert row.calinski_harabasz == pytest.approx(metrics.calinski_harabasz_score(result.matrix, labels))
        assert result.memberships(k).sum(axis=1).tolist() == pytest.approx([1] * 35)
        assert (np.diff(labels.to_numpy()[result.order(k)]) != 0).sum() == k - 1
    assert result.table.area.tolist() == pytest.approx(areas)
    assert result.table.delta_area.tolist() == pytest.approx([areas[0], *(np.diff(areas) / areas[:-1])])


def test_a_k_beyond_the_draw_is_refused_before_queueing_and_the_default_shrinks():
    frame = blobs([8], 10)[0]
    with pytest.raises(subtyper.InputError, match="at most 6, because a draw takes 6 of the 8"):
        admit(subtyper.read(frame), subtyper.Spec(k=(2, 7)))
    assert subtyper.run(frame).ks == [2, 3, 4]


def test_any_range_of_k_has_the_delta_area_of_the_full_range():
    frame = blobs([10, 10, 10])[0]
    full = subtyper.run(frame, **PLAIN, k=(2, 6)).table
    for k, ks in (2, [2]), ((5, 6), [5, 6]):
        pd.testing.assert_frame_equal(subtyper.run(frame, **PLAIN, k=k).table, full.loc[ks])


@pytest.mark.parametrize("distance", ["pearson", "spearman"])
def test_an_all_zero_sample_is_named_under_correlation(distance):
    frame = blobs([10, 10])[0]
    frame.loc["S0007"] = 0
    with pytest.raises(subtyper.InputError, match="S0007"):
        subtyper.run(frame, distance=distance)


def test_three_perfect_blocks_give_exactly_two_clusters_at_k_2():
    result = subtyper.run(named(np.repeat(np.eye(3), 3, axis=0)), k=2)
    assert result.labels(2).value_counts().tolist() == [6, 3]


def test_many_identical_samples_stay_together(tmp_path):
    frame = named(np.vstack([np.ones((1495, 4)), np.random.default_rng(0).normal(size=(5, 4))]))
    result = subtyper.run(frame)
    assert result.ks == [2, 3, 4, 5, 6]
    assert all(result.labels(k)[:1495].nunique() == 1 for k in result.ks)
    assert sorted(result.order()) == list(range(1500))
    result.save(tmp_path)


@pytest.mark.parametrize("method", ["ward", "average", "complete"])
def test_one_draw_of_everyone_is_the_plain_cut(method):
    frame = blobs([50])[0]
    result = subtyper.run(frame, **PLAIN, linkage=method, resamples=1, sample_fraction=1)
    for k in result.ks:
        assert same_partition(result.labels(k), cut_tree(linkage(frame, method), k)[:, 0])


@pytest.mark.parametrize("options", [{}, {"method": "pwsc"}, {"feature_fraction": 0.7}], ids=str)
@pytest.mark.parametrize("sparse", [False, True])
def test_neither_threads_nor_the_order_of_the_file_matter(monkeypatch, options, sparse):
    values = np.random.default_rng(1).normal(size=(70, 25))
    frame, results = named(values > 1.3 if sparse else values), []
    for threads, table in (1, frame), (2, frame), (2, frame.iloc[::-1, ::-1]):
        monkeypatch.setenv("SUBTYPER_THREADS", str(threads))
        results.append(subtyper.run(table, resamples=100, nulls=19, **options))
    for other in results[1:]:
        assert (other.verdict, other.best_k) == (results[0].verdict, results[0].best_k)
        pd.testing.assert_frame_equal(other.table, results[0].table, check_exact=True)
        assert all(other.labels(k)[frame.index].equals(results[0].labels(k)) for k in other.ks)


def test_an_exact_analysis_beyond_memory_is_refused_with_the_estimate():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(190_000, 2)))
    with pytest.raises(subtyper.InputError, match=r"needs about [\d,.]+ GB.*exact_limit"):
        subtyper.run(frame, exact_limit=10**6)


def test_representatives_agree_with_the_exact_result_and_say_so(tmp_path):
    frame = blobs([400, 250, 150])[0]
    exact, approximate = (subtyper.run(frame, resamples=50, nulls=19, exact_limit=limit) for limit in (1000, 150))
    assert approximate.labels().equals(exact.labels())
    assert ["representatives" in [w.code for w in each.warnings] for each in (exact, approximate)] == [False, True]


@pytest.mark.parametrize("method", ["auto", "pwsc", "fcm"])
def test_a_saved_result_loads_whole_and_can_be_saved_over_itself(tmp_path, method):
    frame = np.exp(blobs([12, 12, 1])[0] / 2)
    result = subtyper.run(frame, method=method, nulls=19)
    result.save(tmp_path)
    subtyper.load(tmp_path).save(tmp_path)
    loaded = subtyper.load(tmp_path)
    assert loaded.summary() == result.summary()
    assert result.summary().items() <= json.loads((tmp_path / "result.json").read_text()).items()
    for view in lambda each: each.matrix, lambda each: each.memberships(3), lambda each: each.prepare(frame):
        pd.testing.assert_frame_equal(view(loaded), view(result))
