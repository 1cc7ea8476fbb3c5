"""Admitting a job and putting it in the queue."""

from functools import partial
from pathlib import Path
from typing import Any

from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Identity
from subtyper.api.services import Services
from subtyper.api.shown import shown_jobs
from subtyper.jobs.failures import Failure
from subtyper.jobs.plans import estimate_seconds
from subtyper.numerics.threads import thread_count
from subtyper.options.grid import Grid
from subtyper.options.spec import Spec
from subtyper.store.tables import DatasetRow


async def submit(
    server: Services, writer: Identity, datasets: list[DatasetRow], options: Spec | Grid, name: str
) -> dict[str, Any]:
    """Returns what the writer is shown of the new job."""
    names = _told_apart([dataset.name for dataset in datasets])
    folders = [server.store.datasets.folder(dataset.key) for dataset in datasets]
    seconds = await _admit(server, dict(zip(names, folders, strict=True)), options)

    def queue() -> dict[str, Any]:
        row = server.store.jobs.add(
            kind="analysis" if isinstance(options, Spec) else "comparison",
            name=name,
            owner=writer.owner,
            # A script that keeps no token is a new owner each time, yet its jobs should share one turn.
            account=datasets[0].owner if writer.is_new else writer.owner,
            dataset_keys=[dataset.key for dataset in datasets],
            dataset_names=names,
            options=options.model_dump(mode="json"),
            large=seconds >= server.settings.large_seconds,
        )
        server.reconciler.wake()
        return shown_jobs(server.store, writer, [row])[0] | {"token": writer.token}

    return await run_in_threadpool(queue)


async def _admit(server: Services, datasets: dict[str, Path], options: Spec | Grid) -> float:
    """The job's time on one thread, or a refusal that says what would fit."""
    settings = server.settings
    seconds = await server.errands.quick(partial(estimate_seconds, datasets, options, settings.job_memory))
    expected = seconds / thread_count()
    if expected > settings.job_seconds:
        raise Failure(
            "too_slow",
            f"This would take about {expected:,.0f} seconds, and this server stops a job at {settings.job_seconds:,g}. "
            f"About {100 * settings.job_seconds / expected:.2g}% of the resamples and nulls would fit, as would fewer "
            "samples. `subtyper run` on your own computer has no limit.",
        )
    return seconds


def _told_apart(names: list[str]) -> list[str]:
    return names if len(set(names)) == len(names) else [f"{number}. {name}" for number, name in enumerate(names, 1)]
