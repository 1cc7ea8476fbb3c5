"""What a link carries. An annotation that the owner takes out is in nothing that the link can reach."""

import numpy as np
import pandas as pd
import pytest

from tests.api.client import QUICK, User, everything, expect, refusal, three_groups

HIDDEN = ["qqserology", "qqplate", "qqconsent"]
SECRETS = [*HIDDEN, "qqpositive", "qqnegative", "qqtray", "qqgiven", "7310004"]


@pytest.fixture(scope="module")
def owner(site):
    with User(site) as user:
        yield user


@pytest.fixture(scope="module")
def analysis(owner):
    """The annotations follow the groups, so that figures and warnings would name them."""
    frame, group = three_groups(36), np.arange(36) % 3
    columns = {
        "qqserology": np.where(group == 0, "qqpositive", "qqnegative"),
        "qqplate": [f"qqtray{number // 18}" for number in range(36)],
        "mrn": 7_310_000 + 1000 * group + np.arange(36) // 3,
        "stage": np.array(["I", "II", "III"])[group],
    }
    files = {
        "file": ("table.csv", frame.assign(qqconsent="qqgiven").to_csv()),
        "annotations": ("clinical.csv", pd.DataFrame(columns, frame.index).to_csv()),
    }
    dataset = expect(201, owner.post("/datasets", files=files, data={"as_annotation": "qqconsent"}))
    options = {"nulls": 19, "batch": "qqplate", "keep_where": {"qqconsent": ["qqgiven"]}}
    return owner.analyse(dataset, QUICK | options)


def test_what_the_owner_takes_out_is_in_no_answer_to_the_link(owner, stranger, analysis):
    path = f"/analyses/{analysis['id']}"
    contents = expect(200, owner.get(f"{path}/contents"))
    assert {"qqserology", "qqplate", "stage"} <= set(contents["carried"])
    assert "mrn" not in contents["carried"]
    assert list(contents["identifiers"]) == ["mrn"]
    assert "qqpositive" in stranger.get(f"{path}/figures/heatmap?k=3").text

    refusal(403, stranger.patch(path, json={"display": {"hidden": HIDDEN}}))
    assert "nothing" in refusal(422, owner.patch(path, json={"display": {"hidden": ["nothing"]}}))["message"]
    expect(200, owner.patch(path, json={"display": {"hidden": HIDDEN}}))
    answers = everything(stranger, analysis)
    answers["/predict"] = stranger.post(f"{path}/predict", files={"file": ("new.csv", three_groups(6).to_csv())}).text
    assert [(route, secret) for route, text in answers.items() for secret in SECRETS if secret in text] == []
    assert "stage" in answers["/figures/heatmap?k=3"]
    for name in ("qqserology", "mrn"):
        assert stranger.get(f"{path}/figures/annotation", params={"annotation": name}).is_client_error
    assert set(expect(200, owner.get(f"{path}/contents"))["hidden"]) == set(HIDDEN)

    expect(200, owner.patch(path, json={"display": {"hidden": [], "identifiers": ["mrn"]}}))
    assert {"mrn", "qqserology"} <= set(expect(200, stranger.get(f"{path}/contents"))["carried"])


def test_a_rerun_and_a_subgroup_keep_the_name_and_what_is_hidden(owner, stranger, analysis):
    path, display = f"/analyses/{analysis['id']}", {"hidden": ["qqserology"], "names": {"3": {"2": "Immune"}}}
    expect(200, owner.patch(path, json={"name": "Tumours", "display": display}))
    request = {"dataset_id": analysis["dataset_id"], "spec": QUICK, "rerun_of": analysis["id"]}
    refusal(403, stranger.post("/analyses", json=request))
    rerun = expect(202, owner.post("/analyses", json=request))
    subgroup = expect(202, owner.post(f"{path}/recluster", json={"k": 3, "cluster": 2}))
    assert (rerun["name"], subgroup["name"]) == ("Tumours", "Tumours: Immune")
    for job in (rerun, subgroup):
        assert (job["display"]["hidden"], job["display"]["names"]) == (["qqserology"], {})


def test_the_groups_names_reach_figures_and_files_and_outlast_other_changes(owner, stranger, analysis):
    path = f"/analyses/{analysis['id']}"
    expect(200, owner.patch(path, json={"display": {"names": {"3": {"2": "Immune"}}}}))
    expect(200, owner.patch(path, json={"display": {"hidden": []}}))
    for route in ("figures/heatmap", "tables/markers", "files/assignments.csv", "files/report.html", "code"):
        assert "Immune" in stranger.get(f"{path}/{route}?k=3").text, route
    assert "Immune" not in stranger.get(f"{path}/files/assignments.csv?k=2").text
