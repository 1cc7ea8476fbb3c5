"""The routes of a finished analysis."""

import io
import zipfile

import pandas as pd
import pytest

from subtyper.jobs.requests.paging import TableQuery, page_of
from tests.api.client import QUICK, User, expect, files_near, refusal, three_groups


@pytest.fixture(scope="module")
def owner(site):
    with User(site) as user:
        yield user


@pytest.fixture(scope="module")
def analysis(owner):
    """The path of a finished analysis."""
    frame = three_groups()
    clinical = pd.DataFrame({"truth": [f"kind {number % 3}" for number in range(30)]}, frame.index)
    files = {"file": ("table.csv", frame.to_csv()), "annotations": ("clinical.csv", clinical.to_csv())}
    return f"/analyses/{owner.analyse(expect(201, owner.post('/datasets', files=files)))['id']}"


def test_everything_in_the_contents_can_be_fetched(owner, analysis):
    contents = expect(200, owner.get(f"{analysis}/contents"))
    assert contents["annotations"] == ["truth"]
    assert min(len(contents[part]) for part in ("figures", "tables", "files")) > 3
    for figure in contents["figures"]:
        assert set(expect(200, owner.get(f"{analysis}/figures/{figure['name']}?k=3"))) == {"data", "layout"}
    for table in contents["tables"]:
        assert expect(200, owner.get(f"{analysis}/tables/{table['name']}?k=3"))["columns"]
    for name in contents["files"]:
        response = owner.get(f"{analysis}/files/{name}")
        assert response.headers["content-disposition"] == f'attachment; filename="{name}"', response.text
    assert expect(200, owner.get(f"{analysis}/findings")) == []
    archive = zipfile.ZipFile(io.BytesIO(owner.get(f"{analysis}/archive").content))
    assert {"report.html", "assignments.csv", "spec.json"} <= set(archive.namelist())


def test_all_that_is_asked_for_at_a_k_is_at_that_k_and_named_so(owner, analysis):
    assert expect(200, owner.get(f"{analysis}/result"))["best_k"] != 4
    rows = expect(200, owner.get(f"{analysis}/tables/assignments?k=4"))["rows"]
    clusters = [row["cluster"] for row in rows]
    assert clusters == [row["k4"] for row in rows]
    csv, workbook, archive = (
        owner.get(f"{analysis}/{route}?k=4") for route in ("files/assignments.csv", "files/tables.xlsx", "archive")
    )
    names = [response.headers["content-disposition"].split('"')[1] for response in (csv, workbook, archive)]
    assert names == ["assignments_k4.csv", "tables_k4.xlsx", "subtyper_k4.zip"]
    assert pd.read_csv(io.BytesIO(csv.content))["cluster"].tolist() == clusters
    assert pd.read_excel(io.BytesIO(workbook.content), "assignments")["cluster"].tolist() == clusters
    zipped = zipfile.ZipFile(io.BytesIO(archive.content))
    assert zipped.read("assignments_k4.csv") == csv.content
    assert set(pd.read_csv(zipped.open("markers_k4.csv"))["cluster"]) == {1, 2, 3, 4}
    for route in ("archive", "code", "files/markers.csv"):
        assert refusal(422, owner.get(f"{analysis}/{route}?k=9"))["code"] == "bad_k"


def test_the_list_gives_the_verdict_the_sizes_and_the_options_that_differ(owner, stranger, analysis):
    (listed,) = (job for job in expect(200, owner.get("/analyses")) if analysis.endswith(job["id"]))
    result = expect(200, owner.get(f"{analysis}/result"))
    assert listed["summary"]["verdict"] == result["verdict"]
    assert (listed["summary"]["sizes"], listed["changed_options"]) == (result["sizes"][str(result["k"])], QUICK)
    assert expect(200, stranger.get(analysis))["summary"] is None


def test_a_search_puts_an_exact_match_first():
    frame = pd.DataFrame({"feature": ["ATM", "TP53", None, "T", "KRAS"], "fdr": [0.1, 0.2, 0.3, 0.4, 0.5]})

    def found(**query):
        return [row["feature"] for row in page_of(frame, TableQuery(search="t", **query))["rows"]]

    assert found() == ["T", "TP53", "ATM"]
    assert found(sort="fdr") == ["T", "ATM", "TP53"]


