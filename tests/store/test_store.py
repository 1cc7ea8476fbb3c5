"""The queue's rules, on both databases."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import MetaData, create_engine, delete, text, update
from sqlalchemy.exc import DBAPIError

from subtyper import InputError
from subtyper.api.errors import error_response
from subtyper.store import housekeeping, migrations
from subtyper.store.quotas import OverQuota
from subtyper.store.settings import Settings
from subtyper.store.store import Store
from subtyper.store.tables import Base, JobRow, LeaseRow
from tests.services import postgresql
from tests.store.make_stored_data import ARCHIVES


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def database_url(request, tmp_path_factory):
    if request.param == "sqlite":
        yield None
    else:
        with postgresql(tmp_path_factory.mktemp("postgres")) as (_, url):
            yield url


@pytest.fixture
def store(database_url, tmp_path):
    limits = {"owner_jobs": 20, "instance_jobs": 30, "owner_bytes": 1000, "instance_bytes": 1500}
    store = Store(Settings(data_dir=tmp_path, database_url=database_url, **limits))
    empty(store)
    yield store
    store.close()


def empty(store):
    with store.database.write() as session:
        for table in reversed(Base.metadata.sorted_tables):
            session.execute(delete(table))


def add_job(store, owner="a", large=False, datasets=(), inheriting=None):
    inputs = {"dataset_keys": [row.key for row in datasets], "dataset_names": [], "options": {}}
    inputs["inheriting"] = inheriting
    return store.jobs.add(kind="analysis", name="job", owner=owner, account=owner, large=large, **inputs)


def add_dataset(store, owner="a", size=10, replacing=None):
    with store.folders.draft() as draft:
        (draft / "file").write_bytes(b"x" * size)
        return store.datasets.add(draft, replacing, owner=owner, name="table", n_samples=1, n_features=1)


def finish(store, lease, content="result"):
    with store.folders.draft() as draft:
        (draft / "file").write_text(content)
        return store.leases.finish(lease, draft, len(content))


def let_leases_lapse(store):
    with store.database.write() as session:
        session.execute(update(LeaseRow).values(expires_at=0))
    return store.leases.expire()


def test_migrations_make_the_tables_that_the_code_describes(store):
    with store.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_later_releases_database_is_refused(tmp_path):
    store = Store(Settings(data_dir=tmp_path))
    with store.database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    with pytest.raises(InputError, match="Upgrade"):
        store.database.migrate()
    store.close()


def test_each_job_is_claimed_once_by_racing_workers(store):
    jobs = [add_job(store) for _ in range(12)]
    with ThreadPoolExecutor(4) as pool:
        leases = list(pool.map(store.leases.claim, [False] * 20))
    assert sorted(lease.job.key for lease in leases if lease) == sorted(job.key for job in jobs)


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_writer_that_freezes_loses_the_lock_and_is_told_to_try_again(store):
    def freeze_while_writing():
        with store.database.write():
            add_job(store)  # on another connection, which waits for the lock

    with pytest.raises(DBAPIError) as cut_off:
        freeze_while_writing()
    assert len(store.jobs.where()) == 1
    assert error_response(cut_off.value).status_code == 503


def test_owners_take_turns(store):
    for owner in "aaaabbc":
        add_job(store, owner)
    assert "".join(store.leases.claim(False).job.owner for _ in range(7)) == "abcabaa"


def test_a_worker_presumed_dead_cannot_overwrite_its_successor(store):
    job = add_job(store)
    frozen = store.leases.claim(False)
    assert store.leases.expire() == []
    assert let_leases_lapse(store) == [job.key]
    successor = store.leases.claim(False)
    assert not store.leases.renew(frozen, 0.9, "stale")
    store.leases.fail(frozen, "stale", "stale")
    assert not finish(store, frozen, "stale")
    assert finish(store, successor, "right")
    assert not finish(store, frozen, "stale")
    assert (store.jobs.folder(job.key) / "file").read_text() == "right"
    assert store.jobs.by_id(job.id).status == "done"


def test_only_crashes_use_up_tries(store):
    job = add_job(store)
    for _ in range(5):
        store.leases.release(store.leases.claim(False), crashed=False)
    for status in ("queued", "queued", "failed"):
        store.leases.release(store.leases.claim(False), crashed=True)
        assert store.jobs.by_id(job.id).status == status


def test_workers_join_a_large_job_and_make_way_for_the_next(store):
    first = add_job(store, large=True)
    assert store.leases.claim(False) is None
    starter, joiner = store.leases.claim(True), store.leases.claim(True)
    assert starter.job.key == joiner.job.key == first.key
    assert store.leases.renew(joiner, 0.5, "")
    second = add_job(store, "b", large=True)
    assert store.leases.renew(starter, 0.4, "")
    assert not store.leases.renew(joiner, 0.5, "")
    assert store.leases.claim(True).job.key == second.key
    assert store.jobs.by_id(first.id).progress == 0.5


def test_a_shared_job_that_always_crashes_is_given_up(store):
    job = add_job(store, large=True)
    leases = [store.leases.claim(True)]
    for _ in range(10):
        leases += filter(None, [store.leases.claim(True)])
        if leases:
            store.leases.release(leases.pop(0), crashed=True)
    assert store.jobs.by_id(job.id).error["code"] == "crashed"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.booleans(), st.lists(st.sampled_from(["claim", "claim", "lapse", "crash", "finish", "cancel"]), max_size=12))
def test_in_any_order_of_events_a_job_ends_at_most_once(store, large, steps):
    empty(store)
    job, leases, ended, finishes = add_job(store, large=large), [], None, 0
    for step in steps:
        if step == "claim":
            leases += filter(None, [store.leases.claim(large)])
        elif step == "lapse":
            let_leases_lapse(store)
        elif step == "cancel":
            store.jobs.cancel(job)
        elif leases and step == "crash":
            store.leases.release(leases.pop(), crashed=True)
        elif leases:
            finishes += finish(store, leases.pop(0))
        status = store.jobs.by_id(job.id).status
        assert ended in (None, status)
        ended = None if status in ("queued", "running") else status
        with store.database.read() as session:
            assert (session.query(LeaseRow).count() > 0) == (status == "running")
    assert finishes == (ended == "done") == store.jobs.folder(job.key).exists()


def test_limits_hold_for_each_owner_and_for_the_instance(store):
    for owner in "a" * 20 + "b" * 10:
        last = add_job(store, owner)
    with pytest.raises(OverQuota, match="Each owner may have 20"):
        add_job(store, "a")
    with pytest.raises(OverQuota, match="This server may have 30"):
        add_job(store, "c")
    store.jobs.cancel(last)
    add_job(store, "c")

    add_dataset(store, "a", 900)
    with pytest.raises(OverQuota, match="Each owner may store"):
        add_dataset(store, "a", 200)
    with pytest.raises(OverQuota, match="This server may store"):
        add_dataset(store, "b", 700)
    assert len(list(store.folders.datasets.iterdir())) == 1


def test_deleting_a_dataset_fails_its_unfinished_jobs_only(store):
    dataset = add_dataset(store)
    done = add_job(store, datasets=[dataset])
    finish(store, store.leases.claim(False))
    waiting, other = add_job(store, datasets=[dataset]), add_job(store)
    store.datasets.delete(dataset.key)
    assert [store.jobs.by_id(job.id).status for job in (done, waiting, other)] == ["done", "failed", "queued"]


def test_expiry_takes_the_old_and_spares_what_is_in_use(store):
    old, in_use, new = (add_dataset(store) for _ in range(3))
    done = add_job(store, datasets=[old])
    finish(store, store.leases.claim(False))
    waiting = add_job(store, datasets=[in_use])
    long_ago = time.time() - 3 * 86_400
    store.jobs.change(done, finished_at=long_ago)
    for dataset in (old, in_use):
        store.datasets.change(dataset, created_at=long_ago)
    assert housekeeping.expire(store, days=2) == 2
    assert [job.key for job in store.jobs.where()] == [waiting.key]
    assert {path.name for path in store.folders.datasets.iterdir()} == {in_use.key, new.key}
    assert not any(store.folders.results.iterdir())


def test_the_sweep_clears_leftovers_and_never_stored_data(store):
    dataset, active = add_dataset(store), add_job(store)
    for name in (active.key, "ended", "draft-new", "draft-old"):
        (store.folders.scratch / name).mkdir()
    os.utime(store.folders.scratch / "draft-old", (0, 0))
    housekeeping.sweep(store)
    assert {path.name for path in store.folders.scratch.iterdir()} == {active.key, "draft-new"}
    empty(store)
    housekeeping.sweep(store)
    assert store.datasets.folder(dataset.key).exists()


def test_a_file_that_cannot_be_deleted_yet_goes_with_a_later_sweep(store, monkeypatch):
    """Windows refuses to delete a file while a process maps it."""
    job = add_job(store)
    finish(store, store.leases.claim(False))
    unlink = os.unlink

    def refuse_the_mapped_file(path, **options):
        if Path(path).name == "file":
            raise PermissionError
        unlink(path, **options)

    with monkeypatch.context() as windows:
        windows.setattr(os, "unlink", refuse_the_mapped_file)
        store.jobs.delete(job.key)
        housekeeping.sweep(store)
        assert (store.jobs.folder(job.key) / "file").exists()
    housekeeping.sweep(store)
    assert not any(store.folders.results.iterdir())


def test_a_replaced_reading_stays_while_a_job_names_it_and_goes_with_its_successor(store):
    first = add_dataset(store)
    link, job = first.id, add_job(store, datasets=[first])
    second = add_dataset(store, replacing=first)
    third = add_dataset(store, replacing=second)
    assert [(row.key, row.id) for row in store.datasets.owned_by("a")] == [(third.key, link)]
    assert {path.name for path in store.folders.datasets.iterdir()} == {first.key, third.key}
    assert store.jobs.by_id(job.id).status == "queued"
    store.datasets.delete(third.key)
    assert not store.datasets.where()
    assert not any(store.folders.datasets.iterdir())


def test_two_changes_of_a_display_that_overlap_both_hold(store):
    as_both_found_it = add_job(store)
    store.jobs.change_display(as_both_found_it, "Tumours", {"hidden": ["hiv"]})
    job = store.jobs.change_display(as_both_found_it, None, {"adjust_for": []})
    assert (job.name, job.display) == ("Tumours", {"hidden": ["hiv"], "adjust_for": []})


def test_attachments_count_towards_the_quota_and_are_inherited(store, tmp_path):
    (sets := tmp_path / "sets.gmt").write_bytes(b"x" * 400)
    job = store.jobs.attach(add_job(store), "sets", sets)
    finish(store, store.leases.claim(False))
    rerun = add_job(store, inheriting=job)
    with pytest.raises(OverQuota):
        store.jobs.attach(rerun, "more", sets)
    assert store.jobs.detach(job, "sets").bytes == len("result")
    assert [path.read_bytes() for path in store.folders.attached.glob("*/*")] == [sets.read_bytes()]
    assert store.jobs.by_key(rerun.key).bytes == 400


def test_rows_of_the_first_revision_gain_their_summary_and_sources(store, tmp_path):
    """The files and rows that release 0.1.0 stored, in either database."""
    shutil.unpack_archive(ARCHIVES / "0.1.0.zip", tmp_path / "old")
    config = Config()
    config.set_main_option("script_location", str(Path(migrations.__file__).parent))
    released = create_engine(f"sqlite:///{tmp_path}/old/subtyper.db")
    tables = MetaData()
    tables.reflect(released, only=["datasets", "jobs"])
    with store.database.engine.begin() as connection, released.connect() as old:
        Base.metadata.drop_all(connection)
        connection.execute(text("DROP TABLE alembic_version"))
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for table in tables.sorted_tables:
            connection.execute(table.insert(), [dict(row) for row in old.execute(table.select()).mappings()])
    released.dispose()
    for part in ("datasets", "results"):
        shutil.copytree(tmp_path / "old" / part, store.folders.root / part, dirs_exist_ok=True)

    store.database.migrate()
    analyses = store.jobs.where(JobRow.kind == "analysis")
    assert [sum(job.summary["sizes"]) for job in analyses] == [12, 36, 36]
    source = {"example": None, "files": ["table.csv"], "annotation_files": ["clinical.csv"], "options": {}}
    assert all((job.sources, job.display, job.attachments) == ([source], {}, []) for job in analyses)
