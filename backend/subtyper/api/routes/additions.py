"""Jobs that add to a finished analysis, and are kept with it: the agreement of other methods, and new cohorts."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.concurrency import run_in_threadpool

from subtyper.api.access import Caller, not_found
from subtyper.api.computing import Compute
from subtyper.api.routes.analyses import Found, Owned, Stored
from subtyper.api.routes.jobs import find_job, job_router, result_folder
from subtyper.api.schemas.jobs import Addition, AdditionChange, CohortRequest
from subtyper.api.schemas.results import Prediction
from subtyper.api.services import Server
from subtyper.api.shown import additions_of, shown_job, shown_jobs
from subtyper.api.submission import Queue, check_layer_names, find_layers, name_of
from subtyper.jobs.requests import views
from subtyper.options.display import Display
from subtyper.store.tables import JobRow, Kind

router = APIRouter()
_of_analysis = APIRouter(prefix="/analyses/{id}", tags=["additions"])
_by_id = job_router("addition", "additions", Addition, stands_alone=False)


class _Cohorts:
    def __init__(self, body: CohortRequest, row: Owned, analysis: Stored, server: Server, queue: Queue) -> None:
        self._body, self._row, self._store, self._queue = body, row, server.store, queue

    async def submit(self, kind: Kind) -> Addition:
        body, row = self._body, self._row
        datasets = await find_layers(self._store, body, row.has_layers)
        if len(datasets) > 1 or row.has_layers:
            check_layer_names(row, list(datasets))
        options = {"k": body.k, "by_layer": row.has_layers}
        job = await self._queue.submit(kind, datasets, options, parent=row, name=body.name or name_of(datasets))
        return Addition.model_validate(job)


@_of_analysis.post("/agreement", status_code=202)
async def submit_agreement(row: Owned, analysis: Stored, queue: Queue) -> Addition:
    """Do other methods agree? If that has been asked already, the answer is the same job."""
    job = await queue.submit("agreement", {}, {}, parent=row, name="Other methods", shared=True)
    return Addition.model_validate(job)


@_of_analysis.post("/predictions", status_code=202)
async def submit_prediction(cohorts: Annotated[_Cohorts, Depends()]) -> Addition:
    """Assign a dataset's samples to the groups."""
    return await cohorts.submit("prediction")


@_of_analysis.post("/validations", status_code=202)
async def submit_validation(cohorts: Annotated[_Cohorts, Depends()]) -> Addition:
    """Test whether each group replicates in a second cohort. Its figures and tables join those of the analysis."""
    return await cohorts.submit("validation")


@_of_analysis.get("/additions", response_model=list[Addition])
def list_additions(row: Found, server: Server, caller: Caller) -> list[dict[str, Any]]:
    """Newest first. Readers of the link get only those that are `shared`."""
    return shown_jobs(server.store, caller, additions_of(server.store, caller, row))


def _addition(id: str, server: Server) -> JobRow:
    return find_job(server, "addition", id)


@_by_id.patch("/{id}", response_model=Addition)
def change_addition(
    body: AdditionChange, row: Annotated[JobRow, Depends(_addition)], server: Server, caller: Caller
) -> dict[str, Any]:
    """Rename it, or say whether the analysis's link shows it."""
    changes = {"name": row.name} | body.model_dump(exclude_none=True)
    return shown_job(server.store, caller, server.store.jobs.change(caller.must_own(row), **changes))


@_by_id.get("/{id}/assignments")
async def get_assignments(
    row: Annotated[JobRow, Depends(_addition)], server: Server, caller: Caller, compute: Compute
) -> Prediction:
    """The group of each sample of a prediction or a validation."""
    if row.kind == "agreement":
        raise not_found("prediction or validation")
    folder = result_folder(server, row if row.shared else caller.must_own(row))
    display = Display.parse((await run_in_threadpool(server.store.jobs.by_key, str(row.parent))).display)
    return Prediction.model_validate(await compute.quick(views.assignments, folder, display, caller.owns(row)))


router.include_router(_of_analysis)
router.include_router(_by_id)
