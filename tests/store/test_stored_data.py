"""A data folder that any release made opens in this one."""

import json
import shutil

from tests.api.client import User, everything, expect
from tests.services import embedded
from tests.store.make_stored_data import ARCHIVES


def pytest_generate_tests(metafunc):
    archives = sorted(ARCHIVES.glob("*.zip"))
    assert archives
    metafunc.parametrize("archive", archives, ids=[path.stem for path in archives])


def test_a_released_data_folder_opens(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path / "data")
    expected = json.loads((tmp_path / "data" / "expected.json").read_text())
    with embedded(tmp_path) as site, User(site, headers={"authorization": f"Bearer {expected['token']}"}) as user:
        jobs = expect(200, user.get("/analyses"))
        assert {job["id"]: user.outcome(job) for job in jobs} == expected["outcomes"]
        for job in jobs:
            assert everything(user, job)["/files/report.html?k=3"]
            new = {"file": ("new.csv", expected["new"])}
            assert expect(200, user.post(f"/analyses/{job['id']}/predict", files=new))["rows"]

        (comparison,) = expect(200, user.get("/comparisons"))
        assert expect(200, user.get(f"/comparisons/{comparison['id']}/result"))["tables"]
        (dataset,) = expect(200, user.get("/datasets"))
        path = f"/datasets/{dataset['id']}"
        assert expect(200, user.get(path))["preview"]["n_samples"] == 36

        # What this release adds works on what the earlier one stored.
        user.add(jobs[-1], "validations", dataset_id=dataset["id"])
        assert expect(200, user.put(f"{path}/reading", data={"set_aside": "gene0"}))["n_features"] == 7
        subgroup = expect(202, user.post(f"/analyses/{jobs[-1]['id']}/recluster", json={"k": 2, "cluster": 1}))
        assert user.wait(subgroup)["summary"]["n_features"] == 8
