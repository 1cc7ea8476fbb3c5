"""Cohorts with gradients, visits, gaps and batches get the right one of the four outcomes, and say why."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks import cohorts
from subtyper.present import figures, tables
from tests.real_data import real_table
from tests.tables import blobs, named

OUTCOMES = {
    "continuum": [cohorts.even_gradient, cohorts.purity, cohorts.cell_types, cohorts.arc, cohorts.cycle],
    "none": [cohorts.twins, cohorts.gaps, cohorts.sexes, cohorts.panels, cohorts.visits],
    "confounded": [cohorts.plates],
}
SAMPLES = np.arange(72)


def analyse(cohort, **options):
    values, annotations = cohort.frames()
    return subtyper.run(values, annotations=annotations, **{"resamples": 32, "nulls": 19} | options)


def shifted_by(*codes, **annotations):
    """Noise in which each of the codes, given with its size, shifts every feature."""
    rng = np.random.default_rng(0)
    values = sum(size * rng.normal(size=(each.max() + 1, 100))[each] for each, size in codes)
    return cohorts.Cohort(values + rng.normal(size=values.shape), annotations=annotations)


@pytest.mark.parametrize(("outcome", "make"), [(outcome, make) for outcome in OUTCOMES for make in OUTCOMES[outcome]])
def test_groups_that_are_not_there(outcome, make):
    result = analyse(make(np.random.default_rng(1)))
    assert result.outcome == outcome
    assert (result.k == 1) == (outcome != "confounded")
    assert (result.gradient is not None) == (outcome == "continuum")


@pytest.mark.parametrize("family", cohorts.WITH_GROUPS)
def test_groups_that_something_hides(family):
    cohort = cohorts.WITH_GROUPS[family](np.random.default_rng(1))
    result = analyse(cohort)
    assert result.outcome == "groups"
    assert adjusted_rand_score(cohort.groups, result.labels()) > 0.9


def test_a_gradient_is_named_placed_drawn_and_stored(tmp_path):
    rng = np.random.default_rng(0)
    places = rng.random(80)
    slopes = np.r_[30, -22, 16, rng.normal(0, 2, 97)]
    result = analyse(cohorts.Cohort(np.outer(places, slopes) + rng.normal(size=(80, 100))))
    assert result.verdict == "No distinct groups: the samples lie along a gradient, led by f0, f1 and f2."
    assert np.corrcoef(places, result.gradient)[0, 1] > 0.99
    assert "parts of a gradient" in result.evidence_at(2)
    assert tables.table(result, "gradient_features")["correlation"][:2].round(1).tolist() == [1, -1]
    dots, heatmap = result.figure("gradient", sample="S0003").data
    assert list(dots.text) == result.gradient.sort_values().index.tolist()
    assert heatmap.yaxis == "y2"
    result.save(tmp_path)
    assert subtyper.load(tmp_path).judgement == result.judgement


def test_one_feature_that_outweighs_the_rest_is_no_gradient():
    values = np.random.default_rng(0).normal(size=(100, 30)) * np.r_[10, np.ones(29)]
    assert analyse(cohorts.Cohort(values), transform="none").outcome == "none"


def test_groups_in_a_row_are_no_gradient():
    rng, groups = np.random.default_rng(0), SAMPLES % 3
    assert analyse(cohorts.Cohort(np.outer(groups, rng.normal(size=100)) + rng.normal(size=(72, 100)))).k == 3


def test_groups_that_shade_into_each_other_are_named():
    rng = np.random.default_rng(0)
    factors = np.column_stack([np.r_[np.linspace(-3, 3, 80), np.zeros(20)], 6 * (np.arange(100) >= 80)])
    result = analyse(cohorts.Cohort(factors @ rng.normal(size=(2, 50)) + rng.normal(size=(100, 50))), k=3)
    assert "Groups 1 and 2 shade into each other." in result.verdict


@pytest.mark.parametrize(
    ("name", "values"),
    [("extraction_method", list("abc")), ("Scanner", [1, 2, 3]), ("column 7", ["plate 1", "plate 2", "plate 3"])],
)
def test_groups_that_are_batches(name, values):
    result = analyse(shifted_by((SAMPLES % 3, 1), **{name: np.array(values)[SAMPLES % 3]}))
    assert result.verdict == f"These 3 groups follow '{name}', which is technical. Within '{name}' there are none."


def test_a_site_in_the_body_is_no_batch():
    assert analyse(shifted_by((SAMPLES % 2, 1), site=np.array(["stool", "skin"])[SAMPLES % 2])).outcome == "groups"


def test_a_batch_that_follows_the_diagnosis_is_not_taken_out():
    result = analyse(shifted_by((SAMPLES % 2, 1), batch=SAMPLES % 2, diagnosis=np.array(list("AB"))[SAMPLES % 2]))
    assert (result.outcome, result.recipe.batch) == ("confounded", None)
    assert result.verdict.startswith("These 2 groups cannot be told apart from 'batch'")
    assert "would also erase the differences by 'diagnosis'" in result.verdict


def test_groups_are_found_under_two_batches_and_new_samples_lose_the_same():
    plate, kit, groups = SAMPLES % 3, SAMPLES // 3 % 2, SAMPLES // 6 % 2
    cohort = shifted_by((plate, 2), (kit, 1.7), (groups, 0.8), plate=plate, kit=kit)
    result = analyse(cohort)
    assert result.verdict.startswith("2 groups (p = 0.05) within 'plate' and 'kit'.")
    assert adjusted_rand_score(groups, result.labels()) == 1
    np.testing.assert_allclose(result.prepare(*cohort.frames()), result.matrix, atol=1e-8)


@pytest.mark.parametrize("options", [{"method": "consensus"}, {"batch": "none"}])
def test_nothing_is_corrected_against_the_options(options):
    result = analyse(cohorts.plates(np.random.default_rng(1), 3), **options)
    assert (result.outcome, result.recipe.batch) == ("confounded", None)


@pytest.mark.parametrize("n_subjects", [2, 3, 7])
def test_a_few_subjects_are_not_their_own_groups(n_subjects):
    subject = np.arange(42) % n_subjects
    result = analyse(shifted_by((subject, 1), patient=subject), subject="patient")
    assert (result.outcome, result.best_k) == ("none", 2)
    for info in figures.catalogue(result):
        assert figures.figure(result, info.name)["data"]


def test_samples_on_another_scale_are_no_group():
    rng = np.random.default_rng(0)
    values = rng.normal(8, 3, 200) + rng.normal(size=(60, 200))
    values[:5] = (values[:5] - values.mean(axis=0)) / 2
    result = analyse(cohorts.Cohort(values))
    assert result.outcome == "none"
    assert "5 samples seem to be on another scale" in result.verdict


def test_groups_that_follow_the_missing_values_are_remarked_on():
    frame, groups = blobs([30, 30], 60)
    gaps = np.random.default_rng(0).random(frame.shape) < 0.02 + 0.2 * groups[:, None]
    warnings = subtyper.run(frame.mask(gaps), resamples=32, nulls=19).warnings
    assert any("percentage of missing values" in warning.message for warning in warnings)


@pytest.mark.parametrize("times", [[10, 0, 2], ["week 10", "Baseline", "week 2"], ["1/2/2021", "9/9/2019", "3/3/2020"]])
def test_moves_between_groups_follow_the_times(times):
    rng, subject = np.random.default_rng(0), np.arange(60) // 3
    moved = (subject >= 12) | ((subject < 4) & (np.arange(60) % 3 == 0))  # four move at their last visit
    frame = named(np.outer(moved, rng.normal(0, 3, 40)) + rng.normal(size=(60, 40)))
    annotations = pd.DataFrame({"patient": subject, "visit": times * 20}, frame.index)
    result = subtyper.run(frame, annotations=annotations, k=2, resamples=32, nulls=19)
    result = result.displayed(identifiers=["visit"])  # dates are withheld until they are asked for
    assert figures.figure(result, "moves")["data"][0]["text"] == [[20, 4], [0, 16]]
    assert "4 of 20 subjects change groups" in result.figure("visits").layout.title.text


@pytest.mark.parametrize(
    ("name", "annotation", "outcome", "words"),
    [
        ("david_stool", "subject", "none", "No more stable than chance"),
        ("man_qc", "batch", "confounded", "'batch'"),
        ("stemcells", "study", "groups", "within 'study'"),
        ("tcga_gbm100", "idh", "groups", "7 samples seem to be on another scale"),
    ],
)
def test_real_cohorts(name, annotation, outcome, words):
    matrix, samples = real_table(name)
    result = subtyper.run(matrix, annotations=samples[[annotation]], resamples=32, nulls=19)
    assert result.outcome == outcome
    assert words in result.verdict
