"""Subjects and twins are found, and subtypes, sites and batches are never taken for them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import subtyper
from benchmarks import simulated
from subtyper import Spec
from subtyper.prepare.fitting import prepare
from tests.real_data import real_table
from tests.tables import blobs, named, same_partition


def prepared(frame, annotations=None, **options):
    annotations = None if annotations is None else pd.DataFrame(annotations, frame.index)
    return prepare(subtyper.read(frame, annotations), Spec(**options))[0]


def labelled(pattern, groups):
    return [pattern.format(group) for group in groups]


@pytest.mark.parametrize("column", ["patient", "Subject ID", "host_subject_id", "DonorId", "mouse", "USUBJID"])
def test_a_column_named_for_subjects_is_believed_though_their_samples_are_unlike(column):
    frame, subjects = blobs([3] * 8, 50, apart=0)
    found = prepared(frame, {column: labelled("P{}", subjects)})
    assert found.subjects.annotation == column
    assert found.subjects.names == labelled("P{}", subjects)
    assert same_partition(found.units, subjects)
    assert len(found.data.matrix) == 24


@pytest.mark.parametrize(("sizes", "with_days"), [([3] * 20, False), ([15] * 8, True)])
def test_any_column_of_ids_whose_samples_are_alike_names_subjects(sizes, with_days):
    frame, subjects = blobs(sizes, 50, apart=1)
    columns = {"who": labelled("K{}", subjects), "weight": subjects // 2, "other": np.arange(len(frame)) % 14}
    days = {"day": np.arange(len(frame)) % sizes[0]} if with_days else {}
    assert prepared(frame, columns | days).subjects.annotation == "who"


@pytest.mark.parametrize(
    ("sizes", "column", "pattern"),
    [
        ([10] * 6, "x", "C{}"),
        ([4] * 10, "x", "C{}"),
        ([30] * 12, "x", "C{}"),
        ([8] * 14, "tumour_type", "T{}"),
        ([8] * 14, "plate", "P{}"),
        ([8] * 14, "site", "H{}"),
        ([8] * 14, "x", "batch {}"),
        ([20] * 2, "patient", "{}"),
        ([20] * 3, "animal", "species {}"),
    ],
)
def test_subtypes_sites_and_batches_are_not_subjects(sizes, column, pattern):
    frame, groups = blobs(sizes, 50)
    days = np.random.default_rng(0).integers(3, size=len(frame))
    assert prepared(frame, {column: labelled(pattern, groups), "day": days}).units.max() == len(frame) - 1


@pytest.mark.parametrize("pattern", ["P{:02}_{}", "TCGA-AB-{:04}-0{}A"])
def test_subjects_are_read_from_sample_ids(pattern):
    frame, subjects = blobs([2] * 15, 50, apart=1)
    frame.index = [pattern.format(each, "16"[row % 2]) for row, each in enumerate(subjects)]
    assert same_partition(prepared(frame).units, subjects)


def test_the_option_names_a_column_or_turns_it_off():
    frame, subjects = blobs([2] * 10, 50, apart=0)
    columns = {"patient": subjects, "cage": np.where(subjects < 8, subjects // 2, np.nan)}
    assert prepared(frame, columns, subject="cage").units.max() + 1 == 4 + 4
    assert prepared(frame, columns, subject="none").units.max() + 1 == 20
    with pytest.raises(subtyper.InputError, match=r"'ward', which is not an annotation\. There are: patient and cage"):
        prepared(frame, columns, subject="ward")


@given(st.integers(0, 2**16), st.sampled_from([0, 0.1, 0.4]), st.sampled_from([1, 3, 40]))
@settings(max_examples=15, deadline=None)
def test_twins_are_named_in_any_order_of_the_table(seed, noise, n_twins):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(40, 200))
    frame = named(np.vstack([values, values[:n_twins] + noise * rng.normal(size=(n_twins, 200))]))
    found, shuffled = prepared(frame), prepared(frame.iloc[rng.permutation(len(frame)), ::-1])
    assert found.subjects.twins == [[f"S{row:04}", f"S{row + 40:04}"] for row in range(n_twins)]
    assert "S0000 = S0040" in found.notices[-1].message
    assert pd.Series(shuffled.units, shuffled.data.matrix.index)[frame.index].tolist() == found.units.tolist()


@pytest.mark.parametrize("sizes", [[3, 3, 3], [60, 3], [4] * 8])
def test_small_clear_subtypes_are_not_twins(sizes):
    assert not prepared(blobs(sizes, 200, apart=5)[0]).subjects.twins


@pytest.mark.parametrize("family", simulated.NOISE)
def test_noise_has_no_twins(family):
    make = simulated.NOISE[family][0]
    assert not any(prepared(named(make(np.random.default_rng(seed)))).subjects.twins for seed in range(4))


@pytest.mark.parametrize(("name", "n_units"), [("david_stool", 11), ("monti_leukemia", 38), ("stemcells", 125)])
def test_the_units_of_real_cohorts(name, n_units):
    matrix, samples = real_table(name)
    assert prepared(matrix, samples.rename(columns={"subject": "who", "study": "x"})).units.max() + 1 == n_units
