import numpy as np
import pandas as pd
import pytest

import subtyper
from benchmarks import simulated
from subtyper.options.kinds import value_kind
from tests.tables import blobs, named

RNG = np.random.default_rng(0)
LOGS = named(RNG.normal(8, 1.5, 30) + RNG.normal(size=(24, 30)))
INTENSITIES = 2**LOGS
GAPPY = INTENSITIES.mask(RNG.random(LOGS.shape) < 0.1)
BATCHES = pd.DataFrame({"plate": np.tile(["a", "b", "c"], 8)}, LOGS.index)
QUOTIENTS = (INTENSITIES / INTENSITIES.median()).median(axis=1)
BATCH_MEANS = LOGS.groupby(BATCHES.plate).transform("mean")


def prepared(frame, **options):
    return subtyper.run(frame, **{"method": "consensus", "transform": "none", "nulls": 0, "resamples": 4} | options)


@pytest.mark.parametrize(
    ("frame", "options", "expected"),
    [
        (INTENSITIES, {}, INTENSITIES),
        (GAPPY, {}, GAPPY.fillna(GAPPY.min() / 2)),
        (GAPPY, {"impute": "median"}, GAPPY.fillna(GAPPY.median())),
        (GAPPY, {"impute": "zero"}, GAPPY.fillna(0)),
        (GAPPY.fillna(0), {"transform": "log"}, np.log2(GAPPY.fillna(GAPPY.min() / 2))),
        (INTENSITIES, {"transform": "clr"}, LOGS.sub(LOGS.mean(axis=1), axis=0)),
        (INTENSITIES, {"transform": "proportions"}, INTENSITIES.div(INTENSITIES.sum(axis=1), axis=0)),
        (INTENSITIES, {"transform": "hellinger"}, INTENSITIES.div(INTENSITIES.sum(axis=1), axis=0) ** 0.5),
        (GAPPY.fillna(0), {"transform": "presence"}, GAPPY.notna()),
        (INTENSITIES, {"normalize": "median-quotient"}, INTENSITIES.div(QUOTIENTS, axis=0)),
        (LOGS, {"scale": "centre"}, LOGS - LOGS.mean()),
        (LOGS, {"scale": "z-score"}, (LOGS - LOGS.mean()) / LOGS.std()),
        (LOGS, {"batch": "plate", "annotations": BATCHES}, LOGS - BATCH_MEANS + LOGS.mean()),
        (LOGS, {"top_features": 5}, LOGS[sorted(LOGS.var().nlargest(5).index)]),
        (GAPPY.fillna(0), {"min_prevalence": 0.9}, GAPPY.fillna(0).loc[:, GAPPY.notna().mean() >= 0.9]),
    ],
)  # fmt: skip
def test_each_step_does_what_it_says_and_repeats_on_new_samples(frame, options, expected):
    before, result = frame.copy(), prepared(frame, **options)
    assert list(result.matrix.columns) == list(expected.columns)
    np.testing.assert_allclose(result.matrix, expected.astype(float), atol=1e-12)
    np.testing.assert_allclose(result.prepare(frame.iloc[:4, ::-1], BATCHES[:4]), result.matrix[:4], atol=1e-12)
    assert frame.equals(before)
    assert len(result.steps) == 2 + (expected is not INTENSITIES)


def test_empty_samples_and_features_are_dropped_and_reported():
    frame = LOGS.copy()
    frame.loc["S0003"], frame.loc[:"S0015", "G0002"] = np.nan, np.nan
    result = prepared(frame)
    assert result.matrix.shape == (23, 29)
    assert "S0003" in result.warnings[0].message
    assert any("Dropped 1 feature" in step for step in result.steps)


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (simulated.mutations, "binary"),
        (simulated.gaussian, "continuous"),
        (lambda rng: LOGS.to_numpy(), "continuous"),
        (lambda rng: rng.integers(3, size=(50, 40)).astype(float), "continuous"),
        (lambda rng: GAPPY.to_numpy(), "intensities"),
        (lambda rng: rng.poisson(rng.lognormal(1, 2, (50, 20))).astype(float), "counts"),
        (lambda rng: rng.dirichlet(np.ones(20), 50) * 100, "proportions"),
        (lambda rng: rng.normal([170, 1.2, 3000], [10, 0.3, 800], (50, 3)), "mixed-units"),
    ],
)
def test_the_kind_of_values_is_recognised(make, kind):
    assert value_kind(make(np.random.default_rng(0))) == kind


def test_auto_removes_dilution_and_says_so():
    frame, groups = blobs([20, 20], 60, apart=0.7)
    result = subtyper.run(np.exp(8 + frame / 4).mul(np.geomspace(1, 30, 40)[RNG.permutation(40)], axis=0))
    assert result.recipe.normalize == "median-quotient"
    assert any("dilution" in step for step in result.steps)
    assert pd.crosstab(groups, result.labels().to_numpy()).max().tolist() == [20, 20]


@pytest.mark.parametrize(
    ("frame", "options", "cause"),
    [
        (LOGS - 8, {"transform": "log"}, "negative"),
        (LOGS * 0 + 1, {}, "identical"),
        (LOGS[:2], {}, "at least 3 samples"),
        (LOGS * 1e50, {}, "unit"),
        (LOGS, {"batch": "lane"}, "'lane', which is not an annotation"),
        (LOGS, {"min_prevalence": 2}, "min_prevalence"),
        (LOGS, {"k": (5, 3)}, "above its end"),
        (LOGS, {"k": 1}, "greater than or equal to 2"),
        (LOGS, {"colour": "red"}, "no option 'colour'"),
        (LOGS, {"weights": {"nothing": 1}}, "The weights name nothing"),
        (LOGS, {"algorithm": "fcm", "distance": "pearson"}, "cannot use the pearson distance"),
    ],
)
def test_bad_input_names_its_cause(frame, options, cause):
    with pytest.raises(subtyper.InputError, match=cause):
        prepared(frame, **options)


def test_a_layer_has_only_options_of_its_own():
    spec = subtyper.Spec.parse({"scale": "centre", "layer_options": {"rna": {"transform": "log"}}})
    assert [(each.transform, each.scale) for each in map(spec.for_layer, ["rna", "protein"])] == [
        ("log", "centre"),
        ("auto", "centre"),
    ]
    with pytest.raises(subtyper.InputError, match="sets k for 'rna'"):
        subtyper.Spec.parse({"layer_options": {"rna": {"k": 3}}})
