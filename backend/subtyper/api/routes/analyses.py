from functools import partial
from typing import Annotated

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Writer, find
from subtyper.api.routes.jobs import find_job, job_router, result_folder
from subtyper.api.schemas.jobs import Analysis, AnalysisRequest, NewAnalysis, ReclusterRequest
from subtyper.api.services import Server
from subtyper.api.submission import submit
from subtyper.jobs import views
from subtyper.jobs.failures import Failure
from subtyper.options.spec import Spec
from subtyper.store.tables import DatasetRow, JobRow

router = job_router("analysis", "analyses", Analysis)


def _analysis(id: str, server: Server) -> JobRow:
    return find_job(server, "analysis", id)


Found = Annotated[JobRow, Depends(_analysis)]


@router.post("", status_code=202)
async def submit_analysis(body: AnalysisRequest, server: Server, writer: Writer) -> NewAnalysis:
    """Queue an analysis. One that cannot run or cannot fit is refused here, with the reason."""
    dataset = await run_in_threadpool(find, server.store.datasets, body.dataset_id, "dataset")
    return NewAnalysis.model_validate(await submit(server, writer, [dataset], body.spec, body.name or dataset.name))


@router.post("/{id}/recluster", status_code=202)
async def recluster_group(body: ReclusterRequest, row: Found, server: Server, writer: Writer) -> NewAnalysis:
    """Queue an analysis of one group's samples, with the same options and a new search for k."""
    folder = result_folder(server, writer.must_own(row))
    datasets = await run_in_threadpool(server.store.datasets.where, DatasetRow.key.in_(row.dataset_keys))
    if not datasets:
        raise Failure("dataset_deleted", "Its dataset has been deleted. Upload the file again.", 409)
    samples = await server.errands.quick(partial(views.members, folder, body.k, body.cluster))
    spec = Spec.parse(row.options | {"keep_samples": samples, "k": None})
    name = f"{row.name}: group {body.cluster} of {body.k}"
    return NewAnalysis.model_validate(await submit(server, writer, list(datasets), spec, name))
