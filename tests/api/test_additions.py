"""Jobs that are kept with an analysis: the agreement of other methods, predictions and validations."""

import numpy as np
import pandas as pd
import pytest

from tests.api.client import everything, expect, refusal, three_groups

BOTH = three_groups(75, 30)
FIRST, SECOND = BOTH.iloc[:30], BOTH.iloc[30:].rename(index=lambda name: f"qqnew{name}")
CLINICAL = pd.DataFrame(
    {
        "qqserology": ["qqpositive", "qqnegative", "qqnegative"] * 15,
        "mrn": 7_310_000 + np.arange(45) % 3 * 1000 + np.arange(45),
    },
    SECOND.index,
)


@pytest.fixture
def analysis(user):
    return user.analyse(user.upload(FIRST))


def found(secrets, answers):
    return [(route, secret) for route, text in answers.items() for secret in secrets if secret in text]


def test_the_agreement_is_one_job_and_reaches_the_link_and_the_report(site, user, stranger, analysis):
    path = f"/analyses/{analysis['id']}"
    refusal(403, stranger.post(f"{path}/agreement"))
    expect(204, user.delete(f"/datasets/{analysis['dataset_id']}"))
    assert "methods_by_group" not in stranger.get(f"{path}/contents").text
    first = expect(202, user.post(f"{path}/agreement"))
    assert user.add(analysis, "agreement")["id"] == first["id"]
    assert len(expect(200, stranger.get(f"{path}/tables/methods_by_group?k=3"))["rows"]) == 3
    assert "Gaussian mixture" in stranger.get(f"{path}/files/report.html").text
    assert [job["id"] for job in expect(200, user.get("/analyses"))] == [analysis["id"]]
    refusal(404, user.get(f"/analyses/{first['id']}"))

    before = set((site.data_dir / "results").iterdir())
    expect(204, user.delete(path))
    refusal(404, user.get(f"/additions/{first['id']}"))
    assert len(before - set((site.data_dir / "results").iterdir())) == 2


def test_a_prediction_is_kept_for_the_owner_until_it_is_shared_or_deleted(user, stranger, analysis):
    path, dataset = f"/analyses/{analysis['id']}", user.upload(SECOND.iloc[:1].T, like=analysis["id"])
    assert refusal(422, user.post(f"{path}/predictions", json={"dataset_id": dataset["id"], "k": 9}))["code"] == "bad_k"
    job = user.add(analysis, "predictions", dataset_id=dataset["id"], k=3)
    expect(204, user.delete(f"/datasets/{dataset['id']}"))
    addition = f"/additions/{job['id']}"
    (row,) = expect(200, user.get(f"{addition}/assignments"))["rows"]
    assert row["cluster"] == expect(200, user.get(f"{path}/tables/assignments?k=3"))["rows"][0]["cluster"]
    assert row["sample"] in user.get(f"{path}/files/report.html").text

    assert expect(200, stranger.get(f"{path}/additions")) == []
    assert row["sample"] not in stranger.get(f"{path}/files/report.html").text
    refusal(403, stranger.get(f"{addition}/assignments"))
    refusal(403, stranger.patch(addition, json={"shared": True}))
    expect(200, user.patch(addition, json={"shared": True}))
    assert expect(200, stranger.get(f"{addition}/assignments"))["rows"] == [row]

    path = f"/analyses/{expect(200, user.post(f'{path}/link'))['id']}"
    refusal(404, stranger.get(f"{addition}/assignments"))
    (job,) = expect(200, user.get(f"{path}/additions"))
    expect(204, user.delete(f"/additions/{job['id']}"))
    refusal(404, user.get(f"{path}/tables/predictions"))


def test_a_second_cohort_is_validated_and_its_annotations_can_be_withheld(user, stranger, analysis):
    path = f"/analyses/{analysis['id']}"
    job = user.add(analysis, "validations", dataset_id=user.upload(SECOND, CLINICAL)["id"], k=3, name="Second")
    rows = expect(200, user.get(f"{path}/tables/validation"))["rows"]
    assert [(row["cohort"], row["n"], row["replicates"]) for row in rows] == [("Second", 15, True)] * 3
    assert expect(200, user.get(f"{path}/contents"))["carried"] == ["qqserology"]
    assert found(["qqnew", "qqserology"], everything(stranger, analysis)) == []

    expect(200, user.patch(f"/additions/{job['id']}", json={"shared": True}))
    assert "qqpositive" in stranger.get(f"{path}/figures/validation_annotation").text
    expect(200, user.patch(path, json={"display": {"hidden": ["qqserology"]}}))
    answers = everything(stranger, analysis)
    answers["assignments"] = stranger.get(f"/additions/{job['id']}/assignments").text
    assert "qqnew" in answers["assignments"]
    assert found(["qqserology", "qqpositive", "7311001"], answers) == []


def test_a_cohort_that_cannot_be_matched_fails_with_the_reason_and_harms_nothing(user, analysis):
    path, request = f"/analyses/{analysis['id']}", {"dataset_id": user.upload(SECOND.add_prefix("other"))["id"]}
    for _ in range(2):
        job = user.wait(expect(202, user.post(f"{path}/validations", json=request)), "additions")
        assert job["error"]["code"] == "features_unmatched"
    assert expect(200, user.get(f"{path}/additions")) == [job]
    expect(200, user.get(f"{path}/contents"))
