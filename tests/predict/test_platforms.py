"""New samples from another platform, or under other names."""

import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper.genes.mapping import read_table
from tests.describe.cohorts import analyse
from tests.predict.cohorts import cohort, elsewhere

MIXES = [(30, 30, 30), (10, 20, 60), (50, 0, 10), (0, 40, 40), (60, 0, 0), (0, 0, 40), (0, 12, 0), (80, 4, 0)]


def codes(assigned):
    return {notice.code for notice in assigned.attrs["warnings"]}


@pytest.mark.parametrize("sizes", MIXES)
def test_the_same_platform_is_left_alone_whatever_it_holds(first, sizes):
    new, truth = cohort(sizes, seed=1)
    assigned = first.predict(new)
    assert assigned["cluster"].tolist() == truth.tolist()
    assert "other_platform" not in codes(assigned)


@pytest.mark.parametrize("noise", [1, 2])
@pytest.mark.parametrize("sizes", MIXES)
def test_another_platform_is_aligned_whatever_it_holds(first, sizes, noise):
    new, truth = cohort(sizes, seed=1, noise=noise)
    assigned = first.predict(elsewhere(new))
    assert (assigned["cluster"] == truth).mean() >= 0.9
    assert "other_platform" in codes(assigned)
    assert assigned["unlike_any"].mean() < 0.2


def test_one_subtype_that_came_centred_stays_together_and_is_not_trusted(first):
    new = cohort((0, 60, 0), seed=1)[0]
    assigned = first.predict((new - new.mean()) / new.std())
    assert assigned["cluster"].value_counts(normalize=True).max() > 0.9
    assert "alignment_unsure" in codes(assigned)
    assert assigned["confidence"].max() < 0.8


def test_counts_are_logged_although_the_analysis_was_not(first):
    new, truth = cohort((20, 20, 20), seed=1)
    random = np.random.default_rng(0)
    counts = random.poisson(2 ** (new - 3) * random.lognormal(0, 0.7, (60, 1)))
    assert first.predict(pd.DataFrame(counts, new.index, new.columns))["cluster"].tolist() == truth.tolist()


@pytest.mark.parametrize("n_samples", [1, 4])
def test_too_few_samples_to_align_are_refused(first, n_samples):
    with pytest.raises(subtyper.InputError, match="another platform") as refusal:
        first.predict(elsewhere(cohort((n_samples, 0, 0), seed=1)[0]))
    assert refusal.value.code == "other_platform"


@pytest.mark.parametrize("huge", [1e12, -1e99])
@pytest.mark.parametrize("platform", [lambda frame: frame, elsewhere])
def test_a_huge_cell_spoils_only_its_own_sample(first, platform, huge):
    new, truth = cohort((10, 10, 10), seed=1)
    new = platform(new)
    new.iloc[0, 3] = huge
    assigned = first.predict(new)
    assert (assigned["unlike_any"].iloc[0], assigned["confidence"].iloc[0]) == (True, 0)
    assert assigned["cluster"][1:].tolist() == truth[1:].tolist()
    assert assigned["confidence"].notna().all()


def test_a_subtype_that_was_never_seen_has_no_confidence(first):
    new, truth = cohort((20, 0, 0, 10), seed=1, effect=2)
    new.loc[truth == 4, "probe75":"probe99"] += 2
    assigned = first.predict(new)
    assert assigned["confidence"][truth == 4].max() == 0
    assert assigned["confidence"][truth == 1].median() > 0.9


def test_genes_are_matched_across_ids_in_a_file_either_way_round(tmp_path):
    genes = read_table("genes").to_pandas().drop_duplicates("symbol", keep=False).iloc[100:4100:20]
    old, (new, truth) = cohort((25, 20, 15), seed=0)[0], cohort((5, 5, 5), seed=1)
    result = analyse(old.set_axis(genes["symbol"].tolist(), axis=1), k=3)
    new.set_axis(genes["entrez"].tolist(), axis=1).T.rename_axis("gene").to_csv(tmp_path / "new.tsv", sep="\t")
    assigned = result.predict(tmp_path / "new.tsv")
    assert assigned["cluster"].to_dict() == truth.to_dict()
    assert "features_renamed" in codes(assigned)
    assert "features_absent" not in codes(assigned)
