"""The stored jobs, and the files that owners attach to their results."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from subtyper.errors import InputError, listed
from subtyper.store.folders import discard, duplicate, flush_file, remove
from subtyper.store.items import Items, end
from subtyper.store.secrets import new_key, new_secret
from subtyper.store.tables import ACTIVE, JobRow, LeaseRow


class Jobs(Items[JobRow]):
    table = JobRow

    def folder(self, key: str) -> Path:
        return self._folders.results / key

    def attached(self, row: JobRow) -> dict[str, Path]:
        """The files that the owner has added, by name."""
        return {each["name"]: self._folders.attached / row.key / each["stored"] for each in row.attachments}

    def add(self, parent: JobRow | None = None, inheriting: JobRow | None = None, **columns: Any) -> JobRow:
        """Queue a job. It adds to its `parent`, and gets the attachments of the job that it is `inheriting` from."""
        row = self._new(parent=parent and parent.key, **columns)
        with self._database.write() as session:
            if parent and (same := self._same_addition(session, row)):
                return same
            self._quotas.check_jobs(session, row.account)
            self._quotas.check_bytes(session, row.account, 0)
            if inheriting:
                inheriting = self._still_there(session, inheriting.key)
                row.attachments, row.bytes = inheriting.attachments, _bytes(inheriting.attachments)
                for path, copy in zip(self.attached(inheriting).values(), self.attached(row).values(), strict=True):
                    duplicate(path, copy)
            session.add(row)
        return row

    def change_display(self, row: JobRow, name: str | None, fields: dict[str, Any]) -> JobRow:
        """The fields join those that are stored now, so that one change cannot undo another that is under way."""
        with self._database.write() as session:
            job = self._still_there(session, row.key)
            job.name, job.display = name or job.name, job.display | fields
        return job

    def attach(self, row: JobRow, name: str, path: Path, **facts: Any) -> JobRow:
        """Keep the file with the job, in place of one of the same name."""
        flush_file(path)
        new = {"name": name, "stored": new_key(), "bytes": path.stat().st_size, **facts}
        with self._changing_attachments(row) as (session, job):
            self._quotas.check_bytes(session, job.account, new["bytes"])
            job.attachments = [*(each for each in job.attachments if each["name"] != name), new]
            duplicate(path, self.attached(job)[name])
        return job

    def detach(self, row: JobRow, name: str) -> JobRow:
        with self._changing_attachments(row) as (_, job):
            if name not in (names := self.attached(job)):
                raise InputError(
                    f"Nothing called '{name}' has been added. There are: {listed(names) or 'none'}.", "not_found"
                )
            job.attachments = [each for each in job.attachments if each["name"] != name]
        return job

    def withdraw_link(self, row: JobRow) -> JobRow:
        """Give it a new id, and its additions too: readers of the old link may know theirs."""
        with self._database.write() as session:
            job = self._still_there(session, row.key)
            for each in job, *session.scalars(select(JobRow).where(self._goes_with(row.key))):
                each.id = new_secret()
        return job

    def cancel(self, row: JobRow) -> JobRow:
        """Cancel the job unless it has ended. Its supervisors find their leases gone."""
        with self._database.write() as session:
            job = session.get(JobRow, row.key)
            if job and job.status in ACTIVE:
                end(session, job, "cancelled")
        return job or row

    def _same_addition(self, session: Session, row: JobRow) -> JobRow | None:
        """One that has not failed, as after a double click. Those that have are forgotten."""
        self._still_there(session, str(row.parent))
        for other in session.scalars(select(JobRow).where(JobRow.parent == row.parent, JobRow.kind == row.kind)).all():
            if (other.dataset_keys, other.dataset_names, other.options) == (
                row.dataset_keys,
                row.dataset_names,
                row.options,
            ):
                if other.status in (*ACTIVE, "done"):
                    return other
                session.delete(other)
        return None

    @contextmanager
    def _changing_attachments(self, row: JobRow) -> Iterator[tuple[Session, JobRow]]:
        with self._database.write() as session:
            job = self._still_there(session, row.key)
            earlier, earlier_bytes = set(self.attached(job).values()), _bytes(job.attachments)
            yield session, job
            job.bytes += _bytes(job.attachments) - earlier_bytes
        for path in earlier - set(self.attached(job).values()):
            path.unlink(missing_ok=True)

    def _goes_with(self, key: str) -> ColumnElement[bool]:
        return JobRow.parent == key

    def _remove_files(self, key: str) -> None:
        discard(self.folder(key))
        discard(self._folders.attached / key)
        remove(self._folders.scratch / key)

    def _stop_jobs(self, session: Session, key: str) -> None:
        session.execute(delete(LeaseRow).where(LeaseRow.job == key))


def _bytes(attachments: list[dict[str, Any]]) -> int:
    return sum(each["bytes"] for each in attachments)
