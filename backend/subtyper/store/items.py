"""What datasets and jobs have in common: finding, changing and deleting them."""

import time
from collections.abc import Collection, Sequence
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, bindparam, delete, select, update
from sqlalchemy.orm import Session

from subtyper.errors import InputError
from subtyper.store.database import Database
from subtyper.store.folders import Folders
from subtyper.store.quotas import Quotas
from subtyper.store.secrets import is_secret, new_key, new_secret
from subtyper.store.tables import Item, JobRow, LeaseRow, Status

Row = TypeVar("Row", bound=Item)


class Items(Generic[Row]):
    table: type[Row]

    def __init__(self, database: Database, folders: Folders, quotas: Quotas) -> None:
        self._database = database
        self._folders = folders
        self._quotas = quotas
        # Built once: every poll for status runs these, and building a statement costs more than running it.
        self._by_id = select(self.table).where(self.table.id == bindparam("id"))
        self._ids = select(self.table.key, self.table.id).where(self.table.key.in_(bindparam("keys")))

    def where(self, *conditions: ColumnElement[bool]) -> Sequence[Row]:
        """The matching rows, newest first."""
        with self._database.read() as session:
            return session.scalars(select(self.table).where(*conditions).order_by(self.table.created_at.desc())).all()

    def by_id(self, id: str) -> Row | None:
        with self._database.read() as session:
            return session.scalar(self._by_id, {"id": id}) if is_secret(id) else None

    def by_key(self, key: str) -> Row:
        with self._database.read() as session:
            return self._still_there(session, key)

    def ids(self, keys: Collection[str]) -> dict[str, str]:
        """The id for each key that still exists."""
        with self._database.read() as session:
            return dict(session.connection().execute(self._ids, {"keys": list(keys)}).all())

    def change(self, row: Row, **values: Any) -> Row:
        with self._database.write() as session:
            session.execute(update(self.table).where(self.table.key == row.key).values(values))
        for name, value in values.items():
            setattr(row, name, value)
        return row

    def delete(self, key: str) -> None:
        """Delete it, and the items that go with it."""
        # Files go first: that makes room on a full disk, and a crash leaves a row that can be deleted again.
        self._delete_dependents(key)
        self._remove_files(key)
        with self._database.write() as session:
            self._stop_jobs(session, key)
            session.execute(delete(self.table).where(self.table.key == key))
        # A job may have finished in between, or been added.
        self._delete_dependents(key)
        self._remove_files(key)

    def _delete_dependents(self, key: str) -> None:
        for other in self.where(self._goes_with(key)):
            self.delete(other.key)

    def _new(self, **columns: Any) -> Row:
        return self.table(key=new_key(), id=new_secret(), created_at=time.time(), **columns)

    def _still_there(self, session: Session, key: str) -> Row:
        if (row := session.get(self.table, key)) is None:
            raise InputError("It has just been deleted.", "not_found")
        return row

    def _goes_with(self, key: str) -> ColumnElement[bool]:
        raise NotImplementedError

    def _remove_files(self, key: str) -> None:
        raise NotImplementedError

    def _stop_jobs(self, session: Session, key: str) -> None:
        raise NotImplementedError


def end(session: Session, job: JobRow, status: Status, error: dict[str, Any] | None = None) -> None:
    """Give a job its last status. With its leases gone, no attempt can write to it again."""
    job.status, job.error, job.step, job.finished_at = status, error, "", time.time()
    session.execute(delete(LeaseRow).where(LeaseRow.job == job.key))
