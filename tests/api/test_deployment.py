"""nginx, the API, two Celery workers, Redis and PostgreSQL, with each of them killed in turn."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from socket import gethostname

import httpx
import pytest

from tests.api.client import ENDLESS, LONG, User, alive, expect, long_table, refusal, three_groups
from tests.jobs.freezing import caught, ends, freeze, step_until, thaw
from tests.services import PASSWORD, answers, deployment, wait_for

ALL_LARGE, NONE_LARGE = "0", "1e9"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    settings = {"lease_seconds": 5, "large_seconds": ALL_LARGE, "threads": 1}
    with deployment(tmp_path_factory.mktemp("shared"), workers=2, **settings) as site:
        yield site


@pytest.fixture(scope="module")
def right(site):
    """The embedded server's outcome, computed in one piece."""
    with User(site) as user:
        return user.outcome(user.submit(user.upload(long_table()), LONG))


@pytest.fixture
def user(shared):
    with User(shared) as user:
        yield user


def set_large_seconds(shared, seconds):
    if shared.env["SUBTYPER_LARGE_SECONDS"] != seconds:
        shared.env["SUBTYPER_LARGE_SECONDS"] = seconds
        shared.api.stop()
        shared.api.start()


@pytest.fixture
def running_on(shared, user, right):
    """Catches a job on one worker or on both. Afterwards it must finish once, with the right result."""

    @contextmanager
    def running_on(workers):
        set_large_seconds(shared, ALL_LARGE if workers > 1 else NONE_LARGE)
        with caught(shared.workers, user, user.upload(long_table()), workers=workers) as (job, *attempts):
            yield job, *attempts
        wait_for(lambda: answers(f"{shared.url}/api/v1/ready"))
        assert user.outcome(job) == right

        def finishes():
            key = attempts[0].job_key
            return [end for worker in shared.workers for end in ends(worker, key) if end["outcome"] == "done"]

        assert len(wait_for(finishes)) == 1

    return running_on


def compute_a_block(shared, attempt):
    """Run this attempt alone until it has added a block to the job's."""

    def blocks():
        return set((shared.data_dir / "scratch" / attempt.job_key).glob("blocks-*/*-of-*.npz"))

    before = blocks()
    step_until(lambda: blocks() - before, lambda: [attempt.child])


def test_both_workers_join_a_large_job_and_both_stop_on_cancel(shared, user):
    set_large_seconds(shared, ALL_LARGE)
    with caught(shared.workers, user, user.upload(long_table()), ENDLESS, workers=2) as (job, *attempts):
        compute_a_block(shared, attempts[0])
        with user.stream("GET", f"/analyses/{job['id']}/events") as stream:
            assert json.loads(next(stream.iter_lines()).removeprefix("data:"))["status"] == "running"
        expect(200, user.post(f"/analyses/{job['id']}/cancel"))
    assert [attempt.outcome() for attempt in attempts] == ["stopped", "stopped"]
    wait_for(lambda: not any((shared.data_dir / "scratch").iterdir()))


def test_a_shared_job_equals_the_embedded_one_bit_for_bit(shared, running_on):
    with running_on(2) as (_, first, second):
        compute_a_block(shared, first)
        compute_a_block(shared, second)


def test_a_shared_job_outlives_one_of_its_workers(shared, running_on):
    with running_on(2) as (_, killed, survivor):
        compute_a_block(shared, killed)
        killed.service.kill()
        killed.child.kill()
    assert survivor.outcome() == "done"
    killed.service.start()


def test_a_comparison_runs_as_a_large_job(shared, user):
    set_large_seconds(shared, ALL_LARGE)
    request = {"dataset_ids": [user.upload()["id"]], "grid": {"preset": "starts", "options": {"k": 3}}}
    job = expect(202, user.post("/comparisons", json=request))
    assert user.wait(job, "comparisons")["status"] == "done"


def test_a_killed_worker(running_on):
    with running_on(1) as (_, attempt):
        children = attempt.service.kill()
        thaw(children)
        wait_for(lambda: not alive(children))
        attempt.service.start()


def test_a_frozen_worker(user, running_on):
    with running_on(1) as (job, attempt):
        family = attempt.service.family()
        freeze(family)
        try:
            assert user.wait(job)["status"] == "done"
        finally:
            thaw(family)
        assert attempt.outcome() == "stopped"


def test_a_killed_api(shared, user, running_on):
    with running_on(1) as (job, attempt):
        children = shared.api.kill()
        wait_for(lambda: not alive(children))
        assert refusal(503, user.get(f"/analyses/{job['id']}"))["code"] == "unavailable"
        thaw([attempt.child])
        assert attempt.outcome() == "done"
        shared.api.start()


def test_postgresql_restarted(shared, user, running_on):
    with running_on(1) as (job, attempt):
        shared.postgres.stop()
        response = user.get(f"/analyses/{job['id']}")
        assert (refusal(503, response)["code"], response.headers["retry-after"]) == ("unavailable", "2")
        expect(200, user.get("/health"))
        thaw([attempt.child])
        wait_for(lambda: list((shared.data_dir / "scratch" / attempt.job_key).glob("attempt-*/result.json")))
        shared.postgres.start()


def test_a_job_accepted_while_redis_is_away_runs_when_it_comes_back_empty(shared, user):
    shared.redis.kill()
    assert "broker" in refusal(503, user.get("/ready"))["message"]
    job = user.submit(user.upload())
    shared.redis.start()
    assert user.wait(job)["status"] == "done"


def test_a_stopped_worker_hands_its_job_back(running_on):
    with running_on(1) as (_, attempt):
        worker = attempt.service
        children = worker.family()[1:]
        worker.stop()
        assert worker.process.returncode == 0
        assert attempt.outcome() == "handed back"
        wait_for(lambda: not alive(children))
        worker.start()


def test_nginx_passes_a_large_upload_and_keeps_the_metrics_inside(shared, user):
    assert user.upload(three_groups(100, 5000))["n_features"] == 5000
    assert httpx.get(f"{shared.url}/metrics").status_code == 404
    metrics = httpx.get(f"{shared.api_url}/metrics").text
    assert 'subtyper_jobs{status="queued"} 0.0' in metrics
    assert 'route="upload_dataset",status="201"' in metrics
    secure = user.post("/session", json={}, headers={"x-forwarded-proto": "https"})
    assert "secure" in secure.headers["set-cookie"].lower()


def test_the_workers_answer_the_health_check_of_compose(shared):
    celery = [Path(sys.executable).with_name("celery"), "inspect", "ping", "-t", "10", "-d", f"celery@{gethostname()}"]
    env = shared.env | {"CELERY_BROKER_URL": shared.env["SUBTYPER_BROKER_URL"]}
    assert "pong" in subprocess.run(celery, env=env, capture_output=True, text=True, check=True).stdout


def test_no_log_holds_a_token_an_id_or_data(shared, user):
    dataset = user.upload()
    job = user.analyse(dataset)
    refusal(404, user.get(f"/analyses/{job['id']}/figures/heatmap?sample=patient99x"))
    refusal(422, user.post("/datasets", files={"file": ("patient.csv", "sample,gene1\npatient1x,12..5\n")}))
    shared.api.stop()
    refusal(503, user.get(f"/analyses/{job['id']}"))
    shared.api.start()
    logs = shared.logs()
    assert '"section":"analyses"' in logs
    assert '"route": "get_figure"' in logs
    for secret in (dataset["token"], PASSWORD, "patient", "gene1"):
        assert secret not in logs
    assert not re.search(r"(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f])", logs)
