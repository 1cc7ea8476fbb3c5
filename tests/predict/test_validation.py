import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import subtyper
from subtyper.cli import main
from subtyper.describe.statistics.replication import FEWEST_TO_RENAME, in_group_proportions, pattern_test
from subtyper.describe.validation import Validation
from tests.describe.cohorts import analyse, clinical, planted
from tests.predict.cohorts import cohort, elsewhere
from tests.real_data import real_table

PLATFORMS = pytest.mark.parametrize("platform", [lambda frame: frame, elsewhere], ids=["same", "other"])


def shuffled_names(frame, seed):
    return frame.set_axis(np.random.default_rng(seed).permutation(frame.columns), axis=1)


@pytest.fixture(scope="module")
def check(first):
    new, truth = cohort((30, 0, 25), seed=1)
    annotations = clinical(new.index).assign(hiv=truth.map({1: "seronegative", 3: "seropositive"}))
    return first.validate(elsewhere(new), annotations.assign(mrn=700_000 + 37 * np.arange(len(new))))


@PLATFORMS
@pytest.mark.parametrize("sizes", [(30, 30, 30), (40, 30, 0), (0, 50, 8), (60, 0, 0)])
def test_the_groups_that_are_there_replicate(first, platform, sizes):
    groups = first.validate(platform(cohort(sizes, seed=1)[0])).groups
    assert groups["n"].tolist() == list(sizes)
    assert groups["replicates"].tolist() == [0 < size < sum(sizes) for size in sizes]
    assert groups["note"].str.startswith("Absent").tolist() == [size == 0 for size in sizes]


@PLATFORMS
@pytest.mark.parametrize("seed", [1, 2])
def test_a_group_is_not_replicated_by_the_stragglers_of_others_or_by_a_new_one(first, platform, seed):
    for new in cohort((60, 60, 0), seed, effect=0.9)[0], cohort((30, 30, 0, 30), seed)[0]:
        assert not first.validate(platform(new)).groups["replicates"][3]


@PLATFORMS
@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_replicates_in_noise_or_with_the_names_shuffled(first, platform, seed):
    for new in cohort((90,), seed, effect=0)[0], shuffled_names(cohort((30, 30, 30), seed)[0], seed):
        assert not first.validate(platform(new)).groups["replicates"].any()


@pytest.mark.parametrize("n_features", [6, 40])
def test_the_samples_that_best_suit_a_pattern_in_noise_are_significant_one_time_in_twenty(n_features):
    random, p_values = np.random.default_rng(0), []
    for _ in range(200):
        z, pattern = random.normal(size=(24, n_features)), random.normal(size=n_features)
        z = (z - z.mean(axis=0)) / z.std(axis=0)
        suits = z @ pattern if n_features >= FEWEST_TO_RENAME else -np.sum((z - pattern / 2) ** 2, axis=1)
        p_values.append(pattern_test(z, suits > np.median(suits), pattern))
    assert 0.015 <= np.mean(np.array(p_values) < 0.05) <= 0.09


def test_the_in_group_proportion_by_hand():
    places = np.array([0, 1, 3, 4.5, 9])
    found = in_group_proportions(np.abs(places[:, None] - places), np.array([0, 0, 0, 1, 1]), 3)
    np.testing.assert_allclose(found, [2 / 3, 1 / 2, np.nan])


def test_a_narrow_table_replicates():
    assert analyse(planted()[0], k=3).validate(planted(seed=1)[0]).groups["replicates"].all()


def test_a_subject_counts_once(first):
    new = cohort((30, 30, 1), seed=1)[0]
    visits = pd.concat([new, cohort((0, 0, 7), seed=2)[0]])
    patients = pd.DataFrame({"patient": [f"P{min(place, 60)}" for place in range(68)]}, visits.index)
    assert first.validate(visits).groups["replicates"][3]
    group = first.validate(visits, patients).groups.loc[3]
    assert (group["n"], group["replicates"]) == (8, False)


def test_samples_of_the_analysis_itself_are_called_out(first):
    found = first.validate(pd.concat([cohort((45, 35, 25), seed=0)[0][:7], cohort((9, 9, 9), seed=1)[0]]))
    assert [each.message[:18] for each in found.warnings if each.code == "same_samples"] == ["7 of these samples"]


def test_a_few_samples_are_refused(first):
    with pytest.raises(subtyper.InputError, match="at least 10 subjects"):
        first.validate(cohort((2, 2, 2), seed=1)[0])


