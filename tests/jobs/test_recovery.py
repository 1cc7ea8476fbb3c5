"""The embedded server, with its processes killed."""

import psutil
import pytest

from tests.api.client import ENDLESS, LONG, User, alive, events, expect, long_table, three_groups
from tests.jobs.freezing import caught
from tests.services import Service, embedded, redis_server, subtyper, wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with embedded(tmp_path_factory.mktemp("recovery"), lease_seconds=5, threads=1) as site:
        yield site


@pytest.fixture
def user(site):
    with User(site) as user:
        yield user


@pytest.fixture(scope="module")
def dataset(site):
    with User(site) as user:
        return user.upload(long_table())


@pytest.fixture(scope="module")
def right(site, dataset):
    with User(site) as user:
        return user.outcome(user.submit(dataset, LONG))


def test_a_killed_job_runs_again(site, user, dataset, right):
    with caught([site.api], user, dataset) as (job, attempt):
        attempt.child.kill()
    assert attempt.outcome() == "crashed"
    assert user.outcome(job) == right
    assert events(site.api, "attempt started")[-1]["attempt"] == 2


def test_a_job_that_always_crashes_fails_after_three_tries(site, user, dataset):
    earlier = len(events(site.api, "attempt started"))
    job = user.submit(dataset, ENDLESS)
    for tries in range(1, 4):
        wait_for(lambda tries=tries: len(events(site.api, "attempt started")) == earlier + tries)
        psutil.Process(events(site.api, "attempt started")[-1]["pid"]).kill()
    ended = user.wait(job)
    assert (ended["status"], ended["error"]["code"]) == ("failed", "crashed")
    assert "3 times" in ended["error"]["message"]
    assert len(events(site.api, "attempt started")) == earlier + 3


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_a_restart_loses_no_job_and_orphans_no_process(site, user, dataset, right, how):
    with caught([site.api], user, dataset) as (running, attempt):
        next_one = user.submit(user.upload())
        children = site.api.family()[1:]
        with user.stream("GET", f"/analyses/{running['id']}/events"):
            getattr(site.api, how)()
    wait_for(lambda: not alive(children))
    if how == "stop":
        assert attempt.outcome() == "handed back"
    site.api.start()
    assert user.outcome(running) == right
    assert user.wait(next_one)["status"] == "done"
    assert '"exception"' not in site.logs()


def test_a_job_that_outruns_its_estimate_leaves_the_slot_for_small_jobs(tmp_path):
    """The API, whose limit is out of reach, takes every job for small. The worker finds out."""
    with redis_server(tmp_path) as (_, url), embedded(tmp_path, broker_url=url, large_seconds=1e9) as site:
        env = site.env | {"SUBTYPER_LARGE_SECONDS": "1", "SUBTYPER_THREADS": "1"}
        with Service(subtyper("worker"), tmp_path / "worker.log", "", {"env": env}) as worker, User(site) as user:
            dataset = user.upload(three_groups(400))
            jobs = [user.submit(dataset, ENDLESS) for _ in range(2)]
            wait_for(lambda: "queued as large" in [end["outcome"] for end in events(worker, "attempt ended")])
            user.analyse()
            assert sorted(user.status(job)["status"] for job in jobs) == ["queued", "running"]


def test_a_small_analysis_passes_large_ones_and_cancelling_stops_their_work(site, user):
    large = user.upload(three_groups(400))
    with caught([site.api], user, large, ENDLESS) as (running, attempt):
        queued = user.submit(large, ENDLESS)
        user.analyse()
        assert [user.status(job)["status"] for job in (running, queued)] == ["running", "queued"]
        small = psutil.Process(events(site.api, "attempt started")[-1]["pid"])
        assert attempt.child.nice() >= max(small.nice(), 15)
    user.wait_until_busy(running)

    for job in (queued, running):
        assert expect(200, user.post(f"/analyses/{job['id']}/cancel"))["status"] == "cancelled"
    assert attempt.outcome() == "stopped"
    wait_for(lambda: all(child.cpu_percent(0.3) == 0 for child in alive([attempt.child])), 10)
    wait_for(lambda: not any((site.data_dir / "scratch").iterdir()))
