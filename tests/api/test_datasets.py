"""Uploading, reading and deleting datasets."""

import io
import json
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import mmwrite
from scipy.sparse import coo_array

from subtyper.jobs.requests.intake import Upload
from tests.api.client import expect, files_near, refusal, three_groups
from tests.services import wait_for


def test_an_upload_is_read_again_with_other_options_and_more_annotations(user):
    dataset = user.upload()
    flipped = expect(201, user.post(f"/datasets/{dataset['id']}/reading", files={"samples_in": (None, "columns")}))
    assert (flipped["n_samples"], flipped["n_features"]) == (12, 30)
    sites = pd.DataFrame({"hospital": ["a", "b"] * 15}, three_groups().index).to_csv()
    more = expect(201, user.post(f"/datasets/{dataset['id']}/reading", files={"annotations": ("sites.csv", sites)}))
    assert more["preview"]["reading"]["annotation_files"] == ["sites.csv"]
    assert [row["id"] for row in expect(200, user.get("/datasets"))] == [more["id"], flipped["id"], dataset["id"]]


def test_replicates_are_previewed_under_the_options_given(user):
    dataset = expect(201, user.post("/examples/cloves"))
    path = f"/datasets/{dataset['id']}/replicates"
    assert expect(200, user.post(path, json={}))["n_specimens"] == dataset["preview"]["replicates"]["n_specimens"]
    assert expect(200, user.post(path, json={"replicates": "none"})) is None
    assert "nothing" in refusal(422, user.post(path, json={"replicates": "nothing"}))["message"]
    refusal(422, user.post(path, content=rb'{"replicates": "\ud800"}', headers={"content-type": "application/json"}))


def test_the_files_of_a_study_come_in_one_upload(user):
    clinical = pd.DataFrame({"hospital": ["a", "b"] * 15}, three_groups().index)
    files = [("file", ("clinical.csv", clinical.to_csv())), ("file", ("counts.csv", three_groups().to_csv()))]
    dataset = expect(201, user.post("/datasets", files=files))
    assert (dataset["name"], dataset["n_features"]) == ("counts.csv and 1 more", 12)
    assert "hospital" in json.dumps(dataset["preview"])
    curl = expect(200, user.get(f"/analyses/{user.analyse(dataset)['id']}/code"))["curl"]
    assert curl.count("file=@") == 2


@pytest.mark.parametrize("name", ["../../up.csv", "C:\\data\\β 1.csv", "..", "x" * 400 + ".csv", "a:b?.csv"])
def test_any_file_name_is_stored_inside_its_dataset(site, user, name):
    before = files_near(site)
    expect(201, user.post("/datasets", files={"file": (name, three_groups().to_csv())}))
    added = [path for path in files_near(site) - before if path.parent.name == "files"]
    assert [path.parents[3] for path in added] == [site.data_dir / "datasets"]


def test_deleting_removes_the_files(site, user):
    def stored():
        return {path for part in ("datasets", "results") for path in (site.data_dir / part).iterdir()}

    before = stored()
    dataset = user.upload()
    job = user.analyse(dataset)
    assert len(stored() - before) == 2
    expect(204, user.delete(f"/datasets/{dataset['id']}"))
    assert user.status(job)["dataset_id"] is None
    expect(200, user.get(f"/analyses/{job['id']}/figures/heatmap"))
    expect(200, user.get(f"/analyses/{job['id']}/code"))
    expect(204, user.delete(f"/analyses/{job['id']}"))
    assert stored() == before
    refusal(404, user.get(f"/analyses/{job['id']}/figures/heatmap"))
    if psutil.LINUX:
        wait_for(
            lambda: not [file for file in mapped_files(site) if "deleted" in file and str(site.data_dir) in file], 30
        )


def mapped_files(site):
    lines = []
    for process in site.api.family():
        with suppress(FileNotFoundError, ProcessLookupError):
            lines += Path(f"/proc/{process.pid}/maps").read_text().splitlines()
    return lines


@pytest.mark.parametrize("content", [b"", b"\x00\xff" * 50, b"sample,a,b\nx,1,2\ny,12..5,3\nz,2,2\n", b"\x1f\x8b\x08x"])
def test_a_bad_file_is_refused_and_nothing_is_kept(site, user, content):
    assert refusal(422, user.post("/datasets", files={"file": ("bad.csv", content)}))["code"] != "reader_error"
    assert "bad.csv" not in {path.name for path in files_near(site)}


