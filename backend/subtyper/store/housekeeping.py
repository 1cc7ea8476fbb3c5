"""Removing what crashes leave behind, and what has expired."""

import time
from contextlib import suppress

from subtyper.store.folders import remove
from subtyper.store.store import Store
from subtyper.store.tables import ACTIVE, DatasetRow, JobRow

_DRAFT_SECONDS = 2 * 3600


def sweep(store: Store) -> None:
    """Clear scratch/ of all that no job or upload still needs, and delete what could not be deleted before.

    A dataset or result without a row is left alone: that is what a wrong or older database looks like.
    """
    folders = list(store.folders.scratch.iterdir())
    active = {job.key for job in store.jobs.where(JobRow.status.in_(ACTIVE))}
    for folder in folders:
        with suppress(FileNotFoundError):
            uploading = folder.name.startswith("draft-") and folder.stat().st_mtime > time.time() - _DRAFT_SECONDS
            if not uploading and folder.name not in active:
                remove(folder)
    store.datasets.delete_unused_readings()
    store.folders.finish_deleting()
    store.folders.fill_reserve()


def expire(store: Store, days: float) -> int:
    """Delete the results and datasets older than this, except datasets that are in use. Returns how many went."""
    cutoff = time.time() - days * 86_400
    jobs = store.jobs.where(JobRow.finished_at < cutoff)
    for job in jobs:
        store.jobs.delete(job.key)
    needed = {key for job in store.jobs.where(JobRow.status.in_(ACTIVE)) for key in job.dataset_keys}
    datasets = [row for row in store.datasets.where(DatasetRow.created_at < cutoff) if row.key not in needed]
    for dataset in datasets:
        store.datasets.delete(dataset.key)
    return len(jobs) + len(datasets)
