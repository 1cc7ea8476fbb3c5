"""The code that the server shows is run, in a folder with only the files that the user gave."""

import json
import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import subtyper
from subtyper.cli import main
from tests.api.client import QUICK, expect, three_groups, two_layers
from tests.api.test_choices import ENDPOINT, GMT, follow_up
from tests.services import program

SITES = pd.DataFrame({"site": ["a=1", "b", "b", "c", "c"] * 6, "ward": ["x", "y"] * 15}, three_groups().index)
AWKWARD = {
    "method": "pwsc", "polynomial": [0.1, -0.01, 1], "keep_where": {"site": ["a=1", "b"]}, "keep_controls": True,
    "drop_samples": ["patient1x"], "indices": [], "sample_fraction": 0.7, "transform": "presence",
}  # fmt: skip


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upload(user, tables, annotations=None, **options):
    fields = []
    for field, given in ("file", tables), ("annotations", annotations or {}):
        for name, frame in given.items():
            Path(name).parent.mkdir(exist_ok=True)
            frame.to_csv(name)
            fields.append((field, (name, frame.to_csv())))
    return expect(201, user.post("/datasets", files=fields, data=options))


def one_file(user):
    counts = three_groups().clip(lower=0).round()
    return upload(user, {"my 'data'.csv": counts}, {"sites.csv": SITES}, samples_in="rows"), AWKWARD


def several_files(user):
    return upload(user, {"sites.csv": SITES, "counts.csv": three_groups()}), {"keep_where": {"site": ["b", "c"]}}


def folder(user):
    return upload(user, {"study/sites.csv": SITES, "study/counts.csv": three_groups()}), {"batch": "ward"}


def reread_example(user):
    dataset = expect(201, user.post("/examples/iris"))
    correction = {"as_annotation": (None, dataset["preview"]["corner"]["features"][2])}
    return expect(200, user.put(f"/datasets/{dataset['id']}/reading", files=correction)), {}


def layers_of_a_study(user):
    tables = {f"study/{name}.csv": frame for name, frame in two_layers().items()}
    study = upload(user, tables, {"sites.csv": SITES})
    return expect(201, user.post(f"/datasets/{study['id']}/layers")), {"layer_weights": {"protein": 2}}


def layers_read_in_two_ways(user):
    mrna, protein = two_layers().values()
    first = upload(user, {"mrna.csv": mrna}, {"sites.csv": SITES})
    return [first, upload(user, {"protein.csv": protein.T}, samples_in="columns")], {"drop_where": {"site": ["a=1"]}}


def saved_by(kind, code):
    """The files that the code saves, by name."""
    if kind == "curl":
        program("curl")
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        subprocess.run(["sh", "-e", "-c", code], env={"PATH": path}, check=True, capture_output=True)
        zipfile.main(["-e", "results.zip", "results"])
    elif kind == "python":
        exec(code, {})
    else:
        main(shlex.split(code)[1:], standalone_mode=False)
    Path("results").rename(kind)
    return {path.name: path for path in Path(kind).iterdir()}


@pytest.mark.parametrize(
    "given", [one_file, several_files, folder, reread_example, layers_of_a_study, layers_read_in_two_ways]
)
def test_the_code_repeats_the_analysis_at_the_chosen_k_after_its_datasets_have_gone(user, given):
    dataset, options = given(user)
    path = f"/analyses/{user.analyse(dataset, QUICK | options)['id']}"
    expect(200, user.patch(path, json={"display": {"names": {"4": {"1": "Largest $HOME"}}}}))
    for each in expect(200, user.get("/datasets")):
        expect(204, user.delete(f"/datasets/{each['id']}"))
    expected = user.get(f"{path}/files/assignments.csv?k=4").content
    assert b"Largest $HOME" in expected
    for kind, code in expect(200, user.get(f"{path}/code?k=4")).items():
        saved = saved_by(kind, code)
        assert saved["assignments_k4.csv"].read_bytes() == expected, kind
        assert subtyper.Spec(**json.loads(saved["spec.json"].read_bytes())) == subtyper.Spec(**QUICK | options)


def test_the_code_repeats_what_was_chosen_and_added_afterwards(user):
    job = user.analyse(upload(user, {"table.csv": three_groups(30, 40)}, {"clinical.csv": follow_up()}))
    path, sets = f"/analyses/{job['id']}", Path("my sets.gmt")
    sets.write_text(GMT)
    expect(200, user.patch(path, json={"display": {"survival": [ENDPOINT], "adjust_for": ["weight"]}}))
    expect(200, user.post(f"{path}/gene-sets", files={"file": (sets.name, GMT)}))
    user.add(job, "agreement")
    for kind, code in expect(200, user.get(f"{path}/code?k=3")).items():
        saved = saved_by(kind, code)
        for name in "cox", "enrichment", "methods_by_group":
            assert saved[f"{name}_k3.csv"].read_bytes() == user.get(f"{path}/files/{name}.csv?k=3").content, (
                kind,
                name,
            )