def test_a_corrected_reading_keeps_the_address_and_the_example_and_spares_earlier_analyses(user, stranger):
    dataset = expect(201, user.post("/examples/iris"))
    path, earlier = f"/datasets/{dataset['id']}", user.analyse(dataset)
    correction = {"as_annotation": (None, dataset["preview"]["corner"]["features"][0])}
    refusal(403, stranger.put(f"{path}/reading", files=correction))
    refusal(422, user.put(f"{path}/reading", files={"id_column": (None, "no such column")}))
    assert expect(200, user.get(path))["n_features"] == 4

    expect(200, user.put(f"{path}/reading", files=correction))
    (listed,) = expect(200, user.get("/datasets"))
    assert (listed["id"], listed["example"], listed["n_features"]) == (dataset["id"], "iris", 3)
    assert user.analyse(dataset)["summary"]["n_features"] == 3
    subgroup = expect(202, user.post(f"/analyses/{earlier['id']}/recluster", json={"k": 2, "cluster": 1}))
    assert user.wait(subgroup)["summary"]["n_features"] == 4


def test_attached_files_are_listed_removed_and_replaced(user):
    def table(name, column):
        return ("annotations", (name, pd.DataFrame({column: ["a", "b"] * 15}, three_groups().index).to_csv()))

    files = [("file", ("table.csv", three_groups().to_csv())), table("a.csv", "hospital"), table("b.csv", "diet")]
    path = f"/datasets/{expect(201, user.post('/datasets', files=files))['id']}/reading"
    changed = expect(200, user.put(path, data={"remove_annotations": "a.csv"}, files=[table("a.csv", "ward")]))
    assert (changed["files"], changed["annotation_files"]) == (["table.csv"], ["b.csv", "a.csv"])
    assert [column["name"] for column in changed["preview"]["annotations"]] == ["diet", "ward"]
    assert "b.csv" in refusal(422, user.put(path, files={"remove_annotations": (None, "c.csv")}))["message"]
    assert "No table" in refusal(422, user.put(path, files={"remove_files": (None, "table.csv")}))["message"]


@given(st.lists(st.text("ab./\\:", max_size=8), min_size=1, max_size=5))
def test_every_file_of_a_drop_is_kept_inside_its_dataset(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("drop")
    (content := folder / "content").touch()
    for name in names:
        Upload(folder).add_file(name, content)
    assert len(Upload(folder).files()) == len(names)


def test_a_folder_of_more_than_a_thousand_samples_becomes_one_matrix(user):
    counts = (three_groups(1100, 6).abs() * 10).round().astype(int)
    files = [("file", (f"run/{sample}.txt", row.to_csv(sep="\t", header=False))) for sample, row in counts.iterrows()]
    dataset = expect(201, user.post("/datasets", files=files))
    assert (dataset["name"], dataset["n_samples"], dataset["n_features"]) == ("run", 1100, 6)


def test_a_form_that_is_cut_short_is_refused_and_leaves_nothing(site, user):
    whole = user.build_request("POST", "/datasets", files={"file": ("table.csv", three_groups().to_csv())})
    headers, body = {"content-type": whole.headers["content-type"]}, whole.read()
    for damaged in body[:-500], b"text", body.replace(b' name="file";', b""):
        assert refusal(400, user.post("/datasets", content=damaged, headers=headers))["code"] == "bad_request"
    refusal(413, user.post("/datasets", files={"missing": (None, "x" * 9 * 2**20)}))
    assert expect(200, user.get("/datasets")) == []
    wait_for(lambda: not list((site.data_dir / "scratch").glob("draft-*")))


def test_a_question_about_a_file_comes_with_its_answers(user):
    matrix = io.BytesIO()
    mmwrite(matrix, coo_array(three_groups().to_numpy()))
    files = {"file": ("without_ids.mtx", matrix.getvalue())}
    answers = refusal(422, user.post("/datasets", files=files))["answers"]
    read = [expect(201, user.post("/datasets", files=files, data=answer["options"])) for answer in answers]
    assert [dataset["n_samples"] for dataset in read] == [30, 12]


def test_a_line_of_the_picture_changes_its_role_by_its_name(user):
    dataset = user.upload()
    line = dataset["preview"]["picture"]["columns"][-1]
    changed = expect(200, user.put(f"/datasets/{dataset['id']}/reading", data={"set_aside": line["name"]}))
    roles = {each["name"]: each["role"] for each in changed["preview"]["picture"]["columns"]}
    assert (line["role"], roles[line["name"]], changed["n_features"]) == ("data", "set_aside", 11)


def test_numbers_too_large_to_work_with_are_refused_for_what_they_are(user):
    response = user.post("/datasets", files={"file": ("huge.csv", (three_groups() * 1e300).to_csv())})
    assert "values are too large" in refusal(413, response)["message"]
