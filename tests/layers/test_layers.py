import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks.layered import NOISE, framed, in_noise_layer, joint_only, lacking_layers, with_factors
from benchmarks.layers import against, read_set
from subtyper import examples
from subtyper.analysis.admission import admit
from subtyper.layers.graph import nearness
from subtyper.layers.overlap import overlap
from subtyper.present import figures, tables
from tests.real_data import real_path

QUICK = {"resamples": 64, "nulls": 0}


def cohort(seed=0, kind="crossed", lacking=0.0):
    rng = np.random.default_rng(seed)
    layers, truth = joint_only(rng, kind)
    truth = pd.Series(truth, layers["layer1"].index)
    return lacking_layers(layers, rng, lacking), truth


def score(result, truth, k=None):
    labels = result.labels(k)
    return adjusted_rand_score(truth[labels.index], labels)


def three_groups(seed=0, sizes=(200, 80, 30), lacking=0.0):
    rng, truth = np.random.default_rng(seed), np.arange(90) % 3
    layers = framed([with_factors(np.eye(3)[truth], rng, size, 0.7) for size in sizes])
    return lacking_layers(layers, rng, lacking), pd.Series(truth, layers["layer1"].index)


@pytest.fixture(scope="module")
def adrenocortical():
    return subtyper.run(examples.load("adrenocortical"))


@pytest.mark.parametrize(("kind", "k"), [("crossed", 4), ("nested", 3)])
def test_groups_that_need_two_layers_are_found(kind, k):
    layers, truth = cohort(kind=kind)
    result = subtyper.run(layers, resamples=64)
    assert (result.outcome, result.k) == ("groups", k)
    assert score(result, truth) > 0.9
    assert result.layers["carries"].all()
    assert (result.layers["without"] < 0.8).all()


@pytest.mark.parametrize("family", NOISE)
def test_noise_with_absent_layers_has_no_groups(family):
    results = [subtyper.run(NOISE[family](np.random.default_rng(seed), 0.4), resamples=16) for seed in range(2)]
    assert [result.k for result in results] == [1, 1]


def test_a_sample_that_lacks_a_layer_is_kept_and_placed():
    layers, truth = three_groups(lacking=0.4)
    result = subtyper.run(layers, k=3, **QUICK)
    assert sorted(result.labels().index) == list(truth.index)
    assert score(result, truth) > 0.95
    assert result.layers["samples"].tolist() == [len(layer) for layer in layers.values()]
    # An absent layer is no evidence about its features.
    markers = result.markers().set_index(["feature", "cluster"])
    inside = result.labels()[layers["layer3"].index] == 1
    assert markers.loc[("layer3:f0", 1), "mean_in"] == pytest.approx(layers["layer3"]["f0"][inside].mean())


def test_a_wide_layer_of_noise_neither_wins_nor_carries():
    layers, truth = three_groups()
    result = subtyper.run(in_noise_layer(layers, truth.index, 5000), k=3, **QUICK)
    assert score(result, truth) == 1
    noise = result.layers.loc["noise"]
    assert not noise["carries"]
    assert abs(noise["agreement"]) < 0.1
    assert noise["without"] == 1
    assert noise["share"] < 0.25
    assert result.layers["share"].sum() == pytest.approx(1)


def test_a_weight_decides_between_layers_that_disagree():
    layers, truth = cohort()
    for name, side in ("layer1", truth % 2), ("layer2", truth // 2):
        assert score(subtyper.run(layers, k=2, layer_weights={name: 4}, **QUICK), side) > 0.9


def test_units_and_order_do_not_matter():
    layers, _ = three_groups(lacking=0.3)
    changed = {name: layer.iloc[::-1, ::-1] * 1000 for name, layer in reversed(layers.items())}
    first, second = (subtyper.run(each, k=4, transform="none", **QUICK) for each in (layers, changed))
    assert score(second, first.labels()) == 1


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(3, 60), st.integers(1, 4), st.integers(0, 2**32 - 1))
def test_nearness_falls_with_distance_whatever_the_ties(n_samples, n_values, seed):
    x = np.random.default_rng(seed).integers(n_values, size=(n_samples, 3)).astype(np.float32)
    squares = np.square(x[:, None] - x).sum(axis=2)
    near = nearness(squares)
    assert np.allclose(np.square(near).sum(axis=1), 1)
    assert (np.diff(np.take_along_axis(near, squares.argsort(axis=1), axis=1), axis=1) <= 1e-6).all()
    assert np.allclose(nearness(squares * 2.0**20), near, atol=1e-5)


def test_each_layer_is_prepared_on_its_own_terms():
    layers = NOISE["Counts, intensities and mutations"](np.random.default_rng(0), 0)
    result = subtyper.run(layers, layer_options={"layer2": {"transform": "none", "top_features": 7}}, **QUICK)
    recipes = [layer.prepared.recipe for layer in result.fusion.layers.values()]
    assert [recipe.transform for recipe in recipes] == ["log", "none", "none"]
    assert [recipe.distance for recipe in recipes] == ["euclidean", "euclidean", "jaccard"]
    assert result.layers["features"]["layer2"] == 7


def test_selections_reach_across_the_layers():
    layers, truth = three_groups(lacking=0.4)
    annotations = pd.DataFrame({"class": truth.map("abc".__getitem__)})
    options = {"keep_where": {"class": ["a", "b"]}, "drop_samples": ["S0000"], "drop_features": ["layer2:f1", "f0"]}
    result = subtyper.run(layers, annotations=annotations, **options, **QUICK)
    assert sorted(result.labels().index) == list(truth.index[truth < 2][1:])
    assert {"layer1:f0", "layer2:f0", "layer2:f1", "layer1:f1"} & {*result.input_features} == {"layer1:f1"}


