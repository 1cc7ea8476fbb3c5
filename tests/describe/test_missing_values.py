"""What was not measured is neither absent nor typical."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import subtyper
from subtyper.present.figures import View, figure
from subtyper.present.tables import table
from tests.describe.cohorts import analyse, decoded, planted


def two_panels():
    """Groups of 40 and 30. The second's panel lacks X and Y, which most of the first have, independently."""
    frame = pd.DataFrame(np.arange(70)[:, None] // 40 == np.arange(12) % 2).astype(float).add_prefix("G")
    frame["X"], frame["Y"] = (pd.Series(np.arange(40) // step % 4 > 0, dtype=float) for step in (1, 4))
    return frame.add_prefix("S", axis=0)


def row(result, cluster, feature):
    return result.markers().set_index(["cluster", "feature"]).loc[cluster, feature]


def test_a_gene_that_one_panel_lacks_is_no_marker(tmp_path):
    analyse(two_panels(), k=2).save(tmp_path)
    result = subtyper.load(tmp_path)
    found = row(result, 1, "X")
    assert found[["effect", "p_value", "n_in", "n_out", "prevalence_in"]].tolist() == [0, 1, 40, 0, 0.75]
    assert found[["prevalence_out", "odds_ratio"]].isna().all()
    assert table(result, "groups")["raised_features"].tolist() == [6, 6]


def test_pairs_are_counted_where_both_were_measured():
    frame = two_panels()
    pair = table(analyse(frame, k=2), "pairs").set_index(["first", "second"]).loc["X", "Y"]
    assert pair[["n", "both", "expected", "tendency"]].tolist() == [40, 21, 21, "neither"]
    assert pair["p_value"] == pytest.approx(stats.fisher_exact(pd.crosstab(frame["X"], frame["Y"])).pvalue)


def test_the_figures_leave_a_gap():
    frame = two_panels()
    result = analyse(frame, k=2)
    plot = figure(result, "heatmap")
    labels = plot["layout"]["yaxis"]["ticktext"]
    assert "X (75%)" in labels
    expected = frame.loc[plot["layout"]["xaxis"]["ticktext"], [label.split()[0] for label in labels]]
    np.testing.assert_array_equal(decoded(plot["data"][0]["z"]), expected.T)
    assert figure(result, "feature", View(feature="X"))["data"][0]["y"] == [0.75, None]


def test_gaps_filled_with_zero_are_absences():
    found = row(analyse(two_panels(), k=2, impute="zero"), 1, "X")
    assert found[["effect", "prevalence_out"]].tolist() == [0.75, 0]


def test_imputed_values_are_not_tested():
    frame, _ = planted((30, 20, 10), 30)
    frame = frame.mask((np.random.default_rng(0).random(frame.shape) < 0.45) & (np.arange(30) < 18))
    result = analyse(frame, k=3, max_missing=1)
    assert not result.cohort.is_sparse
    member = result.labels() == 1
    inside, outside = frame["G0"][member].dropna(), frame["G0"][~member].dropna()
    theirs = stats.mannwhitneyu(inside, outside, method="exact")
    expected = [inside.mean(), outside.mean(), 2 * theirs.statistic / len(inside) / len(outside) - 1, theirs.pvalue]
    found = row(result, 1, "G0")[["mean_in", "mean_out", "effect", "p_value"]]
    assert found.tolist() == pytest.approx(expected, rel=1e-9, abs=0)
    points = [trace for trace in figure(result, "feature", View(feature="G0"))["data"] if trace["type"] == "scatter"]
    assert sum(len(trace["y"]) for trace in points) == frame["G0"].count()


def test_groups_are_not_the_carriers_of_what_one_of_them_never_measured():
    frame, truth = planted((14, 10))
    result = analyse(frame.assign(G0=frame["G0"].where(truth == 1)), k=2)
    assert "split_by_presence" not in [notice.code for notice in result.warnings]


def test_a_specimen_is_unmeasured_where_most_of_its_replicates_are():
    frame, _ = planted((4, 4))
    runs = frame.loc[frame.index.repeat(3)].set_axis([f"{name}_r{run}" for name in frame.index for run in range(3)])
    runs.loc[["S0_r0", "S0_r1", "S1_r0"], "G0"] = np.nan
    found = row(analyse(runs, k=2, replicates="name-prefix"), 1, "G0")
    assert found["n_in"] + found["n_out"] == 7


def test_an_intensity_that_was_not_detected_is_not_present():
    frame, _ = planted()
    frame = (10 * np.exp(frame)).mask(frame < 3)
    result = analyse(frame, k=3, transform="presence", max_missing=1)
    assert result.kind == "intensities"
    assert (result.matrix == frame.notna()).all(axis=None)
