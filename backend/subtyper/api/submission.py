"""Admitting a job and putting it in the queue."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from subtyper.api.access import Writer, find
from subtyper.api.computing import Compute
from subtyper.api.services import Server
from subtyper.api.shown import shown_job, source_of
from subtyper.errors import InputError
from subtyper.jobs.failures import Failure
from subtyper.jobs.kinds import KINDS, Inputs
from subtyper.numerics.threads import thread_count
from subtyper.store.store import Store
from subtyper.store.tables import DatasetRow, JobRow, Kind

Datasets = dict[str, DatasetRow]


class Submitter:
    def __init__(self, server: Server, writer: Writer, compute: Compute) -> None:
        self._server = server
        self._writer = writer
        self._compute = compute

    async def submit(self, kind: Kind, datasets: Datasets, options: BaseModel, **columns: Any) -> dict[str, Any]:
        """Returns what the writer is shown of the new job."""
        store, writer, rows = self._server.store, self._writer, list(datasets.values())
        folders = {name: store.datasets.folder(row.key) for name, row in datasets.items()}
        inputs = Inputs(options.model_dump(mode="json"), folders)
        seconds = await self._admit(kind, inputs)

        def queue() -> dict[str, Any]:
            job = store.jobs.add(
                kind=kind,
                owner=writer.owner,
                # A script that keeps no token is a new owner each time, yet its jobs should share one turn.
                account=rows[0].owner if writer.is_new else writer.owner,
                dataset_keys=[row.key for row in rows],
                dataset_names=list(datasets),
                sources=[source_of(store, row).model_dump() for row in rows],
                options=inputs.options,
                large=seconds >= store.settings.large_seconds,
                **columns,
            )
            self._server.reconciler.wake()
            return shown_job(store, writer, job) | {"token": writer.token}

        return await run_in_threadpool(queue)

    async def _admit(self, kind: Kind, inputs: Inputs) -> float:
        """The job's time on one thread, or a refusal that says what would fit."""
        limit = self._server.settings.job_seconds
        seconds = await self._compute.quick(KINDS[kind].estimate, inputs, self._server.settings.job_memory)
        expected = seconds / thread_count()
        if expected > limit:
            raise Failure(
                "too_slow",
                f"This would take about {expected:,.0f} seconds, and this server stops a job at {limit:,g}. "
                f"About {100 * limit / expected:.2g}% of the resamples and nulls would fit, as would fewer "
                "samples. `subtyper run` on your own computer has no limit.",
            )
        return seconds


Queue = Annotated[Submitter, Depends()]


async def find_datasets(store: Store, ids: list[str], names: list[str] | None = None) -> Datasets:
    """By the names given or else by their own, which are numbered if two are the same."""
    rows = [await run_in_threadpool(find, store.datasets, id, "dataset") for id in ids]
    if names is None:
        return dict(zip(_told_apart([row.name for row in rows]), rows, strict=True))
    if not len(set(names)) == len(names) == len(ids):
        raise InputError(f"There are {len(ids)} datasets and {len(set(names))} different names. Give each its own.")
    return dict(zip(names, rows, strict=True))


async def datasets_of(store: Store, job: JobRow) -> Datasets:
    """As they were read when the job was submitted."""
    rows = {row.key: row for row in await run_in_threadpool(store.datasets.where, DatasetRow.key.in_(job.dataset_keys))}
    if set(job.dataset_keys) - set(rows):
        raise Failure("dataset_deleted", "Its dataset has been deleted. Upload the file again.", 409)
    return {name: rows[key] for name, key in zip(job.dataset_names, job.dataset_keys, strict=True)}


def _told_apart(names: Sequence[str]) -> Sequence[str]:
    return names if len(set(names)) == len(names) else [f"{number}. {name}" for number, name in enumerate(names, 1)]
