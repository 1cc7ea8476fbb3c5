"""Submitting analyses and comparisons, and following them to their end."""

import io
import json

import httpx
import pandas as pd
import pytest

import subtyper
from tests.api.client import ENDLESS, QUICK, expect, refusal, three_groups
from tests.real_data import real_path


def test_a_script_with_no_cookie_gets_what_python_gets(site, user, tmp_path):
    def call(status, method, path, **arguments):
        return expect(status, httpx.request(method, f"{site.url}/api/v1{path}", timeout=180, **arguments))

    three_groups().to_csv(tmp_path / "table.csv")
    dataset = call(201, "POST", "/datasets", files={"file": ("table.csv", (tmp_path / "table.csv").read_bytes())})
    assert (dataset["n_samples"], dataset["n_features"]) == (30, 12)
    job = call(202, "POST", "/analyses", json={"dataset_id": dataset["id"], "spec": QUICK})
    assert user.wait(job)["status"] == "done"
    assert call(200, "GET", f"/analyses/{job['id']}")["progress"] == 1
    result = call(200, "GET", f"/analyses/{job['id']}/result")
    expected = subtyper.run(tmp_path / "table.csv", **QUICK).summary()
    assert (result["k"], result["table"]) == (expected["k"], expected["table"])


def test_an_example_runs_with_its_preset_and_events_follow_it(user):
    example = expect(200, user.get("/examples"))[0]
    dataset = expect(201, user.post(f"/examples/{example['name']}"))
    job = user.submit(dataset, dataset["spec"])
    with user.stream("GET", f"/analyses/{job['id']}/events") as stream:
        assert stream.headers["content-type"].startswith("text/event-stream")
        states = [json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:")]
    assert states[-1] == user.status(job)
    assert states[-1]["status"] == "done"
    assert [state["progress"] for state in states] == sorted(state["progress"] for state in states)
    assert example["name"] in expect(200, user.get(f"/analyses/{job['id']}/code"))["curl"]


def test_a_comparison_runs_over_two_datasets_of_one_name(user):
    ids = [user.upload(three_groups(seed=seed))["id"] for seed in (1, 2)]
    grid = {"specs": {"a": QUICK, "b": QUICK | {"linkage": "average"}}}
    job = expect(202, user.post("/comparisons", json={"dataset_ids": ids, "grid": grid}))
    ended = user.wait(job, "comparisons")
    assert (ended["status"], ended["dataset_ids"]) == ("done", ids), ended["error"]
    tables = expect(200, user.get(f"/comparisons/{job['id']}/result"))["tables"]
    assert "2. table.csv" in json.dumps(tables)
    for table in tables:
        saved = pd.read_csv(io.StringIO(user.get(f"/comparisons/{job['id']}/files/{table['name']}.csv").text))
        assert len(saved) == len(table["rows"])
    assert expect(200, user.get("/analyses")) == []
    refusal(404, user.get(f"/analyses/{job['id']}"))


@pytest.mark.parametrize("table", ["tcga_stad_mut_pwsc_like", "ravel_vaginal"])
def test_real_tables_go_from_upload_to_download(user, table):
    path = real_path("tables", table, "matrix.csv.gz")
    dataset = expect(201, user.post("/datasets", files={"file": (path.name, path.read_bytes())}))
    labels = user.outcome(user.submit(dataset, {"method": "pwsc", "resamples": 100, "nulls": 0}))["labels"]
    assert len(labels.splitlines()) == dataset["n_samples"] + 1


def test_an_unfinished_or_cancelled_analysis_has_no_result(user):
    job = user.submit(user.upload(three_groups(300)), ENDLESS)
    assert refusal(409, user.get(f"/analyses/{job['id']}/result"))["code"] == "not_finished"
    assert expect(200, user.post(f"/analyses/{job['id']}/cancel"))["status"] == "cancelled"
    assert refusal(409, user.get(f"/analyses/{job['id']}/archive"))["code"] == "no_result"


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ({"resample": 5}, "no option 'resample'"),
        ({"k": [5, 2]}, "range starts at 5"),
        ({"method": "magic"}, "'pwsc'"),
        ({"k": [2, 40]}, "40"),
        ({"batch": "hospital"}, "hospital"),
    ],
)
def test_a_bad_spec_is_refused_before_queueing(user, spec, named):
    response = user.post("/analyses", json={"dataset_id": user.upload()["id"], "spec": spec})
    assert named in refusal(422, response)["message"]
    assert expect(200, user.get("/analyses")) == []


def test_a_comparison_with_labels_that_one_dataset_lacks_is_refused_before_queueing(user):
    frame = three_groups()
    truth = pd.DataFrame({"truth": ["a", "b", "c"] * 10}, frame.index)
    files = {"file": ("known.csv", frame.to_csv()), "annotations": ("truth.csv", truth.to_csv())}
    ids = [expect(201, user.post("/datasets", files=files))["id"], user.upload()["id"]]
    response = user.post("/comparisons", json={"dataset_ids": ids, "grid": {"labels": "truth"}})
    assert "table.csv has no such annotation" in refusal(422, response)["message"]
    assert expect(200, user.get("/comparisons")) == []


def test_only_the_ratios_of_weights_matter_however_large_they_are(user):
    dataset, genes = user.upload(), three_groups().columns
    plain, huge = (user.submit(dataset, QUICK | {"weights": dict.fromkeys(genes, size)}) for size in (1, 1e308))
    assert user.outcome(huge)["labels"] == user.outcome(plain)["labels"]
