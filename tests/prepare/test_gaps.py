"""Filled-in cells make no groups, while features that are undetected in a group can."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import subtyper
from subtyper.prepare.fitting import prepare
from tests.real_data import real_path
from tests.tables import named, same_partition

QUICK = {"nulls": 39, "resamples": 32}
GROUPS = np.arange(60) % 3


def logs(seed=0, n_features=200):
    rng = np.random.default_rng(seed)
    return rng.normal(10, 1.5, n_features) + rng.normal(0, 0.5, (60, n_features)), rng


def scattered(values, rng):
    return np.where(rng.random(values.shape) < rng.uniform(0.02, 0.3, (len(values), 1)), np.nan, values)


def with_markers(values):
    """Each group has 10 of the first 30 features, which the others lack."""
    features = np.arange(values.shape[1])
    return np.where((features < 30) & (features // 10 != GROUPS[:, None]), np.nan, values)


def prepared(values, **options):
    return prepare(subtyper.read(named(values)), subtyper.Spec(**options))[0]


@pytest.mark.parametrize("code", [np.nan, 0])
def test_scattered_gaps_make_no_groups(code):
    values, rng = logs()
    result = subtyper.run(named(np.nan_to_num(np.rint(np.exp(scattered(values, rng))), nan=code)), **QUICK)
    assert (result.outcome, result.kind) == ("none", "intensities")
    np.testing.assert_allclose(
        result.prepare(named(np.full((1, 200), code))).iloc[0], result.matrix.median(), atol=1e-3
    )


@pytest.mark.parametrize("scale", [np.exp, np.asarray])
def test_features_that_only_one_group_has_make_it(scale, tmp_path):
    frame = named(with_markers(scale(logs()[0])))
    subtyper.run(frame, **QUICK).save(tmp_path)
    result = subtyper.load(tmp_path)
    assert result.outcome == "groups"
    assert same_partition(result.labels(), GROUPS)
    assert set(result.markers().groupby("cluster").head(10)["feature"]) == set(frame.columns[:30])
    assert result.predict(frame[:9])["cluster"].tolist() == result.labels()[:9].tolist()


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 2**16))
def test_a_pattern_is_told_from_scattered_gaps_and_failed_samples(seed):
    values, rng = logs(seed)
    values[rng.random(values.shape) < 0.04] = np.nan
    values[:4][rng.random((4, 200)) < 0.8] = np.nan
    assert not prepared(np.exp(values)).preparation.learnt["undetected"].any()
    found = prepared(np.exp(with_markers(values)))
    undetected = found.data.matrix.columns[found.preparation.learnt["undetected"]]
    assert len(undetected) >= 27
    assert undetected.max() < "G0030"


def test_a_stricter_limit_on_gaps_holds_for_every_feature():
    assert prepared(with_markers(logs()[0]), max_missing=0.4).matrix.shape[1] == 170


def test_the_gaps_of_weakly_loaded_samples_are_no_pattern():
    values = logs()[0] + 1.5 * (GROUPS[:, None] == 0)
    assert not prepared(np.exp(np.where(values < 9, np.nan, values))).preparation.learnt["undetected"].any()


def test_markers_see_a_missing_intensity_as_low_and_the_clustering_as_typical():
    values = np.exp(logs()[0])
    values[:20, 0] = np.nan
    found, measured = prepared(values), np.log2(values[20:, 0])
    assert found.data.matrix.iloc[0, 0] == pytest.approx(measured.min())
    assert found.matrix.iloc[0, 0] == pytest.approx(np.log2(np.median(values[20:, 0])))


@pytest.mark.parametrize("is_binary", [True, False])
def test_panels_are_compared_on_what_they_share(is_binary):
    values, rng = logs(n_features=120)
    values = (rng.random(values.shape) < 0.15).astype(float) if is_binary else values
    values[:30, 80:] = np.nan
    result = subtyper.run(frame := named(values), **QUICK)
    assert result.outcome == "none"
    assert list(result.matrix) == list(frame.columns[:80])
    assert result.profiles.shape == (60, 120)


def test_a_study_on_two_panels_has_no_groups():
    result = subtyper.run(real_path("small", "cbio_two_panels"), **QUICK)
    assert (result.outcome, result.matrix.shape[1]) == ("none", 60)


def test_zeros_of_scarce_transcripts_are_measurements():
    rng = np.random.default_rng(0)
    rates = rng.poisson(rng.lognormal(3, 2, 500) * rng.gamma(5, 0.2, (40, 500))) / rng.uniform(5, 50, 500)
    assert (rates == 0).mean() > 0.02
    assert prepared(rates).missing is None
