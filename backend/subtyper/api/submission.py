"""Admitting a job and putting it in the queue."""

from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Writer, find
from subtyper.api.computing import Compute
from subtyper.api.schemas.jobs import OnDatasets
from subtyper.api.services import Server
from subtyper.api.shown import layer_name, shown_job, source_of
from subtyper.errors import InputError, listed
from subtyper.jobs.failures import Failure
from subtyper.jobs.inputs import Inputs
from subtyper.jobs.kinds import KINDS
from subtyper.numerics.threads import thread_count
from subtyper.store.store import Store
from subtyper.store.tables import DatasetRow, JobRow, Kind

Datasets = dict[str, DatasetRow]


class Submitter:
    def __init__(self, server: Server, writer: Writer, compute: Compute) -> None:
        self._server = server
        self._writer = writer
        self._compute = compute

    async def submit(
        self, kind: Kind, datasets: Datasets, options: dict[str, Any], parent: JobRow | None = None, **columns: Any
    ) -> dict[str, Any]:
        """Returns what the writer is shown of the new job."""
        store, writer, rows = self._server.store, self._writer, list(datasets.values())
        inputs = Inputs(options, folders_of(store, datasets), store.jobs.folder(parent.key) if parent else None)
        seconds = await self._admit(kind, inputs)

        def queue() -> dict[str, Any]:
            job = store.jobs.add(
                parent,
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


async def find_datasets(store: Store, ids: list[str], names: list[str] | None, are_layers: bool = False) -> Datasets:
    """By the names given or else by their own, which are numbered if two are the same."""
    rows = [await run_in_threadpool(find, store.datasets, id, "dataset") for id in ids]
    if not names:
        names = told_apart([layer_name(row) if are_layers else row.name for row in rows])
    elif not len(set(names)) == len(names) == len(ids):
        raise InputError(f"There are {len(ids)} datasets and {len(set(names))} different names. Give each its own.")
    return dict(zip(names, rows, strict=True))


async def find_layers(store: Store, body: OnDatasets, of_layers: bool = False) -> Datasets:
    """One dataset, or one for each layer. For an analysis `of_layers`, even one is a layer."""
    ids = body.dataset_ids or [str(body.dataset_id)]
    return await find_datasets(store, ids, body.layer_names, of_layers or len(ids) > 1)


def check_layer_names(analysis: JobRow, names: list[str]) -> None:
    """For new samples: they may have any of its layers."""
    if not analysis.has_layers:
        raise InputError("This analysis is of one table, so its new samples are one table too.", "unknown_layer")
    if not names or not set(names) <= set(analysis.dataset_names):
        layers = listed(analysis.dataset_names, 20)
        raise InputError(f"Say which layer each table of new samples is. The analysis has {layers}.", "unknown_layer")


def name_of(datasets: Datasets) -> str:
    """Layers of one study go by its name."""
    rows = list(datasets.values())
    return listed(dict.fromkeys(row.name_for(None) for row in rows), most=3) if len(rows) > 1 else rows[0].name


def folders_of(store: Store, datasets: Datasets) -> dict[str, Path]:
    return {name: store.datasets.folder(row.key) for name, row in datasets.items()}


async def datasets_of(store: Store, job: JobRow) -> Datasets:
    """As they were read when the job was submitted."""
    rows = {row.key: row for row in await run_in_threadpool(store.datasets.where, DatasetRow.key.in_(job.dataset_keys))}
    if set(job.dataset_keys) - set(rows):
        raise Failure("dataset_deleted", "Its dataset has been deleted. Upload the file again.", 409)
    return {name: rows[key] for name, key in zip(job.dataset_names, job.dataset_keys, strict=True)}


def told_apart(names: list[str]) -> list[str]:
    return names if len(set(names)) == len(names) else [f"{number}. {name}" for number, name in enumerate(names, 1)]
