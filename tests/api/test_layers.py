"""Several omics layers, from a study's files to new samples."""

import io
import re

import pandas as pd
import pytest

import subtyper
from tests.api.client import QUICK, User, everything, expect, refusal, two_layers

LAYERS = two_layers()
CLINICAL = pd.DataFrame({"qqserology": ["qqpositive", "qqnegative", "qqnegative"] * 10}, LAYERS["mrna"].index)


@pytest.fixture(scope="module")
def owner(site):
    with User(site) as user:
        yield user


@pytest.fixture(scope="module")
def study(owner):
    files = [("file", (f"study/{name}.csv", frame.to_csv())) for name, frame in LAYERS.items()]
    return expect(201, owner.post("/datasets", files=[*files, ("annotations", ("clinical.csv", CLINICAL.to_csv()))]))


@pytest.fixture(scope="module")
def layers(owner, study):
    return expect(201, owner.post(f"/datasets/{study['id']}/layers"))


@pytest.fixture(scope="module")
def analysis(owner, layers):
    return owner.analyse(layers, QUICK | {"nulls": 19})


def test_a_folder_offers_its_layers_and_each_is_taken_once(owner, study, layers):
    assert study["preview"]["reading"]["layers"] == ["mrna", "protein"]
    shapes = [(layer["name"], layer["layer_name"], layer["n_samples"], layer["n_features"]) for layer in layers]
    assert shapes == [("study: mrna", "mrna", 30, 12), ("study: protein", "protein", 27, 8)]
    path = f"/datasets/{study['id']}/layers"
    assert expect(201, owner.post(path, json={"names": ["protein"]})) == layers[1:]
    assert "mrna and protein" in refusal(422, owner.post(path, json={"names": ["mirna"]}))["message"]
    assert refusal(422, owner.post(f"/datasets/{owner.upload()['id']}/layers"))["code"] == "no_layers"


def test_a_layer_that_is_read_again_stays_that_layer(user, layers):
    again = expect(201, user.post(f"/datasets/{layers[1]['id']}/reading", data={"set_aside": "protein0"}))
    assert (again["name"], again["layer"], again["n_features"]) == ("study: protein", "protein", 7)


def test_the_overlap_is_shown_before_the_run(owner, layers):
    request = {"dataset_ids": [layer["id"] for layer in layers], "layer_names": ["rna", "rppa"]}
    overlap = expect(200, owner.post("/overlap", json=request))
    assert overlap["patterns"] == [{"layers": ["rna", "rppa"], "samples": 27}, {"layers": ["rna"], "samples": 3}]


def test_layers_give_what_python_gives(owner, analysis):
    assert (analysis["name"], analysis["dataset_names"], analysis["dataset_id"]) == ("study", list(LAYERS), None)
    result = expect(200, owner.get(f"/analyses/{analysis['id']}/result"))
    expected = subtyper.run(LAYERS, **QUICK | {"nulls": 19}).summary()
    assert (result["layers"], result["k"], result["table"]) == (list(LAYERS), 3, expected["table"])


def test_a_mistake_in_the_layers_is_refused_before_queueing(owner, layers):
    ids = [layer["id"] for layer in layers]
    for request, named in [
        ({}, "dataset_id"),
        ({"dataset_id": ids[0], "dataset_ids": ids}, "dataset_id"),
        ({"dataset_ids": ids, "layer_names": ["a", "a"]}, "different names"),
        ({"dataset_ids": ids, "layer_names": ["a:b", "c"]}, "colon"),
        ({"dataset_ids": ids, "spec": {"layer_weights": {"mirna": 2}}}, "mirna"),
    ]:
        assert named in refusal(422, owner.post("/analyses", json=request))["message"]


def test_a_subgroup_keeps_the_layers(owner, analysis):
    path = f"/analyses/{analysis['id']}"
    subgroup = expect(202, owner.post(f"{path}/recluster", json={"k": 3, "cluster": 2}))
    whole, part = (pd.read_csv(io.StringIO(owner.outcome(job)["labels"])) for job in (analysis, subgroup))
    assert subgroup["dataset_names"] == list(LAYERS)
    assert part["sample"].tolist() == whole.loc[whole["k3"] == 2, "sample"].tolist()


def test_new_samples_need_only_some_of_the_layers(owner, analysis):
    path, new = f"/analyses/{analysis['id']}", two_layers(39)["protein"].iloc[30:]
    known = [row["k3"] for row in expect(200, owner.get(f"{path}/tables/assignments"))["rows"]][:6]
    files = {"file": ("new.csv", new.T.to_csv())}
    assert refusal(422, owner.post(f"{path}/predict", files=files))["code"] == "unknown_layer"
    at_once = expect(200, owner.post(f"{path}/predict", files=files, data={"layer": "protein"}))
    assert [row["cluster"] for row in at_once["rows"]] == known

    dataset = owner.upload(new.T, name="protein.csv", like=analysis["id"], layer="protein")
    kept = owner.add(analysis, "predictions", dataset_id=dataset["id"])
    assert expect(200, owner.get(f"/additions/{kept['id']}/assignments")) == at_once


def test_a_hidden_annotation_is_in_no_layer_of_the_link(owner, stranger, analysis):
    path = f"/analyses/{analysis['id']}"
    assert "qqpositive" in stranger.get(f"{path}/figures/heatmap").text
    expect(200, owner.patch(path, json={"display": {"hidden": ["qqserology"]}}))
    assert [route for route, text in everything(stranger, analysis).items() if re.search("qqsero|qqposi", text)] == []


def test_a_hidden_batch_of_one_layer_is_not_named_to_the_link(owner, stranger, layers):
    request = {
        "dataset_ids": [layer["id"] for layer in layers],
        "spec": QUICK | {"layer_options": {"protein": {"batch": "qqserology"}}},
        "display": {"hidden": ["qqserology"]},
    }
    job = owner.wait(expect(202, owner.post("/analyses", json=request)))
    for route in "", "/result", "/code", "/files/spec.json", "/files/report.html":
        assert "qqsero" not in stranger.get(f"/analyses/{job['id']}{route}").raise_for_status().text, route


def test_the_example_of_layers_is_repeated_under_its_own_name(user):
    example = expect(201, user.post("/examples/adrenocortical"))
    layers = expect(201, user.post(f"/datasets/{example['id']}/layers", json={"names": ["mirna", "protein"]}))
    python = expect(200, user.get(f"/analyses/{user.analyse(layers)['id']}/code"))["python"]
    assert "'protein': examples.load('adrenocortical', sheet='protein')" in python
