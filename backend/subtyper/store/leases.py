"""The queue. Whoever works on a job holds a lease, and every write names it: without one, nothing changes."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session, aliased

from subtyper.store.database import Database
from subtyper.store.folders import Folders, remove
from subtyper.store.items import end
from subtyper.store.quotas import count_jobs
from subtyper.store.tables import JobRow, LeaseRow

MAX_CRASHES = 3
MAX_WORKERS_PER_JOB = 16
CRASHED = {
    "code": "crashed",
    "message": f"The process running this job died {MAX_CRASHES} times, so it was given up. The usual cause is too "
    "little memory: try fewer samples or features, or ask the administrator to look at the log.",
}

_LEASES = select(func.count()).where(LeaseRow.job == JobRow.key).scalar_subquery()
_QUEUED: ColumnElement[bool] = JobRow.status == "queued"
_JOINABLE = (
    (JobRow.status == "running") & JobRow.large & (JobRow.dropouts < MAX_CRASHES) & (_LEASES < MAX_WORKERS_PER_JOB)
)


@dataclass(frozen=True)
class Lease:
    job: JobRow
    attempt: int


class Leases:
    def __init__(self, database: Database, folders: Folders, seconds: float) -> None:
        self._database = database
        self._folders = folders
        self._seconds = seconds

    def waiting(self) -> tuple[int, int]:
        """How many jobs are queued, and how many running ones another worker could join."""
        with self._database.read() as session:
            return count_jobs(session, _QUEUED), count_jobs(session, _JOINABLE)

    def has_work(self, large: bool) -> bool:
        with self._database.read() as session:
            return count_jobs(session, _QUEUED | _JOINABLE, JobRow.large == large) > 0

    def claim(self, large: bool) -> Lease | None:
        """The next job of that size. With no large job queued, a share in one that is running."""
        with self._database.write() as session:
            job = session.scalar(_next_in_turn(large))
            if job:
                job.status, job.started_at = "running", time.time()
            elif large:
                job = session.scalar(select(JobRow).where(_JOINABLE).order_by(_LEASES, JobRow.created_at).limit(1))
            if job is None:
                return None
            job.attempts += 1
            session.add(LeaseRow(job=job.key, attempt=job.attempts, expires_at=time.time() + self._seconds))
            return Lease(job, job.attempts)

    def renew(self, lease: Lease, progress: float, step: str) -> bool:
        """Extend the lease and record progress. False means that the holder must stop."""
        with self._database.write() as session:
            if not (held := _held(session, lease)):
                return False
            job, row = held
            if job.large and _should_make_way(session, row):
                session.delete(row)
                return False
            row.expires_at = time.time() + self._seconds
            if progress >= job.progress:
                job.progress, job.step = progress, step
            return True

    def mark_large(self, lease: Lease) -> None:
        """From now on only a slot for large jobs takes it, and other workers may join it."""
        with self._database.write() as session:
            if held := _held(session, lease):
                held[0].large = True

    def finish(self, lease: Lease, draft: Path, size: int, summary: dict[str, Any] | None = None) -> bool:
        """Make the draft the job's result, unless the lease has been lost."""
        with self._database.write() as session:
            if not (held := _held(session, lease)):
                return False
            job = held[0]
            if draft.exists():  # it does not when this is a second try at a commit that failed
                remove(self._folders.results / job.key)
                draft.rename(self._folders.results / job.key)
            job.progress, job.bytes, job.summary = 1.0, job.bytes + size, summary
            end(session, job, "done")
            return True

    def fail(self, lease: Lease, code: str, message: str) -> bool:
        with self._database.write() as session:
            if held := _held(session, lease):
                end(session, held[0], "failed", {"code": code, "message": message})
            return held is not None

    def release(self, lease: Lease, crashed: bool) -> None:
        """Hand the job back, for someone else to carry on with."""
        with self._database.write() as session:
            if held := _held(session, lease):
                _release(session, *held, crashed)

    def expire(self) -> list[str]:
        """Release the leases of processes that have died or frozen. Returns their jobs' keys."""
        overdue = select(JobRow, LeaseRow).join(LeaseRow).where(LeaseRow.expires_at < time.time())
        with self._database.read() as session:
            if session.execute(overdue).first() is None:
                return []
        with self._database.write() as session:
            rows = session.execute(overdue).all()
            for job, row in rows:
                _release(session, job, row, crashed=True)
            return [job.key for job, _ in rows]


def _next_in_turn(large: bool) -> Select[JobRow]:
    """Owners take turns: the oldest job of the one who was served longest ago."""
    other = aliased(JobRow)
    served = select(func.max(other.started_at)).where(other.account == JobRow.account).scalar_subquery()
    queued = select(JobRow).where(_QUEUED, JobRow.large == large)
    return queued.order_by(func.coalesce(served, 0), JobRow.created_at).limit(1)


def _held(session: Session, lease: Lease) -> tuple[JobRow, LeaseRow] | None:
    row = session.get(LeaseRow, (lease.job.key, lease.attempt))
    return (session.get_one(JobRow, row.job), row) if row else None


def _others(session: Session, row: LeaseRow) -> list[int]:
    return list(
        session.scalars(select(LeaseRow.attempt).where(LeaseRow.job == row.job, LeaseRow.attempt != row.attempt))
    )


def _should_make_way(session: Session, row: LeaseRow) -> bool:
    """The last to have joined a job leaves it when another large job has nobody."""
    others = _others(session, row)
    return bool(others) and row.attempt > max(others) and count_jobs(session, _QUEUED, JobRow.large.is_(True)) > 0


def _release(session: Session, job: JobRow, row: LeaseRow, crashed: bool) -> None:
    session.delete(row)
    if _others(session, row):
        job.dropouts += crashed
        return
    job.crashes += crashed
    if job.crashes >= MAX_CRASHES:
        end(session, job, "failed", CRASHED)
    else:
        job.status, job.step = "queued", ""
