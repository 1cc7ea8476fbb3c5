"""Admission, quotas, the time limit and a full disk."""

import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.api.client import ENDLESS, QUICK, User, expect, long_table, refusal, three_groups
from tests.jobs.freezing import caught
from tests.services import embedded, wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    limits = {"owner_jobs": 2, "owner_bytes": "2MB", "job_memory": "1GB", "job_seconds": 10**6, "threads": 1}
    with embedded(tmp_path_factory.mktemp("limited"), **limits) as site:
        yield site


def test_a_full_queue_says_when_to_come_back_even_to_a_script_with_no_token(user, stranger):
    dataset = user.upload(three_groups(300))
    jobs = [user.submit(dataset, ENDLESS) for _ in range(2)]
    for caller in (user, stranger):
        response = caller.post("/analyses", json={"dataset_id": dataset["id"], "spec": QUICK})
        assert refusal(429, response)["code"] == "queue_limit"
        assert int(response.headers["retry-after"]) > 0
    stranger.analyse()
    for job in jobs:
        expect(204, user.delete(f"/analyses/{job['id']}"))
    user.analyse(dataset)


def test_stored_bytes_are_limited(user):
    response = user.post("/datasets", files={"file": ("table.csv", three_groups(300, 600).to_csv())})
    assert "2.0 MB" in refusal(429, response)["message"]
    assert "retry-after" in response.headers
    assert expect(200, user.get("/datasets")) == []


def test_what_cannot_fit_in_memory_is_refused_on_submitting(user):
    dataset = user.upload(three_groups(18_000, 2))
    request = {"dataset_id": dataset["id"], "spec": QUICK | {"exact_limit": 18_000}}
    assert "GB" in refusal(413, user.post("/analyses", json=request))["message"]


def test_time_is_limited_on_submitting_and_while_running(tmp_path):
    with embedded(tmp_path, job_seconds=4, threads=1) as site, User(site) as user:
        dataset = user.upload(long_table())
        refused = refusal(422, user.post("/analyses", json={"dataset_id": dataset["id"], "spec": ENDLESS}))
        assert refused["code"] == "too_slow"
        assert "would fit" in refused["message"]

        with caught([site.api], user, dataset) as (job, _):
            assert user.wait(job)["error"]["code"] == "time_limit"


def test_a_full_disk_gives_a_clear_error_and_damages_nothing(tmp_path):
    (data := tmp_path / "data").mkdir()
    small_disk = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=24m tmpfs "$0" && exec "$@"', data]
    try:
        subprocess.run([*small_disk, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("a small disk needs Linux, unshare and user namespaces")

    with embedded(tmp_path, wrapper=small_disk, threads=1) as site, User(site) as user:
        inside = Path(f"/proc/{site.api.process.pid}/root{data}")
        dataset, wide = user.upload(), user.upload(three_groups(100, 3000))
        kept, spare = user.analyse(dataset), user.analyse(dataset)
        before = user.outcome(kept)

        def fill():
            with suppress(OSError), (inside / "filler").open("ab", buffering=0) as filler:
                while True:
                    filler.write(bytes(2**16))

        # The disk fills to its last byte under a running job.
        with caught([site.api], user, wide, QUICK | {"resamples": 20_000}) as (job, _):
            fill()
        assert user.wait(job)["error"]["code"] == "disk_full"

        wait_for(lambda: not any((inside / "scratch").iterdir()))
        fill()
        for response in (
            user.post("/datasets", files={"file": ("table.csv", three_groups().to_csv())}),
            user.post("/analyses", json={"dataset_id": dataset["id"], "spec": QUICK}),
        ):
            assert "disk is full" in refusal(507, response)["message"]
        refusal(503, user.get("/ready"))
        assert user.outcome(kept) == before
        for path in (f"/analyses/{job['id']}", f"/datasets/{wide['id']}", f"/analyses/{spare['id']}"):
            fill()
            expect(204, user.delete(path))

        (inside / "filler").unlink()
        assert user.outcome(user.submit(dataset)) == before
