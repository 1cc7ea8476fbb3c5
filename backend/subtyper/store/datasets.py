"""The stored datasets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from subtyper.errors import InputError
from subtyper.store.folders import discard, flush
from subtyper.store.items import Items, end
from subtyper.store.secrets import new_secret
from subtyper.store.tables import ACTIVE, DatasetRow, JobRow

DATASET_DELETED = {"code": "dataset_deleted", "message": "Its dataset was deleted before it finished."}


class Datasets(Items[DatasetRow]):
    table = DatasetRow

    def folder(self, key: str) -> Path:
        return self._folders.datasets / key

    def owned_by(self, owner: str) -> Sequence[DatasetRow]:
        return self.where(DatasetRow.owner == owner, DatasetRow.replaced_by.is_(None))

    def add(self, draft: Path, replacing: DatasetRow | None = None, **columns: Any) -> DatasetRow:
        """Keep the draft's files as a new dataset. It takes over the link of one that it replaces."""
        row = self._new(bytes=flush(draft), **columns)
        try:
            with self._database.write() as session:
                self._quotas.check_bytes(session, row.owner, row.bytes)
                if replacing:
                    _take_place(session, row, replacing.id)
                session.add(row)
                draft.rename(self.folder(row.key))
        except BaseException:
            self._remove_files(row.key)
            raise
        if replacing:
            self.delete_unused_readings()
        return row

    def delete_unused_readings(self) -> None:
        """Those that have been replaced, and that no job names."""
        if replaced := self.where(DatasetRow.replaced_by.is_not(None)):
            with self._database.read() as session:
                used = {key for keys in session.scalars(select(JobRow.dataset_keys)) for key in keys}
            for key in {row.key for row in replaced} - used:
                self.delete(key)

    def _goes_with(self, key: str) -> ColumnElement[bool]:
        return DatasetRow.replaced_by == key

    def _remove_files(self, key: str) -> None:
        discard(self.folder(key))

    def _stop_jobs(self, session: Session, key: str) -> None:
        for job in session.scalars(select(JobRow).where(JobRow.status.in_(ACTIVE))).all():
            if key in job.dataset_keys:
                end(session, job, "failed", DATASET_DELETED)


def _take_place(session: Session, row: DatasetRow, id: str) -> None:
    old = session.scalar(select(DatasetRow).where(DatasetRow.id == id))
    if old is None:
        raise InputError("The dataset was deleted while it was being read again.", "not_found")
    session.execute(update(DatasetRow).where(DatasetRow.replaced_by == old.key).values(replaced_by=row.key))
    row.id, row.taken_from, old.id, old.replaced_by = id, old.taken_from, new_secret(), row.key
    session.flush()