def test_a_table_sorts_searches_and_pages(owner, analysis):
    def markers(**query):
        return expect(200, owner.get(f"{analysis}/tables/markers", params={"k": 3} | query))

    whole = markers(sort="fdr", descending=True)
    rates = [row["fdr"] for row in whole["rows"]]
    assert rates == sorted(rates, reverse=True)
    assert markers(sort="fdr", descending=True, offset=2, limit=3) == whole | {"rows": whole["rows"][2:5]}
    name = whole["rows"][0]["feature"]
    assert {row["feature"][: len(name)] for row in markers(search=name.upper())["rows"]} == {name}
    assert markers(search="(.*")["total"] == 0
    assert [row["cluster"] for row in markers(per_cluster=1)["rows"]] == [1, 2, 3]
    assert markers(cluster=2)["rows"] == [row for row in markers()["rows"] if row["cluster"] == 2]


def test_new_samples_are_assigned_and_their_file_is_not_kept(site, owner, analysis):
    new = three_groups(36).iloc[30:, ::-1]
    assigned = expect(200, owner.post(f"{analysis}/predict", files={"file": ("new.csv", new.to_csv())}, data={"k": 3}))
    known = pd.read_csv(io.StringIO(owner.get(f"{analysis}/files/assignments.csv").text))["k3"]
    assert [row["cluster"] for row in assigned["rows"]] == known[:6].tolist()
    assert pd.read_csv(io.StringIO(assigned["csv"]))["sample"].tolist() == new.index.tolist()
    assert "new.csv" not in {path.name for path in files_near(site)}


def test_one_group_is_reclustered(owner, analysis):
    job = expect(202, owner.post(f"{analysis}/recluster", json={"k": 3, "cluster": 2}))
    whole = pd.read_csv(io.StringIO(owner.get(f"{analysis}/files/assignments.csv").text))
    part = pd.read_csv(io.StringIO(owner.outcome(job)["labels"]))
    assert part["sample"].tolist() == whole.loc[whole["k3"] == 2, "sample"].tolist()


def test_a_group_of_specimens_is_reclustered_with_its_replicates(user):
    job = user.analyse(expect(201, user.post("/examples/cloves")), {"method": "mwa", "k": 2, "nulls": 0})
    size = expect(200, user.get(f"/analyses/{job['id']}/result"))["sizes"]["2"][0]
    again = expect(202, user.post(f"/analyses/{job['id']}/recluster", json={"k": 2, "cluster": 1}))
    assert len(again["spec"]["keep_samples"]) > size
    assert len(user.outcome(again)["labels"].splitlines()) == size + 1


def test_every_mistake_gets_the_one_error_shape(owner, analysis):
    as_json = {"content-type": "application/json"}
    for status, response in [
        (404, owner.get("/nothing")),
        (404, owner.get("/analyses/%00")),
        (404, owner.post("/examples/nothing")),
        (404, owner.get(f"{analysis}/figures/nothing")),
        (404, owner.get(f"{analysis}/tables/nothing")),
        (404, owner.get(f"{analysis}/files/nothing.csv")),
        (405, owner.put("/analyses")),
        (413, owner.post("/analyses", content=b" " * 9 * 2**20, headers=as_json)),
        (413, owner.post("/analyses", content=iter([b" " * 2**20] * 9), headers=as_json)),
        (422, owner.get(f"{analysis}/figures/heatmap?k=30")),
        (422, owner.get(f"{analysis}/tables/markers?sort=nothing")),
        (422, owner.post(f"{analysis}/recluster", json={"k": 2, "cluster": 3})),
        (422, owner.post("/analyses", content=b"{", headers=as_json)),
        (422, owner.post("/analyses", data={"dataset_id": "x"})),
        (422, owner.patch(analysis, content=rb'{"name": "\ud800"}', headers=as_json)),
        (422, owner.patch(analysis, json={"name": "a\x00"})),
        (422, owner.post("/datasets", files={"table": ("a.csv", b"a")})),
        (422, owner.post("/datasets", files={"file": ("a.csv", b"a")}, data={"samples_in": "both"})),
    ]:
        refusal(status, response)
