"""A user of the REST API, for tests and benchmarks."""

import io
import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import psutil

from tests.services import wait_for

QUICK = {"method": "consensus", "k": [2, 4], "resamples": 40, "nulls": 0}
LONG = QUICK | {"resamples": 8000, "nulls": 19}  # on long_table(), it has several stages and blocks
ENDLESS = QUICK | {"resamples": 50_000, "nulls": 9999}


def three_groups(n_samples=30, n_features=12, seed=0):
    """Simulated samples in rows, in the groups 0, 1, 2, 0, 1, 2, ..."""
    random = np.random.default_rng(seed)
    centres = random.normal(0, 4, (3, n_features))
    values = centres[np.arange(n_samples) % 3] + random.normal(size=(n_samples, n_features))
    samples = pd.Index([f"patient{number}x" for number in range(n_samples)], name="sample")
    return pd.DataFrame(values.round(3), samples, [f"gene{number}" for number in range(n_features)])


def two_layers(n_samples=30):
    """The same three groups in each. The last three samples lack the second layer."""
    protein = three_groups(n_samples, 8, seed=1).rename(columns=lambda name: name.replace("gene", "protein"))
    return {"mrna": three_groups(n_samples), "protein": protein.iloc[:-3]}


def long_table():
    """Groups that overlap, so that a lost or repeated draw would change the scores."""
    return three_groups(400) + np.random.default_rng(1).normal(0, 6, (400, 12)).round(3)


class User(httpx.Client):
    """Keeps its cookie, as a browser does."""

    def __init__(self, site, **options):
        super().__init__(base_url=f"{site.url}/api/v1", timeout=180, trust_env=False, **options)

    def upload(self, frame=None, annotations=None, name="table.csv", **fields):
        files = {"file": (name, (three_groups() if frame is None else frame).to_csv())}
        if annotations is not None:
            files["annotations"] = ("clinical.csv", annotations.to_csv())
        return expect(201, self.post("/datasets", files=files, data=fields))

    def submit(self, dataset, spec=QUICK):
        """A list of datasets is a list of layers."""
        data = (
            {"dataset_ids": [each["id"] for each in dataset]}
            if isinstance(dataset, list)
            else {"dataset_id": dataset["id"]}
        )
        return expect(202, self.post("/analyses", json=data | {"spec": spec}))

    def add(self, analysis, what, **body):
        """The finished addition."""
        job = self.wait(expect(202, self.post(f"/analyses/{analysis['id']}/{what}", json=body)), "additions")
        assert job["status"] == "done", job["error"]
        return job

    def status(self, job, noun="analyses"):
        return expect(200, self.get(f"/{noun}/{job['id']}"))

    def wait(self, job, noun="analyses"):
        """The job once it has ended."""
        return wait_for(lambda: (now := self.status(job, noun))["status"] not in ("queued", "running") and now)

    def wait_until_busy(self, job):
        wait_for(lambda: (now := self.status(job))["progress"] > 0 or now["status"] == "failed")
        assert self.status(job)["status"] == "running"

    def analyse(self, dataset=None, spec=QUICK):
        job = self.wait(self.submit(dataset or self.upload(), spec))
        assert job["status"] == "done", job["error"]
        return job

    def outcome(self, job):
        """What must be the same however the job was run: every score to the last bit, and every label."""
        ended = self.wait(job)
        assert ended["status"] == "done", ended["error"]
        result = expect(200, self.get(f"/analyses/{job['id']}/result"))
        labels = self.get(f"/analyses/{job['id']}/files/assignments.csv")
        return {name: result[name] for name in ("k", "best_k", "p_value", "table")} | {"labels": labels.text}


def expect(status, response):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def refusal(status, response):
    error = expect(status, response)["error"]
    assert set(error) - {"answers"} == {"code", "message"}
    assert "Traceback" not in error["message"]
    return error


def unpacked(content):
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "".join(unpacked(archive.read(name)) for name in archive.namelist())


def everything(user, job):
    """The text of each answer that the link can reach, by its route."""
    path = f"/analyses/{job['id']}"
    contents = expect(200, user.get(f"{path}/contents"))
    routes = ["", "/events", "/result", "/contents", "/findings?k=3", "/code", "/additions", "/archive?k=3"]
    routes += [f"/{part}/{entry['name']}?k=3" for part in ("figures", "tables") for entry in contents[part]]
    routes += [f"/files/{name}?k=3" for name in contents["files"]]
    answers = {route: user.get(path + route).raise_for_status() for route in routes}
    return {route: unpacked(answer.content) for route, answer in answers.items()}


def events(service, name):
    """The structured log's events of one kind."""
    lines = [line for line in service.log.read_text().splitlines() if line.startswith("{") and line.endswith("}")]
    return [event for event in map(json.loads, lines) if event.get("event") == name]


def files_near(site):
    """In the data folder and beside it. Unlike rglob, os.walk bears a folder that is removed meanwhile."""
    return {Path(folder, name) for folder, _, names in os.walk(site.data_dir.parent) for name in names}


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living
