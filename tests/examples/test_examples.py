"""Each example's preset shows what its `expect` line says."""

import pandas as pd
import pytest

import subtyper
from subtyper import examples
from subtyper.describe.statistics.agreement import agreement
from subtyper.examples import cloves


def run(name):
    return subtyper.run(examples.load(name), **examples.EXAMPLES[name].spec)


@pytest.mark.parametrize("name", examples.EXAMPLES)
def test_it_reads_without_a_warning(name):
    data = examples.load(name)
    if isinstance(data, dict):
        assert subtyper.run(data, nulls=0, resamples=8).warnings == []
    else:
        assert data.reading.notices == []


def test_the_first_shows_clear_groups():
    result = run(next(iter(examples.EXAMPLES)))
    counts = pd.crosstab(result.labels(), result.annotations["diagnosis"])
    assert result.k == 3
    assert sorted(counts["AML"]) == [0, 0, 11]
    assert counts.loc[counts["AML"].idxmax(), "ALL"] <= 2


def test_lung():
    result = run("lung")
    carries = examples.load("lung").matrix["KRAS"]
    assert result.k == 1
    assert (carries.groupby(result.labels(2)).nunique() == 1).all()


def test_twins():
    result, counts = run("twins"), examples.load("twins").matrix
    assert result.outcome == "continuum"
    assert result.gradient.corr(counts["Bacteroides"] / counts.sum(axis=1)) > 0.8


def test_serum():
    result, uncorrected = run("serum"), subtyper.run(examples.load("serum"), batch="none", k=3, nulls=0)
    assert "within 'batch'" in result.verdict
    assert agreement(result.annotations["planted_subtype"].to_numpy(), result.labels().to_numpy()).errors <= 2
    assert agreement(result.annotations["batch"].to_numpy(), uncorrected.labels().to_numpy()).errors == 0


def test_arabidopsis():
    result = run("arabidopsis")
    labels = result.labels(result.best_k)
    assert (result.k, len(labels), set(labels.index[labels == 2])) == (1, 7, {"0h", "1h", "4h"})


@pytest.mark.parametrize(
    ("name", "label", "k", "most_errors"),
    [("cloves", "origin", 4, 0), ("iris", "species", 3, 4), ("wine", "cultivar", 3, 10), ("wdbc", "diagnosis", 2, 60)],
)
def test_the_groups_follow_the_label(name, label, k, most_errors):
    result = run(name)
    assert result.k == k
    assert agreement(result.annotations[label].to_numpy(), result.labels().to_numpy()).errors <= most_errors


def test_the_shipped_cloves_are_the_simulators():
    pd.testing.assert_frame_equal(
        examples.load("cloves").matrix, cloves.simulate(seed=0)[0], check_names=False, check_index_type=False,
        check_column_type=False,
    )  # fmt: skip


def test_an_unknown_name_lists_the_examples():
    with pytest.raises(subtyper.InputError, match="leukaemia"):
        examples.load("../iris")