def test_a_batch_of_one_layer_is_looked_under():
    layers, truth = three_groups(sizes=(200, 80))
    plate = pd.Series(np.arange(90) // 45, truth.index)
    for name, layer in layers.items():
        layer += np.outer(plate, np.random.default_rng(len(name)).normal(0, 3, layer.shape[1]))
    result = subtyper.run(layers, annotations=pd.DataFrame({"plate": plate.map("AB".__getitem__)}), resamples=64)
    assert "within 'plate'" in result.verdict
    assert score(result, truth) == 1


def test_annotations_that_layers_disagree_on_stay_apart():
    layers, truth = three_groups(sizes=(20, 20), lacking=0.3)
    tables_of = {name: pd.DataFrame({"age": truth * 9.5, "kit": name}) for name in layers}
    data = {name: subtyper.read(layer, tables_of[name].loc[layer.index]) for name, layer in layers.items()}
    annotations = subtyper.run(data, **QUICK).annotations.sort_index()
    assert list(annotations) == ["age", "kit (layer1)", "kit (layer2)"]
    assert annotations["age"].tolist() == (truth * 9.5).tolist()


def test_barcodes_of_different_aliquots_are_matched():
    found = overlap(examples.load("adrenocortical"))
    assert (found.samples, found.problem) == (92, None)
    assert [(layer.name, layer.samples) for layer in found.layers][:3] == [("mrna", 79), ("mirna", 80), ("protein", 46)]
    assert (len(found.patterns[0].layers), found.patterns[0].samples) == (5, 43)
    assert sum(pattern.samples for pattern in found.patterns) == 92


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda layers: layers | {"other": layers["layer1"].rename(index="x{}".format)}, {}, "other shares fewer"),
        (lambda layers: layers | {"a:b": layers["layer1"]}, {}, "without a colon"),
        (lambda layers: layers | {"flat": layers["layer1"] * 0}, {}, "In the layer flat"),
        (lambda layers: {}, {}, "0 layers"),
        (dict, {"layer_weights": {"rna": 2}}, "names rna, but the layers are layer1"),
        (lambda layers: layers["layer1"], {"layer_weights": {"rna": 2}}, "a single table"),
        (dict, {"algorithm": "nmf"}, "cannot cluster layers"),
        (dict, {"method": "cwfcm"}, "cannot cluster layers"),
        (dict, {"keep_features": ["nothing"]}, "which no layer has"),
        (dict, {"subject": "nobody"}, "not an annotation"),
    ],
)
def test_what_cannot_run_is_refused_with_the_cause(change, options, words):
    with pytest.raises(subtyper.InputError, match=words):
        subtyper.run(change(three_groups()[0]), **options, **QUICK)


def test_admission_refuses_a_k_beyond_the_joint_samples():
    layers = {name: subtyper.read(layer[:12]) for name, layer in three_groups()[0].items()}
    assert admit(layers, subtyper.Spec()).seconds > 0
    with pytest.raises(subtyper.InputError, match="of the 12 samples"):
        admit(layers, subtyper.Spec(k=12))


@pytest.mark.parametrize("algorithm", ["kmeans", "spectral", "fcm"])
def test_other_algorithms_cluster_the_fusion(algorithm):
    layers, truth = three_groups()
    assert score(subtyper.run(layers, k=3, algorithm=algorithm, **QUICK), truth) == 1


def test_a_large_cohort_is_fused_through_references(monkeypatch):
    monkeypatch.setattr("subtyper.layers.fusion.MOST_REFERENCES", 30)
    monkeypatch.setattr("subtyper.layers.fusion._FEWEST_REFERENCES", 5)
    layers, truth = three_groups(lacking=0.3)
    result = subtyper.run(layers, resamples=64)
    assert result.coordinates.shape[1] < 50
    assert score(result, truth) > 0.95


def test_the_example_has_groups_that_differ_in_survival(adrenocortical):
    assert adrenocortical.outcome == "groups"
    assert adrenocortical.survival()["p_value"].iloc[0] < 0.05
    rows = figures.figure(adrenocortical, "heatmap")["layout"]["yaxis"]["ticktext"]
    assert list(dict.fromkeys(row.split(":")[0] for row in rows)) == list(adrenocortical.layers.index)


def test_layers_are_saved_and_loaded_whole(adrenocortical, tmp_path):
    adrenocortical.save(tmp_path)
    loaded = subtyper.load(tmp_path)
    assert loaded.summary() == adrenocortical.summary()
    for info in tables.catalogue(adrenocortical):
        pd.testing.assert_frame_equal(loaded.tabulate(info.name), adrenocortical.tabulate(info.name))
    assert "NEMO" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_hidden_annotation_is_in_no_layer_on_disk(tmp_path):
    layers, truth = three_groups()
    annotations = pd.DataFrame({"hiv": np.where(truth == 0, "seropositive", "seronegative")}, truth.index)
    subtyper.run(layers, annotations=annotations, k=3, **QUICK).displayed(hidden=["hiv"]).save(tmp_path)
    assert not [path for path in tmp_path.rglob("*.*") if b"seropositive" in path.read_bytes()]


def test_known_classes_are_found_better_than_by_nemo():
    ours, nemo = [], []
    for name in "breast_partial", "nci60_arrays", "nutrimouse", "tcga_acc_barcodes":
        layers, samples, peers = read_set(real_path("layers", name))
        ours.append(against(samples["label"], subtyper.run(layers).labels()))
        nemo.append(against(samples["label"], peers["nemo"]))
    assert np.mean(ours) > max(0.65, np.mean(nemo))
