from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Caller, Writer
from subtyper.api.computing import Compute
from subtyper.api.routes.jobs import find_job, job_router, result_folder
from subtyper.api.schemas.jobs import Analysis, AnalysisChange, AnalysisRequest, NewAnalysis, ReclusterRequest
from subtyper.api.services import Server, Services
from subtyper.api.shown import additions_of, preview_of, shown_job
from subtyper.api.submission import Datasets, Queue, datasets_of, find_layers, name_of, told_apart
from subtyper.errors import InputError, listed
from subtyper.jobs.additions import Additions
from subtyper.jobs.requests import views
from subtyper.jobs.requests.loading import StoredAnalysis
from subtyper.options.display import Display
from subtyper.options.spec import Spec
from subtyper.store.tables import JobRow, Kind

router = job_router("analysis", "analyses", Analysis)


def _analysis(id: str, server: Server) -> JobRow:
    return find_job(server, "analysis", id)


Found = Annotated[JobRow, Depends(_analysis)]


async def _owned(row: Found, caller: Caller) -> JobRow:
    return caller.must_own(row)


Owned = Annotated[JobRow, Depends(_owned)]


def stored(row: Found, server: Server, caller: Caller) -> StoredAnalysis:
    """With the additions that the caller may see."""
    folder, jobs = result_folder(server, row), server.store.jobs
    done = [each for each in additions_of(server.store, caller, row) if each.status == "done"][::-1]

    def by_name(kind: Kind) -> dict[str, Path]:
        rows = [each for each in done if each.kind == kind]
        names = told_apart([each.name for each in rows])
        return {name: jobs.folder(each.key) for name, each in zip(names, rows, strict=True)}

    agreement = next(iter(by_name("agreement").values()), None)
    additions = Additions(agreement, by_name("prediction"), by_name("validation"))
    return StoredAnalysis(folder, Display.parse(row.display), jobs.attached(row), additions)


Stored = Annotated[StoredAnalysis, Depends(stored)]


@router.post("", status_code=202)
async def submit_analysis(body: AnalysisRequest, server: Server, writer: Writer, queue: Queue) -> NewAnalysis:
    """Queue an analysis. One that cannot fit, or whose options do not suit the data, is refused with the reason."""
    datasets = await find_layers(server.store, body)
    name, display, earlier = name_of(datasets), {}, None
    if body.rerun_of is not None:
        earlier = writer.must_own(await run_in_threadpool(_analysis, body.rerun_of, server))
        name, display = earlier.name, _inherited(earlier)
    if body.display is not None:
        await run_in_threadpool(_check_hidden, server, datasets, body.display)
        display |= _given(body.display)
    spec = body.spec.model_dump(mode="json")
    job = await queue.submit("analysis", datasets, spec, inheriting=earlier, name=body.name or name, display=display)
    return NewAnalysis.model_validate(job)


@router.patch("/{id}")
async def change_analysis(
    body: AnalysisChange, row: Owned, server: Server, caller: Caller, compute: Compute
) -> Analysis:
    """Rename it or, once it is done, change how it is shown."""
    if body.display is not None:
        await compute.quick(views.check_change, await run_in_threadpool(stored, row, server, caller), body.display)

    def change() -> Analysis:
        changed = server.store.jobs.change_display(row, body.name, _given(body.display))
        return Analysis.model_validate(shown_job(server.store, caller, changed))

    return await run_in_threadpool(change)


@router.post("/{id}/recluster", status_code=202)
async def recluster_group(
    body: ReclusterRequest, row: Owned, analysis: Stored, server: Server, compute: Compute, queue: Queue
) -> NewAnalysis:
    """Queue an analysis of one group's samples, with the same options and a new search for k."""
    datasets = await datasets_of(server.store, row)
    samples = await compute.quick(views.members, analysis, body.k, body.cluster)
    spec = Spec.parse(row.options | {"keep_samples": samples, "k": None}).model_dump(mode="json")
    group = analysis.display.names.get(body.k, {}).get(body.cluster, f"group {body.cluster} of {body.k}")
    job = await queue.submit(
        "analysis", datasets, spec, inheriting=row, name=f"{row.name}: {group}", display=_inherited(row)
    )
    return NewAnalysis.model_validate(job)


def _check_hidden(server: Services, datasets: Datasets, display: Display) -> None:
    """A mistyped name would hide nothing."""
    known = [column["name"] for row in datasets.values() for column in preview_of(server.store, row)["annotations"]]
    if unknown := [name for name in display.hidden if name not in known]:
        raise InputError(
            f"There is no annotation '{unknown[0]}'. There are: {listed(known, 20) or 'none'}.", "bad_option"
        )


def _given(display: Display | None) -> dict[str, Any]:
    return display.model_dump(mode="json", exclude_unset=True) if display else {}


def _inherited(row: JobRow) -> dict[str, Any]:
    """What was hidden stays hidden in a new run. Its groups are others, so their names do not carry over."""
    return row.display | {"names": {}}
