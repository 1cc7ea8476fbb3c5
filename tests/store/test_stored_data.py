"""A data folder that any release made opens in this one."""

import json
import shutil

from tests.api.client import User, expect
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
        for path in (f"/analyses/{job['id']}" for job in jobs):
            assert user.get(f"{path}/files/report.html").status_code == 200
            assert expect(200, user.post(f"{path}/predict", files={"file": ("new.csv", expected["new"])}))["rows"]
            expect(200, user.get(f"{path}/code"))

        (comparison,) = expect(200, user.get("/comparisons"))
        assert expect(200, user.get(f"/comparisons/{comparison['id']}/result"))["tables"]
        (dataset,) = expect(200, user.get("/datasets"))
        assert expect(200, user.get(f"/datasets/{dataset['id']}"))["preview"]["n_samples"] == 36
        user.analyse(dataset)
