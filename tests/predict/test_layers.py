import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import subtyper
from benchmarks.layered import framed, joint_only, with_factors
from benchmarks.layers import read_set
from tests.real_data import real_path

QUICK = {"resamples": 64, "nulls": 0}


def halves(layers):
    return [{name: layer[part] for name, layer in layers.items()} for part in (slice(120), slice(120, None))]


@pytest.fixture(scope="module")
def study():
    rng, truth = np.random.default_rng(0), np.arange(180) % 3
    old, new = halves(framed([with_factors(np.eye(3)[truth], rng, size, 0.7) for size in (200, 80, 40)]))
    return subtyper.run(old, k=3, **QUICK), new, truth[120:]


@pytest.mark.parametrize("names", [["layer1", "layer2", "layer3"], ["layer3", "layer1"], ["layer2"]])
def test_any_subset_of_the_layers_assigns(study, names):
    result, new, truth = study
    table = result.predict({name: new[name] for name in names})
    assert (table["cluster"].to_numpy() == result.labels().to_numpy()[truth]).all()
    assert table["confidence"].median() > 0.9


def test_each_sample_may_have_its_own_layers_and_depends_on_no_other(study):
    result, new, truth = study
    table = result.predict({"layer1": new["layer1"][:40], "layer3": new["layer3"][20:]})
    assert adjusted_rand_score(truth, table["cluster"]) == 1
    alone = result.predict({"layer3": new["layer3"][-1:]})
    pd.testing.assert_frame_equal(alone, table[-1:], atol=1e-4)


def test_a_layer_that_cannot_tell_two_groups_apart_gives_no_confidence():
    layers, truth = joint_only(np.random.default_rng(0), "crossed", 200)
    old, new = halves(layers)
    result = subtyper.run(old, k=4, **QUICK)
    assert adjusted_rand_score(truth[120:], result.predict(new)["cluster"]) > 0.9
    assert result.predict({"layer1": new["layer1"]})["confidence"].median() < 0.7


def test_a_strange_or_empty_sample_is_unlike_any(study):
    result, new, _ = study
    layer = new["layer2"].copy()
    layer.iloc[0], layer.iloc[1, 5:] = layer.iloc[0] * 30, np.nan
    table = result.predict({"layer2": layer})
    assert table["unlike_any"].tolist()[:2] == [True, True]
    assert table["confidence"].tolist()[:2] == [0, 0]


def test_groups_replicate_in_a_cohort_with_fewer_layers_and_not_with_shuffled_names(study, tmp_path):
    result, new, _ = study
    check = result.validate({"layer1": new["layer1"], "layer2": 3 * new["layer2"][10:] + 7})
    assert check.groups["replicates"].all()
    result.with_validations({"second": check}).save(tmp_path)
    shuffled = new["layer1"].set_axis(np.random.default_rng(0).permutation(new["layer1"].columns), axis=1)
    assert not subtyper.load(tmp_path).validate({"layer1": shuffled}).groups["replicates"].any()


def test_tables_must_name_their_layers(study):
    result, new, _ = study
    with pytest.raises(subtyper.InputError, match="Say which of them"):
        result.predict(new["layer1"])
    with pytest.raises(subtyper.InputError, match="no layer rna"):
        result.predict({"rna": new["layer1"]})
    with pytest.raises(subtyper.InputError, match="In the layer layer1: The new samples lack"):
        result.predict({"layer1": new["layer1"].add_prefix("other")})
    with pytest.raises(subtyper.InputError, match="is of one table"):
        subtyper.run(new["layer1"], k=3, **QUICK).predict(new)


def test_breast_tumours_without_proteins_go_to_the_groups_of_their_class():
    layers, samples, _ = read_set(real_path("layers", "breast_partial"))
    known, others = (samples.index[samples["split"] == part] for part in ("train", "test"))
    result = subtyper.run(layers, keep_samples=list(known), k=3, **QUICK)
    table = result.predict({name: layers[name].matrix.loc[others] for name in ("mrna", "mirna")})
    assert adjusted_rand_score(samples["label"][others], table["cluster"]) > 0.75
