"""The stored jobs, and the files that owners attach to their results."""

from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, delete
from sqlalchemy.orm import Session

from subtyper.store.folders import discard, remove
from subtyper.store.items import Items, end
from subtyper.store.tables import ACTIVE, JobRow, LeaseRow


class Jobs(Items[JobRow]):
    table = JobRow

    def folder(self, key: str) -> Path:
        return self._folders.results / key

    def add(self, **columns: Any) -> JobRow:
        row = self._new(**columns)
        with self._database.write() as session:
            self._quotas.check_jobs(session, row.account)
            self._quotas.check_bytes(session, row.account, 0)
            session.add(row)
        return row

    def cancel(self, row: JobRow) -> JobRow:
        """Cancel the job unless it has ended. Its supervisors find their leases gone."""
        with self._database.write() as session:
            job = session.get(JobRow, row.key)
            if job and job.status in ACTIVE:
                end(session, job, "cancelled")
        return job or row

    def _goes_with(self, key: str) -> ColumnElement[bool]:
        return JobRow.parent == key

    def _remove_files(self, key: str) -> None:
        discard(self.folder(key))
        remove(self._folders.scratch / key)

    def _stop_jobs(self, session: Session, key: str) -> None:
        session.execute(delete(LeaseRow).where(LeaseRow.job == key))
