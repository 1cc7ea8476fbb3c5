"""One attempt at one job: a child does the work while its lease is renewed."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from sqlalchemy.exc import SQLAlchemyError

from subtyper.jobs.failures import Failure, as_failure
from subtyper.jobs.inputs import Inputs
from subtyper.jobs.logs import log
from subtyper.jobs.processes.child import Child, Crashed
from subtyper.jobs.processes.pool import Closed, Pool
from subtyper.jobs.tasks import Task, blocks_folder
from subtyper.store.folders import remove
from subtyper.store.leases import Lease
from subtyper.store.store import Store
from subtyper.store.tables import ACTIVE, JobRow

Value = TypeVar("Value")

_RENEW_SECONDS = 0.4


class LeaseLost(Exception):
    """The job was cancelled, deleted, finished by another worker, or given to one."""


class NeedsLargeSlot(Exception):
    """The job has turned out to be large, and another has the slot for large ones."""


class Supervisor:
    def __init__(
        self, store: Store, pool: Pool, lease: Lease, child: Child, take_large_slot: Callable[[], bool]
    ) -> None:
        self._child = child
        self._take_large_slot = take_large_slot
        self._large = lease.job.large
        self._cpu_seconds_before = child.cpu_seconds()
        self._store = store
        self._pool = pool
        self._lease = lease
        self._scratch = store.folders.scratch / lease.job.key
        self._draft = self._scratch / f"attempt-{lease.attempt}"
        self._started = self._renewed = time.monotonic()

    def run(self) -> None:
        job = self._lease.job
        attempt = log.bind(job=job.key, attempt=self._lease.attempt)
        attempt.info("attempt started", kind=job.kind, large=job.large, pid=self._child.pid)
        outcome = self._attempt()
        attempt.info("attempt ended", outcome=outcome, seconds=round(time.monotonic() - self._started, 3))
        remove(self._draft)
        if not self._store.jobs.where(JobRow.key == job.key, JobRow.status.in_(ACTIVE)):
            remove(self._scratch)

    def _attempt(self) -> str:
        leases, lease = self._store.leases, self._lease
        try:
            self._draft.mkdir(parents=True)
            if self._large:
                self._treat_as_large()
            size, summary = self._child.call(self._task(), self._watch, self._store.settings.job_memory)
            return "done" if self._retry(partial(leases.finish, lease, self._draft, size, summary)) else "stopped"
        except LeaseLost:
            return "stopped"
        except NeedsLargeSlot:
            self._retry(partial(leases.release, lease, crashed=False))
            return "queued as large"
        except Closed:
            leases.release(lease, crashed=False)
            return "handed back"
        except Crashed:
            self._retry(partial(leases.release, lease, crashed=True))
            return "crashed"
        except (Failure, OSError) as error:
            failure = as_failure(error)
            remove(self._draft)  # on a full disk, the database needs the room
            failed = self._retry(partial(leases.fail, lease, failure.code, failure.message))
            return failure.code if failed else "stopped"

    def _task(self) -> Task:
        job = self._lease.job
        datasets = dict(zip(job.dataset_names, map(self._store.datasets.folder, job.dataset_keys), strict=True))
        inputs = Inputs(job.options, datasets, self._store.jobs.folder(job.parent) if job.parent else None)
        return Task(job.kind, inputs, self._draft, blocks_folder(self._scratch), self._store.settings.lease_seconds)

    def _watch(self, progress: float, step: str) -> None:
        self._pool.check_open()
        now = time.monotonic()
        limit = self._store.settings.job_seconds
        if now - self._started > limit:
            advice = "Use fewer resamples, nulls or samples."
            raise Failure("time_limit", f"The job was stopped at this server's limit of {limit:,g} seconds. {advice}")
        if now - self._renewed > _RENEW_SECONDS:
            # While the database is away the work goes on. If the lease is lost meanwhile, its result is refused.
            with suppress(SQLAlchemyError):
                if not self._store.leases.renew(self._lease, progress, step):
                    raise LeaseLost
                self._leave_small_slot_if_large()
            self._renewed = time.monotonic()

    def _leave_small_slot_if_large(self) -> None:
        """An estimate can be wrong. Processor time tells, however busy the host is."""
        if self._large or self._child.cpu_seconds() - self._cpu_seconds_before <= self._store.settings.large_seconds:
            return
        self._store.leases.mark_large(self._lease)
        if not self._take_large_slot():
            raise NeedsLargeSlot
        self._treat_as_large()

    def _treat_as_large(self) -> None:
        """Other workers may share it, and small jobs and requests get the processor first."""
        self._large = True
        blocks_folder(self._scratch).mkdir(exist_ok=True)
        self._child.yield_to_others()

    def _retry(self, write: Callable[[], Value]) -> Value:
        """Try a write until the database takes it."""
        while True:
            with suppress(SQLAlchemyError):
                return write()
            self._pool.check_open()
            time.sleep(_RENEW_SECONDS)