def test_the_er_split_of_vdx_replicates_in_nki_and_not_with_the_names_shuffled():
    result, (new, samples) = subtyper.run(real_table("vdx_breast")[0], k=2, nulls=0), real_table("nki_breast")
    found = result.validate(new, samples)
    assert found.groups["replicates"].all()
    assert ((found.assignments["cluster"] == 1) == (samples["er"] == 1)).mean() >= 0.9
    assert result.predict(new[samples["er"] == 1])["cluster"].eq(1).mean() > 0.95
    assert not any(result.validate(shuffled_names(new, seed)).groups["replicates"].any() for seed in range(3))


def test_survival_and_annotations_of_the_new_cohort(check):
    assert check.verdict == "Of the 3 groups, groups 1 and 3 replicate in these 55 samples, and group 2 does not."
    assert check.survival()["n"].tolist() == [30, 0, 25]
    assert check.associations()["annotation"].tolist()[0] == "hiv"
    assert "mrn" not in check.annotations


def test_it_is_stored_whole(check, tmp_path):
    check.store(tmp_path)
    loaded = Validation.load(tmp_path)
    for name in "groups", "assignments", "markers", "annotations":
        pd.testing.assert_frame_equal(
            getattr(loaded, name),
            getattr(check, name),
            check_index_type=False,
            check_column_type=False,
            check_names=False,
        )
    assert loaded.warnings == check.warnings


def test_it_is_kept_with_the_analysis_and_follows_the_display(first, check, tmp_path):
    kept = first.with_validations({"Lyon": check}).with_predictions({"March": first.predict(cohort((2,), 2)[0])})
    assert "seropositive" in json.dumps(kept.figure("validation_annotation").to_plotly_json(), default=str)
    report = kept.name_groups({3: "Stromal"}).displayed(hidden=["hiv"]).save(tmp_path).read_text(encoding="utf-8")
    assert all(words in report for words in ("Lyon", "March", "Survival in the second cohort", "Kapp AV"))
    assert not any(b"seropositive" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    loaded = subtyper.load(tmp_path)
    assert loaded.tabulate("validation")["group"].tolist() == ["Group 1", "Group 2", "Stromal"]
    assert loaded.tabulate("predictions")["sample"].tolist() == ["C2_0", "C2_1"]
    assert not first.validations
    assert not loaded.with_validations({"Lyon": None}).validations


def test_the_command(first, tmp_path):
    first.save(out := tmp_path / "out")
    elsewhere(cohort((20, 20, 20), seed=1)[0]).T.to_csv(file := tmp_path / "second.csv")
    done = CliRunner().invoke(main, ["validate", str(out), str(file), "--keep"])
    assert (done.exit_code, done.stdout.splitlines()[0]) == (0, "All 3 groups replicate in these 60 samples.")
    assert CliRunner().invoke(main, ["predict", str(out), str(file), "--keep", "--name", "later"]).exit_code == 0
    loaded = subtyper.load(out)
    assert (list(loaded.validations), list(loaded.predictions)) == (["second.csv"], ["later"])


def test_the_commands_take_layers(tmp_path):
    def layers(seed):
        frame = cohort((20, 16), seed, effect=3)[0]
        return {"rna": frame.iloc[:, ::2], "protein": frame.iloc[:, 1::2]}

    subtyper.run(layers(0), k=2, nulls=0, resamples=40).save(out := tmp_path / "out")
    layers(1)["protein"].to_csv(file := tmp_path / "protein.csv")
    done = CliRunner().invoke(main, ["validate", str(out), "--layer", f"protein={file}", "--keep"])
    assert (done.exit_code, done.stdout.splitlines()[0]) == (0, "Both groups replicate in these 36 samples.")
    assert "--layer NAME=FILE" in CliRunner().invoke(main, ["predict", str(out), str(file)]).output


@pytest.mark.parametrize("n_features", [5, 60])
def test_a_group_between_two_others_replicates(n_features):
    def ladder(seed):
        steps = np.repeat([0, -1, 1], [30, 25, 20])[:, None] * np.linspace(2, 5, n_features)
        steps += np.outer(np.arange(75) < 30, np.resize([1.5, -1.5], n_features))
        return pd.DataFrame(steps + np.random.default_rng(seed).normal(size=steps.shape)).add_prefix("probe")

    assert analyse(ladder(0), k=3).validate(ladder(1)).groups["replicates"].all()
